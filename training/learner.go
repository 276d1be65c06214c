package training

import (
	"math"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/dmc"
	"github.com/trashgym/trashgym/training/internal/fit"
	"github.com/trashgym/trashgym/training/internal/imitate"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/ppo"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// learner is an algorithm. It is given a network, which it trains in place.
type learner interface {
	// targets returns its part in the jobs of the next batch.
	targets() rollout.Targets
	// update learns from a batch when this share of the run is done, and overwrites m with how that went.
	// All its chance comes from the seed. After an error it is of no use.
	update(batch []*rollout.Sample, done float64, seed uint64, m *Metrics) error
	// weights lists the tensors that it learns, the network's among them. Replicas merge these.
	weights() []nn.Tensor
	// memory lists all else that carries over from one update to the next.
	memory() []nn.Tensor
	// momentum returns the share of a step that it would repeat in the next. As a replica it leaves that to the merge.
	momentum() float64
	// rewardUnit returns the reward that it takes as 1.
	rewardUnit() float64
}

func newLearner(c *Config, m optim.Machine, net *nn.Net) (learner, error) {
	nets := []*nn.Net{net}
	critic := firstCritic(c, net)
	if critic != nil {
		nets = append(nets, critic)
	}
	l, err := newAlgorithm(c, m, net, critic)
	if err != nil || !c.Rewards.Normalize {
		return l, err
	}
	return &normalizer{learner: l, nets: nets}, nil
}

// firstCritic returns the weights that a policy's critic starts from, or nil if it has none.
func firstCritic(c *Config, net *nn.Net) *nn.Net {
	if len(c.critic()) == 0 {
		return nil
	}
	var chance env.Rand
	chance.Seed(env.Derive(c.Seed, criticStream))
	critic := ppo.RandomCritic(ppo.CriticShape(net.Shape, c.Critic.Hidden), rand.New(&chance))
	if c.Rewards.Normalize { // random weights would have a unit of their own
		critic.RescaleValue(0, float64(net.Head.B[net.Actions]))
	}
	return critic
}

func newAlgorithm(c *Config, m optim.Machine, net, critic *nn.Net) (learner, error) {
	merged := c.replicas() > 1
	switch c.method() {
	case byDMC:
		l := fit.New(m, c.Optimizer, net, dmc.Loss(float32(c.DMC.Unit)))
		targets := dmc.Targets{Epsilon: c.DMC.Epsilon}
		return fitLearner{Learner: l, part: targets, config: c.DMC.FitConfig, merged: merged}, nil
	case byImitation:
		l := fit.New(m, c.Optimizer, net, imitate.Loss)
		return fitLearner{Learner: l, part: imitate.Targets{}, config: c.Imitation, merged: merged, imitates: true}, nil
	}
	formula, err := c.formula()
	if err != nil {
		return nil, err
	}
	l, err := ppo.NewLearner(m, c.Backend, c.Optimizer, formula, net, critic)
	if err != nil {
		return nil, input.Errorf("loss %s: %w", input.Quote(c.Loss), err)
	}
	return ppoLearner{l, c.PPO, merged}, nil
}

// descent returns the settings of an update when this share of the run is done, as far as c has them.
func (c FitConfig) descent(done float64, seed uint64) optim.Settings {
	rate := c.LearningRate * (1 - done*(1-c.LearningRateEndFactor))
	return optim.Settings{Epochs: c.Epochs, Seed: seed, Minibatch: c.Minibatch, LearningRate: rate}
}

// ppoLearner reads PPO's keys and schedules.
type ppoLearner struct {
	*ppo.Learner
	config PPOConfig
	merged bool // it is one of several replicas
}

func (l ppoLearner) weights() []nn.Tensor {
	if l.config.Magnet > 0 {
		return append(l.Weights(), l.Magnet()...)
	}
	return l.Weights()
}

func (l ppoLearner) memory() []nn.Tensor { return l.Memory() }
func (l ppoLearner) momentum() float64   { return l.config.Beta1 }
func (l ppoLearner) rewardUnit() float64 { return 1 }

func (l ppoLearner) targets() rollout.Targets {
	return ppo.Targets{Lambda: float32(l.config.Lambda), Critic: l.Critic}
}

func (l ppoLearner) update(batch []*rollout.Sample, done float64, seed uint64, m *Metrics) error {
	c := l.config
	settings := ppo.Settings{
		Loss: ppo.Loss{
			Clip: float32(c.Clip), Value: float32(c.Value), Magnet: float32(c.Magnet), Done: float32(done),
			Entropy: float32(c.Entropy * math.Pow(c.EntropyEndFactor, done)),
			Barrier: float32(c.Barrier * math.Pow(c.BarrierEndFactor, done)),
		},
		Settings: c.descent(done, seed), WeightDecay: c.WeightDecay, MagnetRate: float32(c.MagnetRate),
		Center: c.CenterInputs,
	}
	const optimismEnds = 0.6 // it favours risk, so the rest of the run is without
	settings.Optimism = float32(c.Optimism * max(0, 1-done/optimismEnds))
	settings.Beta2 = c.Beta2
	settings.MaxGradNorm = c.MaxGradNorm
	if !l.merged {
		settings.Beta1 = c.Beta1
		settings.CriticBeta1 = 0.9 // momentum may drive a policy round in circles, but it only helps a value
	}
	s, err := l.Update(batch, settings)
	*m = Metrics{
		LearningRate: settings.LearningRate, PolicyLoss: s.PolicyLoss, ValueLoss: s.ValueLoss, Entropy: s.Entropy,
		KL: s.KL, ClipFraction: s.ClipFraction, GradNorm: s.GradNorm, ExplainedVariance: s.ExplainedVariance,
	}
	return err
}

// fitLearner reads the keys of DMC or of imitation.
type fitLearner struct {
	*fit.Learner
	part     rollout.Targets
	config   FitConfig
	merged   bool
	imitates bool
}

func (l fitLearner) targets() rollout.Targets { return l.part }
func (l fitLearner) weights() []nn.Tensor     { return l.Weights() }
func (l fitLearner) memory() []nn.Tensor      { return l.Memory() }
func (l fitLearner) momentum() float64        { return 0.9 }
func (l fitLearner) rewardUnit() float64      { return 1 }

func (l fitLearner) update(batch []*rollout.Sample, done float64, seed uint64, m *Metrics) error {
	settings := fit.Settings{Settings: l.config.descent(done, seed), Value: float32(l.config.Value)}
	settings.Beta2 = 0.99
	settings.MaxGradNorm = 1
	if !l.merged {
		settings.Beta1 = l.momentum()
	}
	s, err := l.Update(batch, settings)
	*m = Metrics{
		LearningRate: settings.LearningRate, PolicyLoss: s.Loss, ValueLoss: s.ValueLoss, Entropy: s.Entropy,
		GradNorm: s.GradNorm, ExplainedVariance: s.ExplainedVariance,
	}
	if l.imitates {
		m.Agreement = Agreement{Share: s.Favourite, Decisions: len(batch), Loss: s.Loss}
	}
	return err
}
