package rollout

import (
	"context"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Mix is some rule sets of one game. Short games are dealt more often than long ones,
// so that each table gives about the same number of steps.
type Mix struct {
	Families []*env.Family
	drawn    []bool
	odds     []float64

	// Decisions is the mean number in a game of the mix under random play.
	Decisions float64
	// Reward is a seat's mean under random play, over the rule sets.
	Reward float64
}

// NewMix times each game under random play, and refuses one that never asks for a decision.
// From the time given, unless that is zero, it makes do with the games that it has.
func NewMix(ctx context.Context, families []*env.Family, hurry time.Time) (*Mix, error) {
	m := &Mix{Families: families}
	total := 0.0
	for _, f := range families {
		length, reward, err := playAtRandom(ctx, f, hurry)
		if err != nil {
			return nil, err
		}
		m.Reward += reward / float64(len(families))
		m.drawn = append(m.drawn, f.Rules.Drawn())
		m.odds, total = append(m.odds, 1/length), total+1/length
	}
	for i := range m.odds {
		m.odds[i] /= total
	}
	m.Decisions = float64(len(families)) / total
	return m, nil
}

// Hosted reports whether another program runs the game.
func (m *Mix) Hosted() bool {
	_, hosted := m.Families[0].Example.(env.Hosted)
	return hosted
}

// Games returns an example of each rule set.
func (m *Mix) Games() (games []env.Game) {
	for _, f := range m.Families {
		games = append(games, f.Example)
	}
	return games
}

// Rules returns each rule set: with every option, or as it was typed if it has draws.
func (m *Mix) Rules() (all []env.Rules) {
	for _, f := range m.Families {
		if f.Rules.Drawn() {
			all = append(all, f.Rules)
		} else {
			all = append(all, f.Example.Spec().Rules)
		}
	}
	return all
}

// playAtRandom returns the mean decisions in a game, and the mean reward of a seat.
func playAtRandom(ctx context.Context, f *env.Family, hurry time.Time) (length, reward float64, _ error) {
	const enoughDecisions, enoughGames = 4000, 10_000
	games, decisions, drawn := 0, 0, f.Rules.Drawn()
	play := env.RandomPlay{
		Next: func(t *env.Table) (more bool, _ error) {
			late := decisions > 0 && !hurry.IsZero() && time.Now().After(hurry)
			if late || games == enoughGames || decisions >= enoughDecisions {
				return false, nil
			}
			g, err := f.Draw(&t.Chance)
			if drawn && err == nil {
				t.SetGame(g)
			}
			return true, err
		},
		Ended: func(t *env.Table) error {
			games++
			reward += stat.Mean(t.Result.Rewards, nil)
			decisions += len(t.Moves)
			return nil
		},
	}
	if err := env.NewDriver(f.Example, 1).Run(ctx, play); err != nil {
		return 0, 0, err
	}
	if decisions == 0 {
		spec := f.Example.Spec()
		return 0, 0, input.Errorf("%s never asks for a decision under the rules %s: %d games ended without one, so there is nothing to learn", spec.ID, spec.Rules, games)
	}
	return float64(decisions) / float64(games), reward / float64(games), nil
}
