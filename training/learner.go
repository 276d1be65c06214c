package training

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/ppo"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// learner is an algorithm. It is given a network, which it trains in place.
type learner interface {
	// targets returns its part in the jobs of the next batch.
	targets() rollout.Targets
	// update learns from a batch when this share of the run is done, and says in m how that went.
	// All its chance comes from the seed. After an error it is of no use.
	update(batch []*rollout.Sample, done float64, seed uint64, m *Metrics) error
	// Tensors lists all that carries over from one update to the next, the network included.
	Tensors() []nn.Tensor
}

func newLearner(c *Config, m optim.Machine, net *nn.Net) (learner, error) {
	var critic *nn.Net
	if len(c.Critic.Hidden) > 0 {
		var chance env.Rand
		chance.Seed(env.Derive(c.Seed, criticStream))
		critic = ppo.RandomCritic(ppo.CriticShape(net.Shape, c.Critic.Hidden), rand.New(&chance))
	}
	l, err := ppo.NewLearner(m, c.Backend, c.Optimizer, net, critic)
	return ppoLearner{l, c.PPO}, err
}

// ppoLearner reads PPO's keys and schedules.
type ppoLearner struct {
	*ppo.Learner
	config PPOConfig
}

func (l ppoLearner) targets() rollout.Targets {
	return ppo.Targets{Lambda: float32(l.config.Lambda), Critic: l.Critic}
}

func (l ppoLearner) update(batch []*rollout.Sample, done float64, seed uint64, m *Metrics) error {
	c := l.config
	m.LearningRate = c.LearningRate * (1 - done*(1-c.LearningRateEndFactor))
	s, err := l.Update(batch, ppo.Settings{
		Loss: ppo.Loss{
			Clip: float32(c.Clip), Value: float32(c.Value), Magnet: float32(c.Magnet),
			Entropy: float32(c.Entropy * math.Pow(c.EntropyEndFactor, done)),
			Barrier: float32(c.Barrier * math.Pow(c.BarrierEndFactor, done)),
		},
		Settings: optim.Settings{Minibatch: c.Minibatch, LearningRate: m.LearningRate, Beta1: c.Beta1, Beta2: c.Beta2, MaxGradNorm: c.MaxGradNorm},
		Epochs:   c.Epochs, WeightDecay: c.WeightDecay, MagnetRate: float32(c.MagnetRate), Seed: seed,
	})
	m.PolicyLoss, m.ValueLoss, m.Entropy, m.KL = s.PolicyLoss, s.ValueLoss, s.Entropy, s.KL
	m.ClipFraction, m.GradNorm, m.ExplainedVariance = s.ClipFraction, s.GradNorm, s.ExplainedVariance
	return err
}

// packedTargets is a learner's targets as a job carries them to another machine.
type packedTargets struct {
	Lambda float32            `json:"lambda"`
	Critic *remote.Attachment `json:"critic,omitempty"`
}

func (s *sender) packTargets(targets rollout.Targets) (p packedTargets, err error) {
	t := targets.(ppo.Targets)
	if p.Lambda = t.Lambda; t.Critic != nil {
		p.Critic, err = s.attach(t.Critic.Net)
	}
	return p, err
}

func (p packedTargets) unpack(ctx context.Context, thread *remote.Thread, learner nn.Shape) (_ rollout.Targets, err error) {
	t := ppo.Targets{Lambda: p.Lambda}
	if p.Critic == nil {
		return t, nil
	}
	t.Critic, err = remote.Load(ctx, thread, p.Critic, fmt.Sprint("critic of ", learner.Inputs), func(data []byte) (*ppo.Critic, error) {
		m, err := policy.DecodeModel(data)
		if err != nil {
			return nil, err
		}
		if !m.Net.Equal(ppo.CriticShape(learner, m.Net.Hidden)) {
			return nil, errors.New("the critic does not fit the learner")
		}
		kernels, err := simd.Active()
		return ppo.NewCritic(kernels, m.Net), err
	})
	return t, err
}
