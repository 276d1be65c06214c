package ppo

import (
	"fmt"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Loss holds the weights in the loss of one step, where r is the ratio of the action's probability
// now to its probability then, A the advantage, V the value and R the return:
//
//	  -min(r A, clip(r, 1-Clip, 1+Clip) A)
//	+ Value   (V - R)^2 / 2
//	- Entropy H(p)
//	- Barrier mean of log p(a) over the legal a
//	+ Magnet  KL(p || magnet)
type Loss struct{ Clip, Value, Entropy, Barrier, Magnet float32 }

// tally holds sums over steps.
type tally struct{ policy, value, entropy, kl, clipped, norm float64 }

func (t *tally) add(o tally) {
	*t = tally{t.policy + o.policy, t.value + o.value, t.entropy + o.entropy, t.kl + o.kl, t.clipped + o.clipped, t.norm + o.norm}
}

// backend differentiates the loss. It belongs to one goroutine.
type backend interface {
	// addGradient adds scale times the gradient of the steps' summed loss to grad.
	addGradient(grad, net *nn.Net, steps []sample, loss Loss, scale float32) (tally, error)
}

// Backends lists the names that [NewLearner] takes.
var Backends = []string{"simd", "gorgonia"}

func newBackend(name string, k *simd.Kernels, s nn.Shape) (backend, error) {
	switch name {
	case "simd", "":
		return newSIMDBackend(k, s), nil
	case "gorgonia":
		return newGraphBackend(s)
	}
	return nil, fmt.Errorf("there is no backend %q", name)
}
