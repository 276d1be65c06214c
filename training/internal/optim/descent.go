// Package optim moves a network down the gradient of a loss, which it knows nothing of.
package optim

import (
	"errors"
	"math"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
)

// Sums of floats depend on their order. So that the weights do not depend on the number of
// threads, work is cut by sizes that do not either, and the pieces are added in order.
const (
	shardSamples = 256 // a minibatch is cut into shards of about this many samples
	MaxShards    = 16  // each has a gradient of its own
)

// Settings are those of one update.
type Settings struct {
	Epochs                                  int
	Seed                                    uint64 // orders the samples
	Minibatch                               int    // its usual size
	LearningRate, Beta1, Beta2, MaxGradNorm float64
}

// Machine is what does the arithmetic.
type Machine struct {
	Kernels *simd.Kernels
	Team    *parallel.Team
}

// Descent trains one network.
type Descent struct {
	Net *nn.Net

	Machine
	optimizer optimizer
	centering centering
	grads     []*Gradient // by shard
	squares   []float64   // by block
}

// optimizer turns gradients into steps.
type optimizer interface {
	// step moves net by scale times grad, which it clears.
	step(net *nn.Net, grad *Gradient, scale float64, s Settings)
	tensors() []nn.Tensor
}

// New starts from net, which it changes in place, with the optimiser "soap", or else with Adam.
func New(m Machine, name string, net *nn.Net) *Descent {
	d := &Descent{Net: net, Machine: m, grads: []*Gradient{newGradient(net.Shape)}}
	d.squares = make([]float64, d.grads[0].blocks())
	if name == "soap" {
		d.optimizer = newSOAP(m, net.Shape)
	} else {
		d.optimizer = newAdam(m, net.Shape)
	}
	return d
}

// Weights lists the network's tensors.
func (d *Descent) Weights() []nn.Tensor { return nn.Prefixed("net.", d.Net.Tensors()) }

// Memory lists all else that carries over from one step to the next.
func (d *Descent) Memory() []nn.Tensor { return d.optimizer.tensors() }

// AddGradient adds the gradient of the loss on one shard of a minibatch to grad. Calls at the same
// time have different members of the team.
type AddGradient func(member, shard, shards int, grad *Gradient) error

// Step takes one step down the sum of the shards' gradients, and returns the length of that sum.
func (d *Descent) Step(s Settings, add AddGradient) (norm float64, _ error) {
	shards := min(max(2, s.Minibatch/(2*shardSamples)*2), MaxShards)
	for len(d.grads) < shards {
		d.grads = append(d.grads, newGradient(d.Net.Shape))
	}
	var errs [MaxShards]error
	d.Team.Each(shards, func(member, i int) { errs[i] = add(member, i, shards, d.grads[i]) })
	if err := errors.Join(errs[:]...); err != nil {
		return 0, err
	}
	if norm = d.sum(shards); math.IsNaN(norm * 0) {
		return 0, nn.ErrNotFinite
	}
	scale := 1.0
	if s.MaxGradNorm > 0 && norm > s.MaxGradNorm {
		scale = s.MaxGradNorm / norm
	}
	d.centering.around(d.Kernels, d.Net, d.grads[0].Net, func() { d.optimizer.step(d.Net, d.grads[0], scale, s) })
	for _, grad := range d.grads {
		clear(grad.used)
	}
	return norm, nil
}

// sum drains the shards' gradients into the first, and returns its length.
func (d *Descent) sum(shards int) (norm float64) {
	total, rest := d.grads[0], d.grads[1:shards]
	for _, grad := range rest {
		for row, used := range grad.used {
			total.used[row] = total.used[row] || used
		}
	}
	d.Team.Each(len(d.squares), func(_, block int) {
		for _, grad := range rest {
			for from, to := range grad.runs(block) {
				d.Kernels.Drain(total.Params[from:to], grad.Params[from:to])
			}
		}
		d.squares[block] = 0
		for from, to := range total.runs(block) {
			d.squares[block] += float64(d.Kernels.SumSquares(total.Params[from:to]))
		}
	})
	for _, square := range d.squares {
		norm += square
	}
	return math.Sqrt(norm)
}

// Piece returns the i'th of n nearly equal pieces.
func Piece[T any](all []T, i, n int) []T { return all[i*len(all)/n : (i+1)*len(all)/n] }
