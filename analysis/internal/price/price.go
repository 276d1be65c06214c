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
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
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
}

// of returns the price of a game that is over, for a seat.
func (u Unit) of(t *env.Table, seat int) float64 {
	if u.Points {
		return t.Result.Rewards[seat]
	}
	return t.Spec.Share(&t.Result, seat)
}

// blunder returns what the whole interval of a blunder's cost lies above.
func (Unit) blunder() float64 { return 0.1 }

// sample returns a game's unit and its mean number of decisions, as some games of random play show them.
func sample(ctx context.Context, g env.Game) (u Unit, decisions float64, _ error) {
	const games = 2 * nn.Rows
	payoff, err := env.PayoffOf(ctx, g)
	if err != nil {
		return u, 0, err
	}
	var rewards []float64
	begun := 0
	play := env.RandomPlay{
		Next: func(t *env.Table) (bool, error) {
			begun++
			t.Chance.Seed(uint64(begun))
			return begun <= games, nil
		},
		Ended: func(t *env.Table) error {
			rewards = append(rewards, t.Result.Rewards...)
			decisions += float64(len(t.Moves))
			return nil
		},
	}
	if err := env.NewDriver(g, nn.Rows).Run(ctx, play); err != nil {
		return u, 0, err
	}
	u = Unit{Points: payoff != env.Win, Scale: 1}
	farthest, usual := 0.0, stat.Mean(rewards, nil)
	for _, reward := range rewards {
		farthest = max(farthest, math.Abs(reward-usual))
	}
	if u.Points && farthest > 0 {
		u.Scale = farthest
	}
	return u, decisions / games, nil
}
