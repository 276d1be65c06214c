package configs

import (
	"context"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

// suit changes the defaults for a game that has no config of its own.
func suit(c *training.Config, g env.Game) {
	const mostForWide = 8192 // inputs and actions
	spec, ppo := g.Spec(), &c.PPO
	if spec.ObservationSize()+len(spec.Actions) <= mostForWide { // a unit for each of many combinations of cards
		c.Net.Hidden, c.Critic.Hidden = []int{256}, []int{128}
	}
	if !env.Has(g, env.ShowsAllSeats) {
		c.Critic.Hidden = nil
	}
	ppo.CenterInputs, ppo.LearningRate, ppo.WeightDecay = true, 7e-3, 0.05

	switch {
	case spec.Sides() == 1 && spec.Players > 1:
		// A signal is worth nothing until a partner acts on it, and acting on one that is not yet sent is punished.
		// So partners need more exploring than rivals do. With nobody to outguess, the policy then plays its best moves.
		ppo.Optimism, ppo.Barrier = 0.9, 0.1
		ppo.Batch, ppo.Temperature = 4096, 0.2
	case spec.Sides() > 1 && isShort(g):
		suitBluffing(c)
	default:
		// A plan of many moves looks bad until all of them are right, and one stray move spoils it.
		ppo.Optimism, ppo.Barrier, ppo.BarrierEndFactor = 0.6, 0.06, 0.1
		ppo.Temperature = 0.2
	}
}

// suitBluffing is for a game that turns on outguessing the others. Momentum would drive self-play round in
// circles, and the average of the circles that remain is harder to exploit than any one policy on them.
func suitBluffing(c *training.Config) {
	ppo := &c.PPO
	ppo.Optimism, ppo.Entropy, ppo.Barrier, ppo.BarrierEndFactor = 0, 0.1, 0.1, 0.2
	ppo.Beta1, ppo.Average, ppo.Temperature = 0, 0.4, 1
}

// isShort reports whether most games of random play end within a few decisions for each seat.
func isShort(g env.Game) bool {
	const games, decisionsPerSeat = 9, 4
	dealt, ended := 0, 0
	script := briefPlay{most: decisionsPerSeat * g.Spec().Players, RandomPlay: env.RandomPlay{
		Next: func(t *env.Table) (more bool, _ error) {
			dealt++
			t.Chance.Seed(uint64(dealt))
			return dealt <= games, nil
		},
		Ended: func(*env.Table) error {
			ended++
			return nil
		},
	}}
	_ = env.NewDriver(g, games).Run(context.Background(), script) // the trainer reports a game that fails
	return ended > games/2
}

// briefPlay leaves a game that goes on for more than so many decisions, since a host may be slow.
type briefPlay struct {
	env.RandomPlay
	most int
}

func (p briefPlay) Decide(ctx context.Context, t *env.Table) error {
	if len(t.Moves) < p.most {
		return p.RandomPlay.Decide(ctx, t)
	}
	t.Leave()
	return nil
}
