// Package fit trains a network on samples that each stand alone, as DMC and imitation do.
// The algorithm gives the loss on the logits, and the value learns the samples' returns, where those are not NaN.
package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Loss overwrites the logits of a sample's legal actions with the derivative of the loss by each.
// It may use the room in scratch.
type Loss func(s *rollout.Sample, logits []float32, value float32, scratch []float64) Terms

// Terms are what a loss says of one sample.
type Terms struct {
	Loss, Entropy float64
	Favourite     float64 // 1 if the sample's choice has the largest logit
}

// Stats are means over some samples.
type Stats struct {
	Terms
	ValueLoss, GradNorm, ExplainedVariance float64
}

func (s *Stats) add(o Stats, weight float64) {
	s.Loss += weight * o.Loss
	s.Entropy += weight * o.Entropy
	s.Favourite += weight * o.Favourite
	s.ValueLoss += weight * o.ValueLoss
	s.GradNorm += weight * o.GradNorm
}

// Settings are those of one update.
type Settings struct {
	optim.Settings
	Value float32 // the weight of the value's loss
}

// Learner trains one network.
type Learner struct {
	*optim.Descent
	objective *Objective
	returns   []float64
}

// Objective is a loss, with the memory to work it out on every thread.
type Objective struct {
	loss   Loss
	team   *parallel.Team
	passes []*pass // by member of the team
}

// pass is the memory that one goroutine needs.
type pass struct {
	*nn.Pass
	inputs  []nn.Input
	scratch []float64
}

// New starts from net, which it changes in place. The optimiser is as for [optim.New].
func New(m optim.Machine, optimizer string, net *nn.Net, loss Loss) *Learner {
	return &Learner{Descent: optim.New(m, optimizer, net), objective: NewObjective(m, net.Shape, loss)}
}

// NewObjective returns the objective for networks of one shape.
func NewObjective(m optim.Machine, shape nn.Shape, loss Loss) *Objective {
	o := &Objective{loss: loss, team: m.Team}
	for range m.Team.Size() {
		p := &pass{Pass: nn.NewPass(m.Kernels, shape), scratch: make([]float64, 0, shape.Actions)}
		o.passes = append(o.passes, p)
	}
	return o
}

// Update learns from a batch, which it shuffles. The stats are those of the first epoch, in which
// each sample is met before it is learned from. After an error the learner is of no use.
func (l *Learner) Update(batch []*rollout.Sample, s Settings) (first Stats, _ error) {
	err := optim.Epochs(batch, s.Settings, func(epoch int, minibatch []*rollout.Sample) error {
		stats, err := l.descend(minibatch, s)
		if epoch == 0 {
			first.add(stats, float64(len(minibatch))/float64(len(batch)))
		}
		return err
	})
	if err != nil {
		return Stats{}, err
	}
	l.returns = l.returns[:0]
	for _, sample := range batch {
		l.returns = append(l.returns, float64(sample.Return))
	}
	l.returns = slices.DeleteFunc(l.returns, math.IsNaN)
	variance := stat.PopVariance(l.returns, nil)
	if variance > 0 {
		first.ExplainedVariance = 1 - 2*first.ValueLoss*float64(len(batch))/(variance*float64(len(l.returns)))
	}
	return first, nil
}

// descend takes one step on the mean loss of a minibatch.
func (l *Learner) descend(minibatch []*rollout.Sample, s Settings) (mean Stats, err error) {
	var sums [optim.MaxShards]Stats
	scale := 1 / float32(len(minibatch))
	mean.GradNorm, err = l.Step(s.Settings, func(member, shard, shards int, grad *optim.Gradient) error {
		p := l.objective.passes[member]
		p.Prepare(l.Net)
		for rows := range slices.Chunk(optim.Piece(minibatch, shard, shards), nn.Rows) {
			sums[shard].add(p.differentiate(l.Net, rows, l.objective.loss, s.Value, scale), 1)
			p.Backward(grad.Net, l.Net)
			for i := 0; i < len(rows) && grad.Sparse(); i++ {
				grad.Use(&rows[i].Input)
			}
		}
		return nil
	})
	for _, sum := range sums {
		mean.add(sum, float64(scale))
	}
	if err == nil && math.IsNaN(0*(mean.Loss+mean.ValueLoss)) {
		err = nn.ErrNotFinite
	}
	return mean, err
}

// Measure returns the sums of a network's terms over some samples, and learns nothing.
func (o *Objective) Measure(net *nn.Net, samples []*rollout.Sample) Terms {
	sums := make([]Stats, (len(samples)+nn.Rows-1)/nn.Rows)
	o.team.Each(len(sums), func(member, i int) {
		sums[i] = o.passes[member].differentiate(net, optim.Piece(samples, i, len(sums)), o.loss, 0, 0)
	})
	var total Stats
	for _, sum := range sums {
		total.add(sum, 1)
	}
	return total.Terms
}

// differentiate runs the network, and overwrites its outputs with scale times the derivatives.
func (p *pass) differentiate(net *nn.Net, rows []*rollout.Sample, loss Loss, valueWeight, scale float32) (sum Stats) {
	p.inputs = p.inputs[:0]
	for _, s := range rows {
		p.inputs = append(p.inputs, s.Input)
	}
	p.Forward(net, p.inputs)
	for i, s := range rows {
		logits, value := p.Output(i)
		var miss float32
		if !math.IsNaN(float64(s.Return)) {
			miss = *value - s.Return
		}
		sum.add(Stats{Terms: loss(s, logits, *value, p.scratch), ValueLoss: float64(miss * miss / 2)}, 1)
		nn.Scale(logits, scale)
		*value = scale * valueWeight * miss
	}
	return sum
}
