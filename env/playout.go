package env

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
			return decisions, brokenf("seat %d has to decide, and has no legal action", table.Seat())
		}
		if err := table.Step(a); err != nil {
			return decisions, err
		}
	}
	return decisions, nil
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
