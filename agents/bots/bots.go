// Package bots holds the rule-based baselines that agents are measured against.
//
// Every game has "random". The games of the Trash family add "simple", which plays as a beginner
// does, and "expert", the best rule-based play that we have found. The pokers' "expert" plays near an
// equilibrium. Bots read only the view, so one instance can sit at any table of its game. Each is an [env.Strategy].
package bots

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// baselines makes the bots of one game.
type baselines struct{ simple, expert func() env.Strategy }

// byGame is filled by each game's file.
var byGame = map[string]baselines{}

// Names lists the bots of the game with this ID, weakest first.
func Names(game string) []string {
	names := []string{"random"}
	if byGame[game].simple != nil {
		names = append(names, "simple")
	}
	if byGame[game].expert != nil {
		names = append(names, "expert")
	}
	return names
}

// New returns the named bot for the game with this ID.
func New(game, name string) (env.Strategy, error) {
	names := Names(game)
	i, err := input.Choice(name, names)
	if err != nil {
		return nil, fmt.Errorf("%s bot %w", game, err)
	}
	switch names[i] {
	case "simple":
		return byGame[game].simple(), nil
	case "expert":
		return byGame[game].expert(), nil
	}
	return random{}, nil
}

var errNoDecision = errors.New("the seat has no decision to make")

// random picks uniformly among the legal actions.
type random struct{}

func (random) Act(_ context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if a, ok := env.RandomAction(v, rng); ok {
		return a, nil
	}
	return 0, errNoDecision
}

func (random) Probabilities(_ context.Context, dst [][]float64, views []env.View) error {
	var legal []env.Action
	for i, v := range views {
		if legal = env.AppendLegal(legal[:0], v); len(legal) == 0 {
			return errNoDecision
		}
		clear(dst[i])
		for _, a := range legal {
			dst[i][a] = 1 / float64(len(legal))
		}
	}
	return nil
}

// rule is a bot that leaves nothing to chance: a function from a game's own view to a move.
type rule[V env.View] func(v V, legal env.Mask) env.Action

// ruleBot returns a maker of the bot that plays by choose.
func ruleBot[V env.View](choose rule[V]) func() env.Strategy {
	return func() env.Strategy { return choose }
}

func (choose rule[V]) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	own, ok := v.(V)
	if !ok {
		return 0, fmt.Errorf("this bot reads a %T, not a %T", own, v)
	}
	legal := v.Legal()
	if legal.Count() == 0 {
		return 0, errNoDecision
	}
	return choose(own, legal), nil
}

func (choose rule[V]) Probabilities(ctx context.Context, dst [][]float64, views []env.View) error {
	for i, v := range views {
		a, err := choose.Act(ctx, v, nil)
		if err != nil {
			return err
		}
		clear(dst[i])
		dst[i][a] = 1
	}
	return nil
}

// mixer is a bot that states the chances of a run of actions, and the first of them.
type mixer func(env.View) (first env.Action, chances []float64, err error)

func (mix mixer) Act(_ context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	first, chances, err := mix(v)
	choice, left := first, rng.Float64()
	for i, chance := range chances {
		if chance > 0 && left >= 0 {
			choice, left = first+env.Action(i), left-chance
		}
	}
	return choice, err
}

func (mix mixer) Probabilities(_ context.Context, dst [][]float64, views []env.View) error {
	for i, v := range views {
		first, chances, err := mix(v)
		if err != nil {
			return err
		}
		clear(dst[i])
		copy(dst[i][first:], chances)
	}
	return nil
}

// bestLegal keeps the legal action with the highest score; of equals, the first offered.
type bestLegal struct {
	legal  env.Mask
	action env.Action
	score  float64
}

func newBestLegal(legal env.Mask) bestLegal { return bestLegal{legal, legal.Nth(0), math.Inf(-1)} }

func (p *bestLegal) offer(a env.Action, score float64) {
	if score > p.score && p.legal.Has(a) {
		p.action, p.score = a, score
	}
}
