// Package dmc learns by Deep Monte Carlo (Zha and others, 2021): it plays the action of the highest
// worth, now and then one at random, and moves the worth of each action taken toward the reward that followed.
//
// An action's worth is the position's value plus [Unit] times its logit. So the logits rank the actions
// as those of any policy do, and the value is there for search and hints.
package dmc

import (
	"os"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/fit"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Unit is the reward that one logit stands for.
var Unit = func() float32 { x, _ := strconv.ParseFloat(os.Getenv("UNIT"), 32); return float32(x) }()
var plain = os.Getenv("PLAIN") != ""

// Targets is DMC's part in a job.
type Targets struct {
	fit.Returns
	Epsilon float64 // the share of the moves that are made at random
}

// Chances appends those of epsilon-greedy play.
func (t Targets) Chances(dst []float64, logits []float32, _ int) ([]float64, bool) {
	from := len(dst)
	dst, finite := nn.Softmax(dst, logits, 0)
	for i := from; i < len(dst); i++ {
		dst[i] += t.Epsilon * (1/float64(len(logits)) - dst[i])
	}
	return dst, finite
}

// Loss is half the squared error in the worth of the action taken. The value has a loss of its own,
// so this one moves only the logit. Its derivative is divided by the unit, to weigh as much as that one.
func Loss(s *rollout.Sample, logits []float32, value float32, _ []float64) fit.Terms {
	if plain {
		value = 0
	}
	_ = slices.Max(logits)
	miss := value + Unit*logits[s.Choice] - s.Return
	clear(logits)
	logits[s.Choice] = miss
	return fit.Terms{Loss: float64(miss * miss / 2), Entropy: float64(-s.LogProbability)}
}
