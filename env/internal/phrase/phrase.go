// Package phrase holds the wording that the games' texts and events share.
package phrase

import (
	"cmp"
	"fmt"
	"strings"
)

// Seat names a seat as env.Event asks.
func Seat(seat int) string { return fmt.Sprint("Seat ", seat) }

// SeatFor names a seat, and marks it if it is the observer's.
func SeatFor(observer, seat int) string {
	if seat == observer {
		return Seat(seat) + " (you)"
	}
	return Seat(seat)
}

// Count returns a phrase like "1 card", "2 cards" or "3 torches".
func Count[N int | int8](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List names the items with commas between them, or says "nothing".
func List[T any](items []T, name func(T) string) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

// And joins names like "A, B and C".
func And(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
