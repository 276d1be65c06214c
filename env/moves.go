package env

import (
	"encoding/json"
	"fmt"
)

// MoveLister is the View of a game with no encoder. Its Spec has no Segments and no Actions: a policy learns
// from the facts in the JSON of the view and of each move, and an [Action] is an index into the list of moves.
// Embed [NoEncoder] for the methods that it has no use for.
type MoveLister interface {
	View
	// ListMoves returns the moves open to the seat, as any values that package json takes: none, unless
	// it has to decide. The same position always gives the same list. Callers do not change it.
	ListMoves() []any
}

// NoEncoder completes the View of a [MoveLister].
type NoEncoder struct{}

// Legal returns the empty mask, as that of a MoveLister must.
func (NoEncoder) Legal() Mask { return Mask{} }

// Encode does nothing.
func (NoEncoder) Encode([]float32) {}

// SendsJSON reports whether the game has no encoder, so that its view is a [MoveLister].
func (s Spec) SendsJSON() bool { return len(s.Segments) == 0 && len(s.Actions) == 0 }

// MostActions returns the number that no action of the game reaches.
func (s Spec) MostActions() int {
	if s.SendsJSON() {
		return MaxListedActions
	}
	return len(s.Actions)
}

// ActionsAt returns how many probabilities a [Strategy] gives for a view: one for each action of the game,
// or for each move of a [MoveLister].
func (s Spec) ActionsAt(v View) int {
	if l, ok := v.(MoveLister); ok {
		return len(l.ListMoves())
	}
	return len(s.Actions)
}

// MoveName returns the name of an action in a view. That of a [MoveLister] is its move's JSON.
func (s Spec) MoveName(v View, a Action) string {
	l, ok := v.(MoveLister)
	if !ok {
		return s.ActionName(a)
	}
	moves := l.ListMoves()
	if a < 0 || int(a) >= len(moves) {
		return fmt.Sprintf("move %d", a)
	}
	text, err := json.Marshal(moves[a])
	if err != nil {
		return fmt.Sprint(moves[a])
	}
	return string(text)
}

// Content returns what a view's facts are taken from: itself, unless it only wraps that, as a host's does.
func Content(v View) any {
	if wrapper, ok := v.(interface{ WrappedView() any }); ok {
		return wrapper.WrappedView()
	}
	return v
}
