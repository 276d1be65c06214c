package env

import "context"

// Hosted is a Game whose tables another program keeps. Each call to that is dear, so it can open
// many tables and move them together. A [Driver] does so.
type Hosted interface {
	Game
	// Command returns the name by which a user starts the program, like "exec:node game.js".
	Command() string
	// Has reports whether the program can do something.
	Has(Ability) bool
	// OpenTables returns a group with no tables yet. The end of ctx ends any wait for the program.
	// With seesAll it fetches the view of every seat at each decision, ahead of need.
	OpenTables(ctx context.Context, seesAll bool) TableGroup
}

// TableGroup is tables that move together. Each is a whole [State], but its moves are held back until Sync,
// or until anything is asked of it. It belongs to one goroutine, and must be closed.
type TableGroup interface {
	// Table returns the table in a place, counted from 0. Its next Reset deals by the rules of g.
	Table(place int, g Game) State
	// Sync sends all the moves that are held back.
	Sync() error
	Close()
}

// Fallible is a State whose game can break down, as when its program crashes.
type Fallible interface {
	State
	// Err returns the cause, once the status is Failed. Step and [Spec.ReadResult] return it too.
	Err() error
}

// Ability is something that every game in Go can do, and that a [Hosted] one may lack.
type Ability int

// The abilities.
const (
	Repeats       Ability = iota // a seed and the same actions give the same game
	ShowsAllSeats                // it tells what a seat sees while another decides
	InProcess                    // its rules are in this program, as workers and servers need
)

// Has reports whether the game has an ability.
func Has(g Game, a Ability) bool {
	hosted, ok := g.(Hosted)
	return !ok || hosted.Has(a)
}

// failure returns why the game at a table broke down, or nil.
func failure(table State) error {
	if fallible, ok := table.(Fallible); ok && table.Status() == Failed {
		return fallible.Err()
	}
	return nil
}
