// Package belief draws the worlds that fit the play: tables that give a seat its view, each as often as
// it would if the other seats play like a reference agent. A bet, a bid or a kept card then says what it
// says at a real table.
//
// The belief is exact in an [env.Enumerable]. In an [env.Dealer] it is the dealt tables, under learned [Weights].
package belief

import (
	"context"
	"fmt"

	"github.com/trashgym/trashgym/env"
)

// Belief follows one game from its start. It belongs to one goroutine.
type Belief interface {
	// Game returns the game at whose tables the worlds are opened.
	Game() env.Game
	// Observe takes in a decision, and the move that was made there. A seat's decisions all come,
	// in order, or none of them. The view must not change until the next call.
	Observe(ctx context.Context, seat int, v env.View, played env.Action) error
	// Draw returns n worlds for the last decision, as it stood before the move.
	Draw(n int, seed uint64) ([]World, error)
	// Uncertainty returns what the belief's own error adds to the variance of a mean over its worlds,
	// however many they are, as a share of one world's variance.
	Uncertainty() float64
}

// World is a table that a seat may be at, with the chance that is still to come.
type World struct {
	// Open makes dst that table.
	Open func(dst env.State) error
	// Repeats is set if it is the world before it once more, and so no new sample.
	Repeats bool
}

// Untrusted is the error of a game that has no worlds, or none that can be trusted. It is the reason.
type Untrusted string

func (u Untrusted) Error() string { return string(u) }

func untrusted(format string, args ...any) error { return Untrusted(fmt.Sprintf(format, args...)) }

// resample returns n rising indexes, each about as often as its share of the weights. It is systematic
// resampling: the picks are evenly spaced, from one random offset.
func resample(weights []float64, n int, seed uint64) []int {
	var chance env.Rand
	chance.Seed(seed)
	total := 0.0
	for _, w := range weights {
		total += w
	}
	offset := chance.Float64()
	picks := make([]int, n)
	i, below := 0, weights[0]
	for pick := range picks {
		point := (float64(pick) + offset) / float64(n) * total
		for below <= point && i < len(weights)-1 {
			i++
			below += weights[i]
		}
		picks[pick] = i
	}
	return picks
}
