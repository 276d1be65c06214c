package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// maxJSON is the longest view or list of moves, in bytes.
const maxJSON = 4 << 20

// JSONView is what a program with no encoder has told of a seat. It is an [env.MoveLister].
type JSONView struct {
	env.NoEncoder
	Seat  int               `json:"seat"`
	View  json.RawMessage   `json:"view"`
	Moves []json.RawMessage `json:"moves"`

	origin
	memory []byte // that Look has put the JSON in
	listed []any
}

// WrappedView returns the view as the program sent it.
func (v *JSONView) WrappedView() any { return &v.View }

// ListMoves returns a *json.RawMessage for each move.
func (v *JSONView) ListMoves() []any {
	if v.table == nil { // it came from outside
		v.list()
	}
	return v.listed
}

func (v *JSONView) list() {
	v.listed = v.listed[:0]
	for i := range v.Moves {
		v.listed = append(v.listed, &v.Moves[i])
	}
}

// Validate checks the form of the view. Only the program knows which ones a table can give.
func (v *JSONView) Validate() error {
	switch {
	case len(v.View) == 0:
		return errors.New("view: it is missing")
	case len(v.Moves) > env.MaxListedActions:
		return fmt.Errorf("moves: there are %d; the limit is %d", len(v.Moves), env.MaxListedActions)
	}
	return v.checkSeat(v.Seat)
}

// String is the program's text, at a table from NewState. Without one it is the JSON.
func (v *JSONView) String() string {
	if v.text != nil {
		return *v.text
	}
	if string(v.View) == "null" {
		return ""
	}
	return string(v.View) + "\n"
}

// show fills the view with a copy of an observation and some moves.
func (v *JSONView) show(seat int, o *observation, moves *jsonList) {
	v.Seat, v.memory = seat, append(v.memory[:0], "null"...)
	if o != nil {
		v.memory = append(v.memory[:0], o.json...)
	}
	v.Moves = v.Moves[:0]
	start := len(v.memory)
	if moves != nil {
		v.memory = append(v.memory, moves.text...)
		from := start
		for _, end := range moves.ends {
			v.Moves = append(v.Moves, slices.Clip(v.memory[from:start+end]))
			from = start + end
		}
	}
	v.View = slices.Clip(v.memory[:start])
	v.list()
}

// jsonList is the items of a list, as text, one after another.
type jsonList struct {
	text []byte
	ends []int
}

func (l *jsonList) clear() { l.text, l.ends = l.text[:0], l.ends[:0] }

// readMoves takes the moves of a program that sends JSON.
func (t *table) readMoves(a *answer) error {
	switch n := len(a.moves.ends); {
	case n == 0:
		return errors.New(`"moves" must list one or more, since the description has no "observation" and no "actions"`)
	case n > env.MaxListedActions || len(a.moves.text) > maxJSON:
		const many = `"moves" has %d, in %d bytes; the limits are %d and %d, so split a move into stages`
		return fmt.Errorf(many, n, len(a.moves.text), env.MaxListedActions, maxJSON)
	}
	t.listed, a.moves = a.moves, t.listed
	t.legal = t.legal[:0]
	for i := range t.listed.ends {
		t.legal = append(t.legal, env.Action(i))
	}
	return nil
}

func (o *observation) readJSON(a *answer) error {
	switch {
	case len(a.view) == 0:
		return errors.New(`it must have a "view", since the description has no "observation" and no "actions"`)
	case len(a.view) > maxJSON:
		return fmt.Errorf(`its "view" has %d bytes; the limit is %d`, len(a.view), maxJSON)
	}
	o.json = append(o.json[:0], a.view...)
	return nil
}
