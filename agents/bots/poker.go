package bots

import (
	"context"
	"fmt"
	"sync"

	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/poker"
)

func init() {
	for _, id := range []string{"kuhn", "leduc"} {
		solution := sync.OnceValues(func() (map[pokerSpot][]float64, error) { return solvePoker(id) })
		expert := mixer(func(view env.View) (env.Action, []float64, error) {
			v, ok := view.(*poker.View)
			if !ok || v.GameID() != id {
				return 0, nil, fmt.Errorf("this bot reads only a view of %s", id)
			}
			chances, err := solution()
			if err == nil && v.Decision == poker.NoDecision {
				err = errNoDecision
			}
			return 0, chances[spotOf(v)], err
		})
		byGame[id] = baselines{expert: func() env.Strategy { return expert }}
	}
}

// pokerSpot is all that a seat knows when it has to decide.
type pokerSpot struct {
	card, board poker.Card
	moves       uint32 // two bits for each, after a leading 1
}

func spotOf(v *poker.View) pokerSpot {
	spot := pokerSpot{v.Card, v.Board, 1}
	for _, m := range v.Moves {
		spot.moves = spot.moves<<2 | uint32(m.Action())
	}
	return spot
}

// solvePoker returns the chance of each action in each spot, near an equilibrium. Neither poker has
// options, so one solution serves every table.
func solvePoker(id string) (map[pokerSpot][]float64, error) {
	const iterations = 1000
	game, err := env.New(id, nil)
	if err != nil {
		return nil, err
	}
	tree, err := solve.New(context.Background(), game)
	if err != nil {
		return nil, err
	}
	solution := map[pokerSpot][]float64{}
	for _, mix := range tree.CFRPlus(iterations) {
		chances := make([]float64, len(game.Spec().Actions))
		for i, a := range mix.Actions {
			chances[a] = mix.Chances[i]
		}
		solution[spotOf(mix.View.(*poker.View))] = chances
	}
	return solution, nil
}
