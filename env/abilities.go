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

// SuddenDeath is a State whose game can be ended by chance at known odds, as by drawing a certain
// card. When that happens says nothing about the play, so the trainer subtracts it from what it
// learns from. That changes no expectation, and can save most of the steps.
type SuddenDeath interface {
	State
	// Luck returns the sums for a seat since Reset. It may give secrets away: no agent sees it.
	Luck(seat int) Luck
}

// Luck sums over the moments at which chance could have ended a game. At each, the surprise is 1 if
// it did and 0 if not, less the odds that it would, given all that any seat knew. Both sums thus have
// the mean 0, however the seats play.
type Luck struct {
	Surprise float64
	Reward   float64 // each surprise times the seat's reward had the game ended there
}

// Explainer is a Game that can teach itself to a person, in the terminal and in the browser.
type Explainer interface {
	Game
	// HowToPlay returns the rules that are in force, for someone who has never seen the game.
	HowToPlay() []Section
}

// Section is a part of a game's rules, in plain text.
type Section struct {
	Heading    string   `json:"heading"`
	Paragraphs []string `json:"paragraphs"`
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
	return spec.MoveName(v, a)
}
