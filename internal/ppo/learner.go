package ppo

import (
	"errors"
	"math"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
)

// ErrNotFinite reports an overflow. The State is of no use after it.
var ErrNotFinite = errors.New("training produced a number that is not finite")

// State is all that learning carries from one update to the next.
type State struct {
	Net          *nn.Net
	Mean, Square *nn.Net // Adam's moments
	Magnet       *nn.Net // a slow copy of Net
	AdamSteps    int64
}

// NewState starts learning from net.
func NewState(net *nn.Net) *State {
	return &State{Net: net, Mean: nn.New(net.Shape), Square: nn.New(net.Shape), Magnet: net.Clone()}
}

// Settings are those of one update.
type Settings struct {
	Loss
	Epochs, Minibatch                       int
	LearningRate, Beta1, Beta2, MaxGradNorm float64
	WeightDecay                             float64
	MagnetRate                              float32
	Seed                                    uint64 // orders the steps
}

// Stats are means over one update.
type Stats struct{ PolicyLoss, ValueLoss, Entropy, KL, ClipFraction, GradNorm, ExplainedVariance float64 }

// Sums of floats depend on their order. So that the weights do not depend on the number of
// threads, work is cut by sizes that do not either, and the pieces are added in order.
const (
	shardSteps = 256  // a minibatch is cut into shards of about this many steps
	maxShards  = 16   // each has a gradient of its own
	blockSize  = 4096 // parameters are summed and updated in blocks of this many
)

// Learner does updates on a team.
type Learner struct {
	kernels  *simd.Kernels
	team     *parallel.Team
	backends []backend      // by member
	magnets  []*simdBackend // by member; the magnet needs no gradient
	grads    []*nn.Net      // by shard
	squares  []float64      // by block
	logs     []float32      // holds the steps' magnet fields
}

// NewLearner returns a learner for networks of one shape. The backend is one of [Backends].
func NewLearner(backend string, k *simd.Kernels, s nn.Shape, t *parallel.Team) (*Learner, error) {
	l := &Learner{kernels: k, team: t, squares: make([]float64, (s.Size()+blockSize-1)/blockSize)}
	for range t.Size() {
		b, err := newBackend(backend, k, s)
		if err != nil {
			return nil, err
		}
		l.backends, l.magnets = append(l.backends, b), append(l.magnets, &simdBackend{kernels: k, pass: nn.NewPass(k, s)})
	}
	return l, nil
}

// Update learns from a batch, which it reorders and whose advantages it normalises.
func (l *Learner) Update(s *State, batch []*Step, set Settings) (Stats, error) {
	explained := normalise(batch)
	if set.Magnet > 0 {
		l.askMagnet(s.Magnet, batch)
	}
	var order env.Rand
	order.Seed(set.Seed)
	var sum tally
	var norms float64
	minibatches := max(1, (len(batch)+set.Minibatch/2)/set.Minibatch)
	for range set.Epochs {
		env.Shuffle(&order, batch)
		for i := range minibatches {
			t, norm, err := l.gradient(s.Net, piece(batch, i, minibatches), set)
			if err != nil {
				return Stats{}, err
			}
			l.descend(s, norm, set)
			sum.add(t)
			norms += norm
		}
	}
	if set.WeightDecay > 0 { // as in AdamW, but for all the steps at once
		s.Net.Scale(float32(math.Exp(-set.WeightDecay * set.LearningRate * float64(set.Epochs*minibatches))))
	}
	if set.Magnet > 0 {
		s.Magnet.MoveToward(s.Net, set.MagnetRate)
	}
	n := float64(set.Epochs * len(batch))
	return Stats{
		PolicyLoss: sum.policy / n, ValueLoss: sum.value / n, Entropy: sum.entropy / n, KL: sum.kl / n, ClipFraction: sum.clipped / n,
		GradNorm: norms / float64(set.Epochs*minibatches), ExplainedVariance: explained,
	}, nil
}

// piece returns the i'th of n nearly equal pieces.
func piece(steps []*Step, i, n int) []*Step { return steps[i*len(steps)/n : (i+1)*len(steps)/n] }

// askMagnet notes the magnet's policy on each step. It stays put through an update.
func (l *Learner) askMagnet(magnet *nn.Net, batch []*Step) {
	size := 0
	for _, s := range batch {
		size += len(s.Legal())
	}
	l.logs = slices.Grow(l.logs[:0], size)[:size]
	free := l.logs
	for _, s := range batch {
		s.magnet, free = free[:len(s.Legal())], free[len(s.Legal()):]
	}
	pieces := (len(batch) + nn.Rows - 1) / nn.Rows
	l.team.Each(pieces, func(member, i int) {
		b, rows := l.magnets[member], piece(batch, i, pieces)
		b.forward(magnet, rows)
		logP := b.logP
		for _, s := range rows {
			logP = logP[copy(s.magnet, logP):]
		}
	})
}

// gradient leaves the gradient of the steps' mean loss in l.grads[0], and returns its length.
func (l *Learner) gradient(net *nn.Net, steps []*Step, set Settings) (sum tally, norm float64, _ error) {
	shards := min(max(2, set.Minibatch/(2*shardSteps)*2), maxShards)
	for len(l.grads) < shards {
		l.grads = append(l.grads, nn.New(net.Shape))
	}
	var tallies [maxShards]tally
	var errs [maxShards]error
	l.team.Each(shards, func(member, i int) {
		tallies[i], errs[i] = l.backends[member].addGradient(l.grads[i], net, piece(steps, i, shards), set.Loss, 1/float32(len(steps)))
	})
	if err := errors.Join(errs[:]...); err != nil {
		return sum, 0, err
	}
	l.team.Each(len(l.squares), func(_, i int) {
		total := block(l.grads[0], i)
		for _, grad := range l.grads[1:shards] {
			l.kernels.Drain(total, block(grad, i))
		}
		l.squares[i] = float64(l.kernels.SumSquares(total))
	})
	for _, t := range tallies {
		sum.add(t)
	}
	for _, square := range l.squares {
		norm += square
	}
	if all := norm + sum.policy + sum.value + sum.entropy + sum.kl; math.IsNaN(all) || math.IsInf(all, 0) {
		return sum, 0, ErrNotFinite
	}
	return sum, math.Sqrt(norm), nil
}

// descend takes one step of Adam along l.grads[0], and clears it.
func (l *Learner) descend(s *State, norm float64, set Settings) {
	scale := 1.0
	if set.MaxGradNorm > 0 && norm > set.MaxGradNorm {
		scale = set.MaxGradNorm / norm
	}
	s.AdamSteps++
	step := simd.NewAdamStep(s.AdamSteps, set.LearningRate, set.Beta1, set.Beta2, scale)
	l.team.Each(len(l.squares), func(_, i int) {
		l.kernels.Adam(block(s.Net, i), block(s.Mean, i), block(s.Square, i), block(l.grads[0], i), &step)
	})
}

func block(n *nn.Net, i int) []float32 {
	return n.Params[i*blockSize : min((i+1)*blockSize, len(n.Params))]
}
