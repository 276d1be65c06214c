package training

import (
	"math"

	"github.com/trashgym/trashgym/internal/nn"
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
	l, err := ppo.NewLearner(m, c.Backend, net)
	return ppoLearner{l, c.PPO}, err
}

// ppoLearner reads PPO's keys and schedules.
type ppoLearner struct {
	*ppo.Learner
	config PPOConfig
}

func (l ppoLearner) targets() rollout.Targets { return ppo.Targets{Lambda: float32(l.config.Lambda)} }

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
	Lambda float32 `json:"lambda"`
}

func packTargets(t rollout.Targets) packedTargets { return packedTargets{t.(ppo.Targets).Lambda} }

func (p packedTargets) unpack() rollout.Targets { return ppo.Targets{Lambda: p.Lambda} }
