// Package enum gives small named constants their text form, so that views hold names in JSON
// and bytes in memory.
//
// A game declares a variable like cardNames = enum.Names[Card]{...}. This package's test then writes
// the type's String, MarshalText and UnmarshalText to the game's enums_gen.go.
package enum

import (
	"fmt"

	"github.com/trashgym/trashgym/internal/input"
)

// Names lists the name of each value of T, from 0 up.
type Names[T ~uint8] []string

// String returns the name of v, or its number if it has none.
func (n Names[T]) String(v T) string {
	if !n.Valid(v) {
		return fmt.Sprintf("#%d", uint8(v))
	}
	return n[v]
}

// Valid reports whether v has a name.
func (n Names[T]) Valid(v T) bool { return int(v) < len(n) }

// Marshal is the body of a MarshalText method.
func (n Names[T]) Marshal(v T) ([]byte, error) {
	if !n.Valid(v) {
		return nil, fmt.Errorf("%T %d has no name", v, uint8(v))
	}
	return []byte(n[v]), nil
}

// Unmarshal is the body of an UnmarshalText method.
func (n Names[T]) Unmarshal(dst *T, text []byte) error {
	i, err := input.Choice(string(text), n)
	if err != nil {
		return err
	}
	*dst = T(i)
	return nil
}
