package arena

import (
	"context"
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// GamesFor estimates how many games m needs for every agent's interval to reach no further than
// precision to each side. It plays a pilot on other deals and discards it, since a match that
// stopped as soon as its own interval looked narrow would have a dishonest one.
func GamesFor(ctx context.Context, m Match, precision float64) (int, error) {
	if !(precision > 0 && precision <= 0.5) {
		return 0, input.Errorf("precision %g is out of range: it must be above 0 and at most 0.5", precision)
	}
	m.Games, m.Seed, m.Record = 1, env.Derive(m.Seed, pilotStream), nil
	if err := m.check(); err != nil {
		return 0, err
	}
	// Fewer blocks than this could not give the precision even if they were all alike.
	const longestPilot = 20_000
	m.Games = m.sides() * int(min(math.Ceil(2/precision), longestPilot))
	pilot, err := m.play(ctx)
	if err != nil {
		return 0, err
	}

	var variance float64
	for _, agent := range pilot.Agents {
		_, v := agent.padded(pilot.Blocks)
		variance = max(variance, v)
	}
	n := float64(pilot.Blocks)
	margin := 1 + 3/math.Sqrt(n) // for the pilot's own error: about two standard errors of a variance
	games := float64(m.sides()) * math.Ceil(margin*n*variance*z95*z95/(precision*precision))
	if games > MaxGames {
		return 0, input.Errorf("precision %g would take about %.2g games; the limit is %d", precision, games, MaxGames)
	}
	return int(games), nil
}
