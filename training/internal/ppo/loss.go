package ppo

import (
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/loss"
)

// Loss holds the weights in the loss of one step, where r is the ratio of the action's probability
// now to its probability then, A the advantage, V the value and R the return:
//
//	  -min(r A, clip(r, 1-Clip, 1+Clip) A)
//	+ Value   (V - R)^2 / 2
//	- Entropy H(p)
//	- Barrier mean of log p(a) over the legal a
//	+ Magnet  KL(p || magnet)
type Loss struct {
	Clip, Value, Entropy, Barrier, Magnet float32
	Done                                  float32 // the share of the run, for a user's formula
}

// lossSums holds sums over steps.
type lossSums struct{ policy, value, entropy, kl, clipped, norm float64 }

func (t *lossSums) add(o lossSums) {
	t.policy += o.policy
	t.value += o.value
	t.entropy += o.entropy
	t.kl += o.kl
	t.clipped += o.clipped
	t.norm += o.norm
}

// backend differentiates the loss. It belongs to one goroutine.
type backend interface {
	// addGradient adds scale times the gradient of the steps' summed loss to grad.
	addGradient(grad, net *nn.Net, steps []sample, w Loss, scale float32) (lossSums, error)
}

// Backends lists the names that [NewLearner] takes.
var Backends = []string{"simd", "gorgonia"}

func newBackend(name string, own loss.Formula, k *simd.Kernels, s nn.Shape) (backend, error) {
	whole := name == "gorgonia"
	if whole || own != nil {
		return newFormulaBackend(k, s, own, whole)
	}
	return newSIMDBackend(k, s), nil
}
