package poker

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
)

// Deal implements [env.Dealer].
func (g *game) Deal(dst env.State, view env.View, seed uint64) error {
	v, err := check.Dealable(&g.spec, view, func(v *View) bool { return v.variant == g.variant })
	if err != nil {
		return err
	}
	t := &dst.(*state).table
	*t = table{betting: v.betting(), board: v.Board}
	t.chance.Seed(seed)
	t.cards[v.Seat] = v.Card
	t.cards[1-v.Seat] = t.draw()
	return nil
}

// Starts implements [env.Enumerable].
func (g *game) Starts() []env.Outcome {
	var starts []env.Outcome
	empty := env.Outcome{State: g.NewState(), Chance: 1}
	for _, first := range draws(empty, func(t *table, c Card) { t.cards[0] = c }) {
		starts = append(starts, draws(first, func(t *table, c Card) { t.cards[1] = c })...)
	}
	return starts
}

// Outcomes implements [env.Enumerable].
func (*game) Outcomes(s env.State, a env.Action) []env.Outcome {
	next := &state{table: s.(*state).table}
	next.play(Move(a))
	sure := env.Outcome{State: next, Chance: 1}
	if next.boardIsDue() {
		return draws(sure, func(t *table, c Card) { t.board = c })
	}
	return []env.Outcome{sure}
}

// draws splits an outcome into one for each card in the deck, which place puts on the table.
func draws(from env.Outcome, place func(*table, Card)) []env.Outcome {
	var outcomes []env.Outcome
	t := from.State.(*state).table
	for c := JackOfSpades; c <= variants[t.variant].top; c++ {
		if t.unseen(c) {
			next := &state{table: t}
			place(&next.table, c)
			outcomes = append(outcomes, env.Outcome{State: next})
		}
	}
	for i := range outcomes {
		outcomes[i].Chance = from.Chance / float64(len(outcomes))
	}
	return outcomes
}

// Key implements [env.Enumerable]. The seats remember every move, so no two hands are alike.
func (*game) Key(s env.State) string {
	t := &s.(*state).table
	key := []byte{byte(t.cards[0]), byte(t.cards[1]), byte(t.board)}
	for _, m := range t.moves[:t.made] {
		key = append(key, byte(m))
	}
	return string(key)
}
