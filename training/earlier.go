package training

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/trashgym/trashgym/agents/policy"
)

// trail holds the policies of the last two updates whose numbers were powers of 2. Wherever the run stops,
// one of them is from a quarter to a half of the way there.
type trail [2]*policy.Model

func (t *trainer) extendTrail() {
	if t.Updates&(t.Updates-1) == 0 && t.config.Eval.FinalGames > 0 {
		t.trail = trail{t.trail[1], t.model(t.state, t.Steps)}
	}
}

// startModel returns the policy that the run began with, as that played.
func (t *trainer) startModel(ctx context.Context) (*policy.Model, error) {
	if t.config.Init != "" {
		ref, err := t.agents.Open(t.config.Init)
		if err != nil {
			return nil, err
		}
		return ref.Weights(t.spec())
	}
	first, err := t.firstModel(ctx)
	if err != nil {
		return nil, err
	}
	return t.model(&state{published: first.Net, progress: progress{Facts: first.Facts}}, 0), nil
}

// halfwayModel returns the policy that had done nearest to half of the run's learning, or nil if none is near.
// Those in the folder come first, since a run that was resumed has them too.
func (t *trainer) halfwayModel(history []Metrics) (*policy.Model, error) {
	const farthest = 0.3
	done := learningDone(history)
	nearest, file := farthest, ""
	for _, m := range history {
		off := math.Abs(done[m.Steps] - 0.5)
		name := filepath.Join(PoliciesFolder, fmt.Sprintf(keptName, m.Steps))
		if off < nearest && t.folder.has(name) {
			nearest, file = off, name
		}
	}
	if file != "" {
		data, err := os.ReadFile(t.folder.path(file))
		if err != nil {
			return nil, err
		}
		return policy.DecodeModel(data)
	}
	var model *policy.Model
	for _, m := range t.trail {
		if m != nil && math.Abs(done[m.Steps]-0.5) < nearest {
			nearest, model = math.Abs(done[m.Steps]-0.5), m
		}
	}
	return model, nil
}

// learningDone returns, by the steps of each update, the share of the run's learning that was done by then.
// A step counts as much as its learning rate. Where that falls to 0, half is done after 29% of the steps.
func learningDone(history []Metrics) map[int64]float64 {
	const slowest = 1e-30 // so that the steps count alike at a rate of 0
	done := make(map[int64]float64, len(history))
	var sum float64
	var before int64
	for _, m := range history {
		sum += max(m.LearningRate, slowest) * float64(m.Steps-before)
		done[m.Steps], before = sum, m.Steps
	}
	for steps := range done {
		done[steps] /= sum
	}
	return done
}
