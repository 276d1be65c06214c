package env

import "context"

// RandomPlay is a [Script] of games that are dealt and played at random, from each table's Chance.
type RandomPlay struct {
	Next  func(t *Table) (more bool, _ error) // may prepare the table, and says whether to deal it a game
	Ended func(t *Table) error
}

// Deal begins a game, if Next has one.
func (r RandomPlay) Deal(t *Table) error {
	more, err := r.Next(t)
	if more && err == nil {
		t.Reset(t.Chance.Uint64())
	}
	return err
}

// Decide makes any legal move.
func (RandomPlay) Decide(_ context.Context, t *Table) error {
	a, ok := RandomAction(t.View, &t.Chance)
	if !ok {
		return noLegalAction(t.Seat)
	}
	return t.Step(a)
}

// End calls Ended.
func (r RandomPlay) End(t *Table) error { return r.Ended(t) }

func noLegalAction(seat int) error {
	return brokenf("seat %d has to decide, and has no legal action", seat)
}

// Playout deals a game at the table, plays it out at random, and returns its number of decisions.
// At each it fills view for the seat that decides and then calls visit, unless that is nil.
func Playout(table State, view View, chance *Rand, visit func()) (decisions int, _ error) {
	for table.Reset(chance.Uint64()); table.Status() == Running; decisions++ {
		table.Look(view, table.Seat())
		if visit != nil {
			visit()
		}
		a, ok := RandomAction(view, chance)
		if !ok {
			return decisions, noLegalAction(table.Seat())
		}
		if err := table.Step(a); err != nil {
			return decisions, err
		}
	}
	return decisions, failure(table)
}

// SampleViews returns the first n decisions of a fixed series of games.
func SampleViews(g Game, n int) (views []View, _ error) {
	if _, err := NewEnv(g).Reset(0); err != nil { // it refuses rules that never ask for one
		return nil, err
	}
	var chance Rand
	table, view := g.NewState(), g.NewView()
	keep := func() {
		v := g.NewView()
		table.Look(v, table.Seat())
		views = append(views, v)
	}
	for len(views) < n {
		if _, err := Playout(table, view, &chance, keep); err != nil {
			return nil, err
		}
	}
	return views[:n], nil
}
