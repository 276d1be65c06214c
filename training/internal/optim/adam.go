package optim

import (
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// adam is Kingma and Ba's optimiser.
type adam struct {
	Machine
	mean, square *nn.Net // of the gradient
	steps        Counter
}

func newAdam(m Machine, s nn.Shape) *adam {
	return &adam{Machine: m, mean: nn.New(s), square: nn.New(s)}
}

func (a *adam) tensors() []nn.Tensor {
	return slices.Concat(nn.Prefixed("mean.", a.mean.Tensors()), nn.Prefixed("square.", a.square.Tensors()), []nn.Tensor{a.steps.Tensor()})
}

func (a *adam) step(net *nn.Net, grad *Gradient, scale float64, s Settings) {
	a.steps.Set(a.steps.get() + 1)
	step := simd.NewAdamStep(a.steps.get(), s.LearningRate, s.Beta1, s.Beta2, scale)
	a.Team.Each(grad.blocks(), func(_, block int) {
		for from, to := range grad.runs(block) {
			a.Kernels.Adam(net.Params[from:to], a.mean.Params[from:to], a.square.Params[from:to], grad.Params[from:to], &step)
		}
	})
}

// Counter counts steps in two digits that a float32 holds exactly, so that it is saved as all else is.
type Counter [2]float32

const counterBase = 1 << 24

// Set sets the count.
func (c *Counter) Set(n int64) { *c = Counter{float32(n / counterBase), float32(n % counterBase)} }

func (c *Counter) get() int64 { return int64(c[0])*counterBase + int64(c[1]) }

// Tensor returns a window on the count.
func (c *Counter) Tensor() nn.Tensor { return nn.Vector("steps", c[:]) }
