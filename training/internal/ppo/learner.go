// Package ppo learns from played games by proximal policy optimisation over the legal actions
// (Schulman et al., 2017), with a log barrier and a magnet for games of hidden information.
//
// The loss is written twice: with its derivatives by hand in loss_simd.go, which is fast, and as
// the formula [loss.PPO], which gorgonia differentiates as it does a user's.
package ppo

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
	"github.com/trashgym/trashgym/training/loss"
)

// Settings are those of one update.
type Settings struct {
	Loss
	optim.Settings
	Optimism    float32 // the share that is taken off each advantage below 0
	Center      bool    // see [optim.Descent.Center]
	CriticBeta1 float64
	WeightDecay float64
	MagnetRate  float32
}

// Stats are means over one update.
type Stats struct{ PolicyLoss, ValueLoss, Entropy, KL, ClipFraction, GradNorm, ExplainedVariance float64 }

// sample is one in a batch.
type sample struct {
	*rollout.Sample
	magnet []float32 // the magnet's log-probability of each legal action
}

// Learner trains one policy.
type Learner struct {
	policy *optim.Descent
	magnet *nn.Net // a slow copy of the policy

	// Critic is nil if there is none.
	Critic        *Critic
	criticDescent *optim.Descent

	backends []backend      // by member of the team
	forwards []*simdBackend // likewise, for the magnet, which needs no gradient
	batch    []sample
	logs     []float32 // holds the samples' magnet fields
}

// NewLearner starts from the weights of a policy, and of a critic unless that is nil. It changes them
// in place. The backend is one of [Backends], a formula replaces the loss unless it is nil, and the optimiser is as for [optim.New].
func NewLearner(m optim.Machine, backend, optimizer string, formula loss.Formula, net, critic *nn.Net) (*Learner, error) {
	l := &Learner{policy: optim.New(m, optimizer, net), magnet: net.Clone()}
	if critic != nil {
		l.Critic, l.criticDescent = NewCritic(m.Kernels, critic), optim.New(m, optimizer, critic)
	}
	for range m.Team.Size() {
		b, err := newBackend(backend, formula, m.Kernels, net.Shape)
		if err != nil {
			return nil, err
		}
		l.backends = append(l.backends, b)
		l.forwards = append(l.forwards, newSIMDBackend(m.Kernels, net.Shape))
	}
	return l, nil
}

// Weights lists the tensors of the policy and the critic.
func (l *Learner) Weights() []nn.Tensor { return l.tensors((*optim.Descent).Weights) }

// Magnet lists the magnet's.
func (l *Learner) Magnet() []nn.Tensor { return nn.Prefixed("magnet.", l.magnet.Tensors()) }

// Memory lists all else that carries over from one update to the next.
func (l *Learner) Memory() []nn.Tensor { return l.tensors((*optim.Descent).Memory) }

func (l *Learner) tensors(of func(*optim.Descent) []nn.Tensor) []nn.Tensor {
	if l.Critic == nil {
		return of(l.policy)
	}
	return append(of(l.policy), nn.Prefixed("critic.", of(l.criticDescent))...)
}

// Update learns from a batch, whose advantages it normalises. After an error the learner is of no use.
func (l *Learner) Update(batch []*rollout.Sample, s Settings) (Stats, error) {
	l.batch = l.batch[:0]
	for _, played := range batch {
		l.batch = append(l.batch, sample{Sample: played})
	}
	explained := normalise(l.batch, s.Optimism)
	if s.Magnet > 0 {
		l.askMagnet()
	}
	if s.Center {
		l.policy.Center(len(batch), func(i int) simd.Sparse { return batch[i].Features })
		if l.Critic != nil {
			l.criticDescent.Center(len(batch), func(i int) simd.Sparse { return batch[i].All })
		}
	}
	var sum lossSums
	steps := 0.0
	err := optim.Epochs(l.batch, s.Settings, func(_ int, minibatch []sample) error {
		terms, err := l.descend(minibatch, s)
		sum.add(terms)
		steps++
		return err
	})
	if err != nil {
		return Stats{}, err
	}
	if s.WeightDecay > 0 { // as in AdamW, but for all the steps at once
		decay := float32(math.Exp(-s.WeightDecay * s.LearningRate * steps))
		nn.Scale(l.policy.Net.Params, decay)
		if l.Critic != nil {
			nn.Scale(l.Critic.Net.Params, decay)
		}
	}
	if s.Magnet > 0 {
		l.magnet.MoveToward(l.policy.Net, s.MagnetRate)
	}
	n := float64(s.Epochs * len(batch))
	return Stats{
		PolicyLoss: sum.policy / n, ValueLoss: sum.value / n, Entropy: sum.entropy / n,
		KL: sum.kl / n, ClipFraction: sum.clipped / n, GradNorm: sum.norm / steps, ExplainedVariance: explained,
	}, nil
}

// descend takes one step on the mean loss of a minibatch.
func (l *Learner) descend(minibatch []sample, s Settings) (sum lossSums, err error) {
	var shardSums [optim.MaxShards]lossSums
	scale := 1 / float32(len(minibatch))
	sum.norm, err = l.policy.Step(s.Settings, func(member, shard, shards int, grad *optim.Gradient) (err error) {
		piece := optim.Piece(minibatch, shard, shards)
		for i := 0; i < len(piece) && grad.Sparse(); i++ {
			grad.Use(&piece[i].Input)
		}
		shardSums[shard], err = l.backends[member].addGradient(grad.Net, l.policy.Net, piece, s.Loss, scale)
		return err
	})
	for _, t := range shardSums {
		sum.add(t)
	}
	if err == nil && math.IsNaN(0*(sum.policy+sum.value+sum.entropy+sum.kl)) {
		err = nn.ErrNotFinite
	}
	if err != nil || l.Critic == nil {
		return sum, err
	}
	s.Beta1 = s.CriticBeta1
	_, err = l.criticDescent.Step(s.Settings, func(_, shard, shards int, grad *optim.Gradient) error {
		l.Critic.addGradient(grad.Net, optim.Piece(minibatch, shard, shards), scale)
		return nil
	})
	return sum, err
}

// askMagnet notes the magnet's policy on each sample. It stays put through an update.
func (l *Learner) askMagnet() {
	size := 0
	for _, s := range l.batch {
		size += len(s.Legal())
	}
	l.logs = slices.Grow(l.logs[:0], size)[:size]
	free := l.logs
	for i, s := range l.batch {
		l.batch[i].magnet, free = free[:len(s.Legal())], free[len(s.Legal()):]
	}
	pieces := (len(l.batch) + nn.Rows - 1) / nn.Rows
	l.policy.Team.Each(pieces, func(member, i int) {
		b, rows := l.forwards[member], optim.Piece(l.batch, i, pieces)
		b.forward(l.magnet, rows)
		logP := b.logP
		for _, s := range rows {
			logP = logP[copy(s.magnet, logP):]
		}
	})
}
