package record

import "github.com/trashgym/trashgym/env"

// Game is a recorded game that has played out as written.
type Game struct {
	Number int     // from 1, counted through all the records that are read together
	Header *Header // of its record
	// Table is the game under the record's rules. Records with equal rules share one.
	Table    env.Game
	Deal     uint64       // the seed for State.Reset
	Actions  []env.Action // by Table's numbers
	Agents   []string     // by seat
	Selected []bool       // by seat, whether the [Selection] takes it in
	env.Result
	Truncated bool

	sides []string // by seat, the name of its whole side, like "person and expert"
}

// Step is what happened up to a decision, and the decision. A game's last step has none.
type Step struct {
	Events   []env.Event `json:"events"`
	Decision *Decision   `json:"decision,omitempty"`
}

// Decision is a choice that a seat made.
type Decision struct {
	Seat   int      `json:"seat"`
	View   env.View `json:"view"`
	Action string   `json:"action"`
	Text   string   `json:"text"` // the action in a player's words
}

// Replay tells the game as a seat saw it, so without the others' decisions, whose names may give
// secrets away. For env.NoSeat it tells everything.
func (g Game) Replay(seat int) ([]Step, error) {
	var steps []Step
	var log env.Log
	spec, state := g.Table.Spec(), g.Table.NewState()
	if narrator, ok := state.(env.Narrator); ok {
		narrator.SetLog(&log)
	}
	state.Reset(g.Deal)
	told := 0 // events
	for _, a := range g.Actions {
		mover := state.Seat()
		if seat == env.NoSeat || seat == mover {
			view := g.Table.NewView()
			state.Look(view, mover)
			decision := Decision{Seat: mover, View: view, Action: spec.MoveName(view, a), Text: env.Describe(spec, view, a)}
			steps = append(steps, Step{log.Seen(seat, told), &decision})
			told = log.Len()
		}
		if err := state.Step(a); err != nil {
			return nil, err
		}
	}
	return append(steps, Step{Events: log.Seen(seat, told)}), nil
}
