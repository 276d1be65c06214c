package arena

import (
	"context"
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// GamesFor estimates how many games m needs for every agent's interval to reach no further than
// precision to each side: that of its win rate, or in a game of scores that of its mean reward.
// It plays a pilot on other deals and discards it, since a match that
// stopped as soon as its own interval looked narrow would have a dishonest one.
func GamesFor(ctx context.Context, m Match, precision float64) (int, error) {
	m.Games, m.Seed, m.Record = 1, env.Derive(m.Seed, pilotStream), nil
	if err := m.check(); err != nil {
		return 0, err
	}
	payoff, err := env.PayoffOf(ctx, m.Game)
	if err != nil {
		return 0, err
	}
	if !(precision > 0) || precision > 0.5 && payoff != env.Scores {
		return 0, input.Errorf("precision %g is out of range: it must be above 0, and for win rates at most 0.5",
			precision)
	}
	const longestPilot, scoresPilot = 20_000, 400
	blocks := int(min(math.Ceil(2/precision), longestPilot)) // fewer could not give it even if they were all alike
	if payoff == env.Scores {
		blocks = scoresPilot
	}
	m.Games = m.rotations() * blocks
	pilot, err := m.play(ctx)
	if err != nil {
		return 0, err
	}

	var variance float64
	for _, agent := range pilot.Agents {
		_, v := agent.Shares.padded(pilot.Blocks)
		if payoff == env.Scores {
			reward := pilot.meanReward(agent.Rewards)
			standardError := (reward.High - reward.Low) / 2 / z95
			v = standardError * standardError
		}
		variance = max(variance, v)
	}
	n := float64(pilot.Blocks)
	margin := 1 + 3/math.Sqrt(n) // for the pilot's own error: about two standard errors of a variance
	needed := math.Ceil(margin * n * variance * z95 * z95 / (precision * precision))
	if payoff == env.Scores { // with fewer, the allowance for scores not yet seen would be most of the interval
		needed = max(needed, scoresPilot)
	}
	games := float64(m.rotations()) * needed
	if games > MaxGames {
		return 0, input.Errorf("precision %g would take about %.2g games; the limit is %d", precision, games, MaxGames)
	}
	return int(games), nil
}
