package record

import (
	"github.com/trashgym/trashgym/env"
)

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
			decision := Decision{Seat: mover, View: view, Action: spec.ActionName(a), Text: env.Describe(spec, view, a)}
			steps = append(steps, Step{log.Seen(seat, told), &decision})
			told = log.Len()
		}
		if err := state.Step(a); err != nil {
			return nil, err
		}
	}
	return append(steps, Step{Events: log.Seen(seat, told)}), nil
}

// Sample is a decision that stands alone, with what came of it. As JSON it is a line of a file to imitate.
type Sample struct {
	Game   int        `json:"game"`
	Seat   int        `json:"seat"`
	Agent  string     `json:"agent"`
	View   env.View   `json:"view"`
	Action env.Action `json:"action"`
	Name   string     `json:"name"`   // the action's
	Reward float64    `json:"reward"` // the seat's, at the game's end
}

// EachSample shows visit the decisions of the selected seats. It overwrites the view each time.
func (g Game) EachSample(visit func(Sample) error) error {
	spec, state, view := g.Table.Spec(), g.Table.NewState(), g.Table.NewView()
	state.Reset(g.Deal)
	for _, a := range g.Actions {
		seat := state.Seat()
		if g.Selected[seat] {
			state.Look(view, seat)
			sample := Sample{
				Game: g.Number, Seat: seat, Agent: g.Agents[seat],
				View: view, Action: a, Name: spec.ActionName(a), Reward: g.Rewards[seat],
			}
			if err := visit(sample); err != nil {
				return err
			}
		}
		if err := state.Step(a); err != nil {
			return err
		}
	}
	return nil
}
