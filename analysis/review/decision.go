package review

import (
	"math"

	"github.com/trashgym/trashgym/analysis/internal/price"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
)

// Decision is what a review says of one move, whether or not it was a mistake.
type Decision struct {
	Game      int
	Decision  int     // of the game's, from 1
	Agreement float64 // the chance that the reference makes the same move
	// Best is the better move after a mistake. Otherwise it is the reference's favourite if it clearly prefers
	// that, or else the move played.
	Best    env.Action
	Cost    *Cost // by what the mover could know; nil if the report is missing verdicts
	Mistake bool
	Blunder bool // which is a mistake too
}

// Cost is what some moves gave away, beside the reference's own.
type Cost struct {
	Mean float64    `json:"mean"`
	CI95 [2]float64 `json:"ci95"`
}

// Plus returns the cost of both, which were measured apart.
func (c Cost) Plus(other Cost) Cost {
	mean := c.Mean + other.Mean
	reach := math.Hypot(c.CI95[1]-c.Mean, other.CI95[1]-other.Mean)
	return Cost{mean, [2]float64{mean - reach, mean + reach}}
}

func decisionOf(g record.Game, move price.Move) Decision {
	d := Decision{Game: g.Number, Decision: move.Decision + 1, Agreement: move.Agreement, Best: move.Favourite}
	if move.Verdict == nil {
		return d
	}
	cost := move.Verdict.Cost
	m := move.Verdict.Mistake
	if m != nil {
		cost = m.Cost // from the longer look
		d.Best, d.Mistake, d.Blunder = m.Best.Action, true, m.Blunder
	}
	d.Cost = &Cost{cost.Mean, cost.CI95()}
	return d
}
