// Package imitate learns to make the moves of a teacher: an agent, or whoever made those in a file.
package imitate

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/fit"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Targets is imitation's part in a job that has a teacher.
type Targets struct{ fit.Returns }

// Chances appends those of the copy, for the moves that it is not taught.
func (Targets) Chances(dst []float64, logits []float32) ([]float64, bool) {
	return nn.Softmax(dst, logits, 1)
}

// Loss is the cross-entropy: minus the log-probability of the teacher's move.
func Loss(s *rollout.Sample, logits []float32, _ float32, scratch []float64) (t fit.Terms) {
	p, finite := nn.Softmax(scratch, logits, 1)
	if !finite {
		return fit.Terms{Loss: math.NaN()}
	}
	best := slices.Index(logits, slices.Max(logits))
	if best == int(s.Choice) {
		t.Favourite = 1
	}
	logSum := float64(logits[best]) - math.Log(p[best])
	t.Loss = logSum - float64(logits[s.Choice])
	for j, z := range logits {
		t.Entropy += p[j] * (logSum - float64(z))
		logits[j] = float32(p[j])
	}
	logits[s.Choice]--
	return t
}
