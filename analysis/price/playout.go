// Package price says what a move is worth: how a game goes on from it, when one reference agent plays
// every seat. It plays in worlds that are dealt from the mover's own view, so hindsight has no part.
// Moves are compared in the same worlds and with the same chance, so that most of the luck cancels.
//
// A price is a share of the win, or a reward where the game pays in points.
package price

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// trial is a move to be played out in one world.
type trial struct {
	view   env.View
	action env.Action
	world  uint64 // the seed of the hidden cards, and of all chance after the move
}

// player is an instance of the reference agent, with tables to play at. It belongs to one goroutine.
type player struct {
	game      env.Game
	spec      env.Spec
	reference arena.Entrant
	agent     env.Agent
	points    bool
	tables    []*playout
	result    env.Result
}

// playout is a table, and the trial that is under way at it.
type playout struct {
	state  env.State
	view   env.View
	chance env.Rand
	rng    *rand.Rand
	trial  int // or idle
	seat   int // the mover's
}

const idle = -1

// decide has the reference choose a move for each view.
func (p *player) decide(ctx context.Context, views []env.View, rngs []*rand.Rand) (actions []env.Action, err error) {
	actions = make([]env.Action, len(views))
	if batcher, ok := p.agent.(env.BatchAgent); ok {
		err = batcher.ActBatch(ctx, actions, views, rngs)
	} else {
		for i := 0; i < len(views) && err == nil; i++ {
			actions[i], err = p.agent.Act(ctx, views[i], rngs[i])
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return actions, p.reference.Blame(err)
}

// choices returns the reference's own move in each of some worlds, none of which it sees.
func (p *player) choices(ctx context.Context, v env.View, worlds []uint64) ([]env.Action, error) {
	views, rngs := make([]env.View, len(worlds)), make([]*rand.Rand, len(worlds))
	for i, world := range worlds {
		views[i], rngs[i] = v, newRand(env.Derive(world, 0))
	}
	return p.decide(ctx, views, rngs)
}

func newRand(seed uint64) *rand.Rand {
	chance := new(env.Rand)
	chance.Seed(seed)
	return rand.New(chance)
}

// playOut returns what the mover gets in each trial. The game is an [env.Dealer].
func (p *player) playOut(ctx context.Context, trials []trial) ([]float64, error) {
	for len(p.tables) < min(len(trials), nn.Rows) {
		t := &playout{state: p.game.NewState(), view: p.game.NewView(), trial: idle}
		t.rng = rand.New(&t.chance)
		p.tables = append(p.tables, t)
	}
	scores, begun := make([]float64, len(trials)), 0
	var waiting []*playout
	var views []env.View
	var rngs []*rand.Rand
	for {
		waiting, views, rngs = waiting[:0], views[:0], rngs[:0]
		for _, t := range p.tables {
			if err := p.advance(t, trials, scores, &begun); err != nil {
				return nil, err
			}
			if t.trial != idle {
				t.state.Look(t.view, t.state.Seat())
				waiting, views, rngs = append(waiting, t), append(views, t.view), append(rngs, t.rng)
			}
		}
		if len(waiting) == 0 {
			return scores, nil
		}
		actions, err := p.decide(ctx, views, rngs)
		for i := 0; i < len(waiting) && err == nil; i++ {
			err = p.reference.Blame(waiting[i].state.Step(actions[i]))
		}
		if err != nil {
			return nil, err
		}
	}
}

// advance scores the trial at t if it is over, and begins others until one waits for a move or none is left.
func (p *player) advance(t *playout, trials []trial, scores []float64, begun *int) error {
	for t.trial == idle || t.state.Seat() == env.NoSeat {
		if t.trial != idle {
			if err := p.spec.ReadResult(&p.result, t.state); err != nil {
				return err
			}
			if scores[t.trial] = p.spec.Share(&p.result, t.seat); p.points {
				scores[t.trial] = p.result.Rewards[t.seat]
			}
		}
		if t.trial = idle; *begun == len(trials) {
			return nil
		}
		next := trials[*begun]
		t.chance.Seed(env.Derive(next.world, 1))
		if err := p.game.(env.Dealer).Deal(t.state, next.view, next.world); err != nil {
			return fmt.Errorf("dealing a world: %w", err)
		}
		t.trial, t.seat = *begun, t.state.Seat()
		*begun++
		if err := t.state.Step(next.action); err != nil {
			return err
		}
	}
	return nil
}
