package bots

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/toss"
)

func init() {
	byGame["toss"] = baselines{
		simple: ruleBot(tossSimple),
		expert: func() env.Strategy { return mixer(tossExpert{}.mix) },
	}
}

// tossSimple takes the first kind that it has, and always aims at and guards the centre.
func tossSimple(v *toss.View, legal env.Mask) env.Action {
	switch v.Decision {
	case toss.DecideAim:
		return toss.Aim(toss.Centre)
	case toss.DecideGuard:
		return toss.Guard(toss.Centre)
	}
	return legal.Nth(0)
}

// tossExpert plays each throw as a matrix game about the chance to score, and keeps the solutions.
//
// That is an equilibrium of the whole game. Whatever the other seat does, each of the expert's
// pieces scores with at least the value of its matrix, and each of the other's with at most that.
// Every piece is thrown and a point never hurts, so neither the score nor the order matters.
type tossExpert map[toss.Kind]tossSolution

// tossSolution holds the chance of each lane.
type tossSolution struct{ aim, guard []float64 }

func (e tossExpert) mix(view env.View) (first env.Action, chances []float64, err error) {
	const mostKept = 1024 // a server can be shown any number of rules
	v, ok := view.(*toss.View)
	switch {
	case !ok:
		return 0, nil, fmt.Errorf("this bot reads a %T, not a %T", v, view)
	case v.Decision == toss.NoDecision:
		return 0, nil, errNoDecision
	case v.Decision == toss.DecidePiece:
		return v.Legal().Nth(0), tossSure, nil
	}
	kind := *v.Rules.Pieces.Of(v.Piece)
	solution, ok := e[kind]
	if !ok {
		if solution, err = tossSolve(kind); err != nil {
			return 0, nil, fmt.Errorf("solving the throw of %+v: %w", kind, err)
		}
		if len(e) == mostKept {
			clear(e)
		}
		e[kind] = solution
	}
	if v.Decision == toss.DecideAim {
		return toss.Aim(toss.Left), solution.aim, nil
	}
	return toss.Guard(toss.Left), solution.guard, nil
}

var tossSure = []float64{1}

func tossSolve(kind toss.Kind) (s tossSolution, err error) {
	if s.guard, err = tossMinimax(func(guard, aim toss.Lane) float64 { return kind.Scores(aim, guard) }); err != nil {
		return s, err
	}
	s.aim, err = tossMinimax(func(aim, guard toss.Lane) float64 { return 1 - kind.Scores(aim, guard) })
	return s, err
}

// tossMinimax returns the mix of lanes whose worst expected loss is least. Losses are 0 to 1.
//
// With 1 added to every loss, that mix is in proportion to the x >= 0 of greatest sum whose loss
// against each reply is at most 1. The slack variables are then a feasible start for any losses.
func tossMinimax(loss func(own, reply toss.Lane) float64) ([]float64, error) {
	// Losses are rounded to a grid, because the simplex method loses its precision on rows that
	// are almost, but not quite, the same.
	const n, grid, tolerance = toss.NumLanes, 1 << 28, 1e-10
	cost, limits, slacks := make([]float64, 2*n), make([]float64, n), make([]int, n)
	constraints := mat.NewDense(n, 2*n, nil)
	for i := range n {
		cost[i], limits[i], slacks[i] = -1, 1, n+i
		constraints.Set(i, n+i, 1)
		for own := range n {
			constraints.Set(i, own, 1+math.Round(grid*loss(toss.Lane(own), toss.Lane(i)))/grid)
		}
	}
	_, x, err := lp.Simplex(cost, constraints, limits, tolerance, slacks)
	if err != nil {
		return nil, err
	}
	mix := x[:n]
	for i := range mix {
		mix[i] = max(mix[i], 0) // rounding can leave a 0 just below it
	}
	floats.Scale(1/floats.Sum(mix), mix)
	return mix, nil
}
