package rollout

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Mix is some rule sets of one game. Short games are dealt more often than long ones,
// so that each table gives about the same number of steps.
type Mix struct {
	games []env.Game
	odds  []float64

	// Decisions is the mean number in a game of the mix under random play.
	Decisions float64
}

// NewMix times each game under random play, and refuses one that never asks for a decision.
func NewMix(games []env.Game) (*Mix, error) {
	m := &Mix{games: games}
	total := 0.0
	for _, g := range games {
		length, err := meanDecisions(g)
		if err != nil {
			return nil, err
		}
		m.odds, total = append(m.odds, 1/length), total+1/length
	}
	for i := range m.odds {
		m.odds[i] /= total
	}
	m.Decisions = float64(len(games)) / total
	return m, nil
}

// Games returns the rule sets.
func (m *Mix) Games() []env.Game { return m.games }

func meanDecisions(g env.Game) (float64, error) {
	const enoughDecisions, enoughGames = 4000, 10_000
	var chance env.Rand
	table, view := g.NewState(), g.NewView()
	games, decisions := 0, 0
	for ; games < enoughGames && decisions < enoughDecisions; games++ {
		n, err := env.Playout(table, view, &chance, nil)
		if err != nil {
			return 0, err
		}
		decisions += n
	}
	if decisions == 0 {
		spec := g.Spec()
		return 0, input.Errorf("%s never asks for a decision under the rules %s: %d games ended without one, so there is nothing to learn", spec.ID, spec.Rules, games)
	}
	return float64(decisions) / float64(games), nil
}
