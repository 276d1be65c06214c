package toss

import "github.com/trashgym/trashgym/env"

// Starts implements [env.Enumerable].
func (g *game) Starts() []env.Outcome {
	s := g.NewState()
	s.Reset(0)
	return []env.Outcome{{State: s, Chance: 1}}
}

// Outcomes implements [env.Enumerable]. The three ways not to score leave the same table.
func (g *game) Outcomes(from env.State, a env.Action) []env.Outcome {
	s := from.(*state)
	if s.decision != DecideGuard {
		next := &state{table: s.table, rules: s.rules}
		if next.Step(a) != nil {
			return nil
		}
		return []env.Outcome{{State: next, Chance: 1}}
	}
	guard, outcomes := Lane(a-firstGuard), make([]env.Outcome, 0, 2)
	scores := g.rules.Pieces.Of(s.piece).Scores(s.aim, guard)
	for how, chance := range [...]float64{scored: scores, missed: 1 - scores} {
		if chance > 0 {
			next := &state{table: s.table, rules: s.rules}
			next.land(guard, landing(how))
			outcomes = append(outcomes, env.Outcome{State: next, Chance: chance})
		}
	}
	return outcomes
}

// Key implements [env.Enumerable]. It holds both scores and not just the lead, because an agent
// sees both and may act on them.
func (*game) Key(from env.State) string {
	s := from.(*state)
	key := append(make([]byte, 0, 16), byte(s.thrower), byte(s.decision), byte(s.piece), byte(s.aim))
	for _, seat := range s.seats {
		key = append(key, byte(seat.Score), byte(seat.Pieces.Paper), byte(seat.Pieces.Bottle), byte(seat.Pieces.Can))
	}
	return string(key)
}
