// Package dmc learns by Deep Monte Carlo (Zha and others, 2021): it plays the action of the highest
// worth, now and then one at random, and moves the worth of each action taken toward the reward that followed.
//
// An action's worth is the position's value plus a unit times its logit. So the logits rank the actions
// as those of any policy do, and the value is there for search and hints.
package dmc

import (
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/fit"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Targets is DMC's part in a job.
type Targets struct {
	fit.Returns
	Epsilon float64 // the share of the moves that are made at random
}

// Chances appends those of epsilon-greedy play.
func (t Targets) Chances(dst []float64, logits []float32) ([]float64, bool) {
	from := len(dst)
	dst, finite := nn.Softmax(dst, logits, 0)
	for i := from; i < len(dst); i++ {
		dst[i] += t.Epsilon * (1/float64(len(logits)) - dst[i])
	}
	return dst, finite
}

// Loss is half the squared error in the worth of the action taken. The value has a loss of its own,
// so this one moves only the logit. Its derivative is divided by the unit, to weigh as much as that one.
// A small unit keeps the noise of the rewards from drowning the small differences between actions.
func Loss(unit float32) fit.Loss {
	return func(s *rollout.Sample, logits []float32, value float32, _ []float64) fit.Terms {
		miss := value + unit*logits[s.Choice] - s.Return
		clear(logits)
		logits[s.Choice] = miss
		return fit.Terms{Loss: float64(miss * miss / 2), Entropy: float64(-s.LogProbability)}
	}
}
