package env

import (
	"slices"
	"sync"
)

// MaxListedActions is the most actions that a game can have, if its view is a [Lister].
const MaxListedActions = 1 << 15

// Lister is a View that lists its legal actions, as it must in a game with more than a [Mask] holds.
// The list then stands in for Legal, which can return the empty Mask. Code that serves any game
// calls [AppendLegal], and neither method.
type Lister interface {
	View
	// AppendLegal appends the actions open to the seat, lowest first: none, unless it has to decide.
	AppendLegal(dst []Action) []Action
}

// AppendLegal appends the legal actions of any view, lowest first.
func AppendLegal(dst []Action, v View) []Action {
	if l, ok := v.(Lister); ok {
		return l.AppendLegal(dst)
	}
	mask := v.Legal()
	for a := range mask.All() {
		dst = append(dst, a)
	}
	if mask == (Mask{}) {
		for a := range countMoves(v) {
			dst = append(dst, Action(a))
		}
	}
	return dst
}

// countMoves returns how many a [MoveLister] has, or 0 for any other view. It is asked only where
// a mask is empty, which keeps it out of the way of a game with an encoder.
func countMoves(v View) int {
	if l, ok := v.(MoveLister); ok {
		return len(l.ListMoves())
	}
	return 0
}

// CheckLegal returns an error unless the list rises, and is within a game of so many actions.
func CheckLegal(legal []Action, actions int) error {
	last := Action(-1)
	for _, a := range legal {
		switch {
		case a < 0 || int(a) >= actions:
			return brokenf("a view offers action %d, and the game's are 0 to %d", a, actions-1)
		case a <= last:
			return brokenf("a view lists its legal actions lowest first and each once, and one has %d after %d", a, last)
		}
		last = a
	}
	return nil
}

// IsLegal reports whether the seat can take the action now.
func IsLegal(v View, a Action) bool { return slices.Contains(AppendLegal(nil, v), a) }

var lists = sync.Pool{New: func() any { return new([]Action) }}

// RandomAction draws one of the legal actions, each as likely as the next. It returns false if there is none.
func RandomAction(v View, chance interface{ IntN(n int) int }) (Action, bool) {
	if l, ok := v.(Lister); ok {
		list := lists.Get().(*[]Action)
		defer lists.Put(list)
		if *list = l.AppendLegal((*list)[:0]); len(*list) == 0 {
			return 0, false
		}
		return (*list)[chance.IntN(len(*list))], true
	}
	legal := v.Legal()
	if n := legal.Count(); n > 0 {
		return legal.Nth(chance.IntN(n)), true
	}
	if n := countMoves(v); n > 0 {
		return Action(chance.IntN(n)), true
	}
	return 0, false
}
