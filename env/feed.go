package env

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
)

// Feed hands the events of a game to its seats, each event once. A loop that plays games asks its
// agents through one, so that a [Listener] hears before it acts. The zero value follows no game.
type Feed struct {
	// Game is the number by which listeners know the game. Follow draws one that is new to the
	// process and tells nothing of the seed. A caller that numbers its games can overwrite it.
	Game int64

	state State // nil while it follows no game
	log   Log
	marks []int // by seat, where its unread events begin
}

var gamesFollowed atomic.Int64

// Listens reports whether any of the agents is a [Listener] or a [BatchListener]. Events slow a game down, so a Feed
// should follow it only for such an agent or for a person.
func Listens(agents ...Agent) bool {
	return slices.ContainsFunc(agents, func(a Agent) bool {
		switch a.(type) {
		case Listener, BatchListener:
			return true
		}
		return false
	})
}

// Follow starts afresh on the game that s deals next.
func (f *Feed) Follow(s State, players int) {
	f.Stop()
	f.Game, f.state, f.marks = gamesFollowed.Add(1), s, make([]int, players)
	f.log.Clear()
	if narrator, ok := s.(Narrator); ok {
		narrator.SetLog(&f.log)
	}
}

// Stop makes f follow no game.
func (f *Feed) Stop() {
	if narrator, ok := f.state.(Narrator); ok {
		narrator.SetLog(nil)
	}
	f.state = nil
}

// Act asks the agent for the move of the seat whose view is v. If f follows a game, a [Listener]
// first hears the seat's unread events. They stay unread if it fails.
func (f *Feed) Act(ctx context.Context, agent Agent, seat int, v View, rng *rand.Rand) (Action, error) {
	if f.state == nil {
		return agent.Act(ctx, v, rng)
	}
	if listener, ok := agent.(Listener); ok {
		listener.Hear(f.name(seat), f.log.Seen(seat, f.marks[seat]))
	}
	a, err := agent.Act(ctx, v, rng)
	if err == nil {
		f.marks[seat] = f.log.Len()
	}
	return a, err
}

// name is how listeners know a seat in this game.
func (f *Feed) name(seat int) string { return fmt.Sprintf("%d-%d", f.Game, seat) }

// Read returns the seat's unread events, for a person, and marks them as read.
func (f *Feed) Read(seat int) []Event {
	events := f.log.Seen(seat, f.marks[seat])
	f.marks[seat] = f.log.Len()
	return events
}

// Trim bounds the memory of a long game. It forgets the events that every seat has read, and all
// but the newest keep of the rest.
func (f *Feed) Trim(keep int) {
	drop := max(slices.Min(f.marks), f.log.Len()-keep)
	f.log.entries = slices.Clone(f.log.entries[drop:])
	for seat, mark := range f.marks {
		f.marks[seat] = max(0, mark-drop)
	}
}
