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
type Targets struct {
	fit.Returns
	// OwnMoves is the share of the moves that the learner makes, so that it is also taught what to do
	// after its own mistakes (Ross and others, 2011).
	OwnMoves float64
}

// Chances appends those of the move that is played.
func (t Targets) Chances(dst []float64, logits []float32, taught int) ([]float64, bool) {
	from := len(dst)
	dst, finite := nn.Softmax(dst, logits, 1)
	if taught != rollout.NotTaught {
		for i := from; i < len(dst); i++ {
			dst[i] *= t.OwnMoves
		}
		dst[from+taught] += 1 - t.OwnMoves
	}
	return dst, finite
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
