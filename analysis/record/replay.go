package record

import (
	"cmp"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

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

// Replay tells one of the record's games as a seat saw it, so without the others' decisions,
// whose names may give secrets away. For env.NoSeat it tells everything.
func (r *Record) Replay(t arena.Transcript, seat int) ([]Step, error) {
	var steps []Step
	var log env.Log
	spec, table, mark := r.game.Spec(), r.game.NewState(), 0
	if narrator, ok := table.(env.Narrator); ok {
		narrator.SetLog(&log)
	}
	table.Reset(t.Seed)
	for _, a := range r.Moves(t) {
		if deciding := table.Seat(); seat == env.NoSeat || seat == deciding {
			view := r.game.NewView()
			table.Look(view, deciding)
			steps = append(steps, Step{log.Seen(seat, mark), &Decision{deciding, view, spec.ActionName(a), env.Describe(spec, view, a)}})
			mark = log.Len()
		}
		if err := table.Step(a); err != nil {
			return nil, err
		}
	}
	return append(steps, Step{Events: log.Seen(seat, mark)}), nil
}

// Line is a decision that stands alone, with what came of it.
type Line struct {
	Game   int        `json:"game"`
	Seat   int        `json:"seat"`
	Agent  string     `json:"agent"`
	View   env.View   `json:"view"`
	Action env.Action `json:"action"`
	Name   string     `json:"name"`   // the action's
	Reward float64    `json:"reward"` // the seat's, at the game's end
}

// EachLine shows visit the decisions of one of the record's games. It overwrites the view each time.
func (r *Record) EachLine(t arena.Transcript, visit func(Line) error) error {
	spec, table, view := r.game.Spec(), r.game.NewState(), r.game.NewView()
	table.Reset(t.Seed)
	for _, a := range r.Moves(t) {
		seat := table.Seat()
		table.Look(view, seat)
		if err := cmp.Or(visit(Line{t.Game, seat, r.Agents[t.Seating[seat]], view, a, spec.ActionName(a), t.Rewards[seat]}), table.Step(a)); err != nil {
			return err
		}
	}
	return nil
}
