package server

import (
	"slices"

	"github.com/trashgym/trashgym/env"
)

// maxHistory is how many of the player's events a table keeps. Older ones are dropped.
const maxHistory = 2000

// history is what the player has seen happen at a table.
type history struct {
	events []env.Event
	fresh  int // how many have come since the player's last move, those dropped included
}

func (h *history) add(events []env.Event) {
	h.events = newest(append(h.events, events...), maxHistory)
	h.fresh += len(events)
}

// cut reports whether the latest events have lost their start.
func (h *history) cut() bool { return h.fresh > len(h.events) }

// latest returns the events from the player's last move on.
func (h *history) latest() []env.Event { return append([]env.Event{}, newest(h.events, h.fresh)...) }

// earlier returns the events before the player's last move.
func (h *history) earlier() []env.Event {
	return slices.Clone(h.events[:max(0, len(h.events)-h.fresh)])
}

func newest(events []env.Event, n int) []env.Event { return events[max(0, len(events)-n):] }
