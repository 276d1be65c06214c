// Package price says what a move is worth: how a game goes on from it, when one reference agent plays
// every seat. Moves are compared at the same table and with the same chance, so that most of the luck cancels.
//
// The real table is one exact sample of what its mover should believe. So an average over many positions
// branches from the real tables, in any game that repeats from its seed. A verdict on one move needs many
// worlds, which package belief draws.
//
// A price is what the mover's own side gets: its share of the win, or else its reward.
package price

import (
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

// Options says who prices moves, and where. The game, the reference and the seed fix the result.
type Options struct {
	Game      env.Game
	Reference arena.Entrant
	Seed      uint64
	Threads   int                   // 0 is one for each core
	Remote    remote.Runner         // if set, workers with [Handlers] do the jobs
	Progress  func(done, total int) // if set, it hears of each job's end

	// These serve only [Options.Moves], in a game whose worlds need learned weights.
	Cache    string                // if set, a folder that keeps the weights
	Learning func(done, total int) // if set, it hears how far the learning is
}

// Unit is what a game's prices are counted in.
type Unit struct {
	Points bool    `json:"points"` // rewards, and not shares of the win
	Scale  float64 `json:"scale"`  // how far one game's price may lie from the usual one
	Scores bool    `json:"scores"` // the rewards have no natural unit, as chips have
}

// of returns the price of a game that is over, for a seat.
func (u Unit) of(t *env.Table, seat int) float64 {
	if u.Points {
		return t.Result.Rewards[seat]
	}
	return t.Spec.Share(&t.Result, seat)
}

// blunder returns what the whole interval of a blunder's cost lies above.
func (u Unit) blunder() float64 {
	if u.Scores {
		return 0.1 * u.Scale
	}
	return 0.1
}
