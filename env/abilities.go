package env

// Dealer is a Game that can imagine the hidden cards, as search needs.
type Dealer interface {
	Game
	// Deal makes dst a table that gives the view v, in which the seat has to decide. All that v
	// does not hold is drawn afresh from seed. The view is of a table with this Game's rules.
	Deal(dst State, v View, seed uint64) error
}

// Enumerable is a Game small enough to be listed in full, as exact solvers need.
type Enumerable interface {
	Game
	// Starts lists the tables that Reset can give.
	Starts() []Outcome
	// Outcomes lists the tables that the legal action a can lead to. It does not change s.
	Outcomes(s State, a Action) []Outcome
	// Key is the same for two tables just when the games ahead of them are the same.
	Key(s State) string
}

// Outcome is a table and the chance of reaching it.
type Outcome struct {
	State  State
	Chance float64
}

// Describer is a View that can put its legal actions in a player's words.
type Describer interface {
	View
	// Describe returns a phrase like "Throw at Seat 2's wall 1" for the legal action a.
	Describe(a Action) string
}

// Describe returns the legal action a in the view's own words, or else by its name.
func Describe(spec Spec, v View, a Action) string {
	if d, ok := v.(Describer); ok {
		return d.Describe(a)
	}
	return spec.ActionName(a)
}
