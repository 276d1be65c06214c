package envpipe

import (
	"slices"

	"github.com/trashgym/trashgym/env"
)

// LargestLoss as a [Config.ForfeitCost] stands for the most that a seat loses in a fixed series of
// random games, and at least 1. A cheaper forfeit would be worth learning, as a way out of a bad hand.
const LargestLoss = -1

func largestLoss(g env.Game) (float64, error) {
	const games = 1000
	var chance env.Rand
	var end env.Result
	table, view, loss := g.NewState(), g.NewView(), 1.0
	for range games {
		if _, err := env.Playout(table, view, &chance, nil); err != nil {
			return 0, err
		}
		if err := g.Spec().ReadResult(&end, table); err != nil {
			return 0, err
		}
		loss = max(loss, -slices.Min(end.Rewards))
	}
	return loss, nil
}

// forfeitRewards returns what each seat gets for a forfeit. The next call overwrites it.
func (s *session) forfeitRewards(offender int) (_ []float64, err error) {
	if s.ForfeitCost == LargestLoss { // found only now, since a caller that heeds the mask never needs it
		if s.ForfeitCost, err = largestLoss(s.Game); err != nil {
			return nil, err
		}
	}
	size := func(seat int) float64 { return float64(len(s.spec.Seats(s.spec.Side(seat)))) }
	for seat := range s.rewards {
		switch {
		case s.spec.Side(seat) == s.spec.Side(offender):
			s.rewards[seat] = -s.ForfeitCost
		case s.spec.ZeroSum(): // the other sides divide what the offender's loses
			s.rewards[seat] = s.ForfeitCost * size(offender) / float64(s.spec.Sides()-1) / size(seat)
		default:
			s.rewards[seat] = 0
		}
	}
	return s.rewards, nil
}
