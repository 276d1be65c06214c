package training

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/nn"
)

func (t *trainer) firstState(ctx context.Context) (*state, error) {
	first, err := t.firstModel(ctx)
	if err != nil {
		return nil, err
	}
	s, err := t.newState(first.Net)
	if err != nil {
		return nil, err
	}
	s.Facts, s.EarlierSteps = first.Facts, first.EarlierSteps
	s.SelfPlaySteps = t.mix.Decisions
	s.OneSeatSteps = t.mix.Decisions / float64(t.spec().Sides())
	return s, nil
}

// firstModel returns the network to start from, its vocabulary if the game has no encoder, and the steps behind it.
func (t *trainer) firstModel(ctx context.Context) (first policy.Model, err error) {
	shape := t.config.shape(t.spec())
	if t.config.Init != "" {
		m, err := t.initialModel()
		if err != nil {
			return first, fmt.Errorf("init: %w", err)
		}
		first = policy.Model{Net: m.AsTrained(), Facts: m.Facts, EarlierSteps: m.EarlierSteps + m.Steps}
		shape = first.Net.Shape
	}
	if first.Facts, err = t.survey(ctx, first.Facts); err != nil {
		return first, err
	}
	shape = withRoom(shape, first.Facts)
	if err := t.config.checkSize(shape); err != nil {
		return first, err
	}
	if first.Net == nil {
		first.Net = t.randomWeights(first.Facts)
	}
	first.Net = first.Net.Resized(shape.Inputs, shape.Actions)
	return first, nil
}

func (t *trainer) initialModel() (*policy.Model, error) {
	ref, err := t.agents.Open(t.config.Init)
	if err != nil {
		return nil, err
	}
	warning := ref.Unfinished()
	if warning != "" && !slices.Contains(t.config.League.Opponents, t.config.Init) {
		t.log.Warn(warning)
	}
	return ref.Weights(t.spec())
}

// randomWeights has no rows to spare, since those must begin with no weights.
func (t *trainer) randomWeights(known *facts.Vocabulary) *nn.Net {
	shape := t.config.shape(t.spec())
	if known != nil {
		shape.Inputs, shape.Actions = max(known.View.Rows, 1), max(known.Moves.Rows, 1)
	}
	var chance env.Rand
	chance.Seed(env.Derive(t.config.Seed, weightStream))
	net := nn.Random(shape, rand.New(&chance))
	// Random values would have a unit of their own, and a file may have no rewards to put them right.
	if t.config.Rewards.Normalize || t.config.imitatesFiles() {
		net.RescaleValue(0, t.firstValue())
	}
	return net
}

// firstValue returns what a position is taken to be worth before anything is learned.
func (t *trainer) firstValue() float64 {
	if t.spec().ZeroSum() || t.config.Rewards.Center {
		return 0
	}
	return t.mix.Reward
}

// GoOnFrom suits PPO to a run that starts from a policy. A run that is short beside all the training behind that
// has no time to repair what large steps and much exploring would undo, so it joins the schedules near their end.
// Nor has it time to teach a new critic, so it goes by the policy's own values.
func (c *Config) GoOnFrom(p *policy.Policy) {
	behind := float64(p.Model().EarlierSteps + p.Model().Steps)
	left := math.Sqrt(float64(c.Steps)/behind) / 2 // the share of the schedules
	if c.method() != byPPO || left >= 1 {
		return
	}
	joined := func(weight, endFactor float64) (float64, float64) {
		return rounded(weight * math.Pow(endFactor, 1-left)), rounded(math.Pow(endFactor, left))
	}
	ppo := &c.PPO
	ppo.Entropy, ppo.EntropyEndFactor = joined(ppo.Entropy, ppo.EntropyEndFactor)
	ppo.Barrier, ppo.BarrierEndFactor = joined(ppo.Barrier, ppo.BarrierEndFactor)
	ppo.LearningRate = rounded(ppo.LearningRate * left)
	ppo.Optimism = rounded(ppo.Optimism * left)
	if float64(c.Steps) < behind {
		c.Critic.Hidden = nil
	}
}

// KeepMixing has a run that starts from a policy publish one that is no more decisive, since that may have had cause to bluff.
func (c *Config) KeepMixing(p *policy.Policy) {
	c.PPO.Temperature = max(c.PPO.Temperature, rounded(float64(cmp.Or(p.Info().PublishedTemperature, 1))))
}

// rounded keeps three figures, for whoever reads the config.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return x
}
