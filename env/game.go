// Package env defines what a card game is, and wraps any game as a Gym-style environment.
//
// A [Game] is a set of rules, a [State] one table playing by them, and a [View] all that one seat
// may know. The observation tensor, the legal actions, the text and every [Agent] work from the
// View alone, so hidden cards have no way to leak.
//
// Games add themselves with [Register] when their package is imported; [New] makes one by name.
// [Env] and [Vector] give the Reset and Step of a reinforcement-learning loop.
package env

import "errors"

// Game is a set of rules. It is immutable and safe to share.
type Game interface {
	// Spec describes the game. Callers do not change what it refers to.
	Spec() Spec
	// NewState returns a table, which needs Reset or CopyFrom before any other call.
	NewState() State
	// NewView returns an empty view. It can hold a view of any table of this game,
	// whatever the rules, filled by Look or decoded from JSON.
	NewView() View
}

// State is one table. It belongs to one goroutine and allocates nothing in play.
//
// A table only ever rests at a real decision, one with two or more legal actions, or at its end.
// It makes forced moves itself, so a game may be over straight after Reset.
type State interface {
	// Reset deals a new game. The seed fixes all chance in it.
	Reset(seed uint64)
	// Seat returns who decides now, or NoSeat once the game is over.
	Seat() int
	// Step takes an action and plays on to the next decision. For an action that is not
	// legal it changes nothing, and returns an error that wraps ErrIllegal.
	Step(a Action) error
	// Look fills dst, which came from NewView, with what seat knows now. Any seat can look at
	// any time. The view does not change when the table moves on.
	Look(dst View, seat int)
	// Status tells whether the game goes on.
	Status() Status
	// Result fills dst with how the game ended. It is meaningless while the game is running.
	Result(dst *Result)
	// CopyFrom makes this table an independent copy of src, which came from the same Game.
	// The chance still to come is copied too.
	CopyFrom(src State)
}

// View is all that one seat may know, the rules included: a pointer to a game's own JSON-ready
// struct. One that Look filled may share the rules with its Game and keep the legal actions that
// its table found, so agents only read it, and JSON is decoded only into a new one. A view from
// outside passes Validate before any other method is called.
type View interface {
	// Legal returns the actions open to the seat: none, unless it has to decide.
	// A game with over [MaxActions] actions has a [Lister] for that.
	Legal() Mask
	// Encode overwrites dst, of length Spec.ObservationSize, with the observation.
	Encode(dst []float32)
	// Validate returns an error that names the JSON field, if no table could give this view.
	Validate() error
	// String draws the view as text, for a person at a terminal.
	String() string
}

// Action is an index into [Spec.Actions].
type Action int

// NoSeat stands where a seat is asked for and there is none.
const NoSeat = -1

// ErrIllegal is wrapped by the error for an action that the rules do not allow now.
var ErrIllegal = errors.New("illegal action")

// Status tells whether and how a game has ended.
type Status uint8

// The states of a game.
const (
	Running   Status = iota // a seat has to decide
	Finished                // the rules ended it
	Truncated               // it was cut off at a limit on its length
	Failed                  // it broke down, which only a [Fallible] one can
)

// String returns "running", "finished", "truncated" or "failed".
func (s Status) String() string { return [...]string{"running", "finished", "truncated", "failed"}[s] }
