package training

import (
	"fmt"
	"slices"
	"time"

	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/nn"
)

// state is all that a run carries from one update to the next. It has no random streams,
// because each update derives its own from the seed and its number.
type state struct {
	Net       *nn.Net // the latest weights, which play
	learner   learner
	published *nn.Net
	velocity  []float32 // of the learner's weights, if replicas are merged
	progress
}

// progress is the part of the state that is saved as JSON.
type progress struct {
	Updates      int        `json:"updates"`
	Steps        int64      `json:"steps"`
	Games        int64      `json:"games"`
	Seconds      float64    `json:"seconds"`
	EarlierSteps int64      `json:"earlier_steps,omitempty"` // of the policy that it began from
	Snapshots    []snapshot `json:"snapshots"`
	Replans      []replan   `json:"replans,omitempty"`
	// How many steps a game has given of late, with the learner in every seat or in one.
	SelfPlaySteps float64 `json:"self_play_steps"`
	OneSeatSteps  float64 `json:"one_seat_steps"`
	// Agreement is that of the published policy, in a run that imitates.
	Agreement Agreement `json:"agreement,omitzero"`
	// Facts is nil if the game has an encoder. It grows as the run meets new names.
	Facts *facts.Vocabulary `json:"facts,omitempty"`
}

// newState starts to learn from net.
func (t *trainer) newState(net *nn.Net) (*state, error) {
	l, err := newLearner(&t.config, t.machine, net)
	if err != nil {
		return nil, err
	}
	s := &state{Net: net, learner: l, published: net.Clone()}
	if t.config.replicas() > 1 {
		s.velocity = make([]float32, nn.Count(l.weights()...))
	}
	return s, nil
}

// tensors lists the rest of the state, for saving and for loading.
func (s *state) tensors() []nn.Tensor {
	all := slices.Concat(s.learner.weights(), s.learner.memory(), nn.Prefixed("published.", s.published.Tensors()))
	if s.velocity != nil {
		all = append(all, nn.Vector("velocity", s.velocity))
	}
	for i, past := range s.Snapshots {
		all = append(all, nn.Prefixed(fmt.Sprintf("snapshot.%d.", i), past.net.Tensors())...)
	}
	return all
}

// save writes the metrics, the resume file and the policy, in that order: whenever the program
// dies, each is at least as new as the next.
func (t *trainer) save() error {
	if slices.ContainsFunc(t.tensors(), func(x nn.Tensor) bool { return !nn.Finite(x.Get()) }) {
		return ErrNotFinite
	}
	resume, err := t.resumeFile()
	if err != nil {
		return err
	}
	published, err := t.model(t.state, t.config.Steps).Encode()
	if err != nil {
		return err
	}
	if err := t.folder.metrics.Sync(); err != nil {
		return err
	}
	if err := atomicfile.Write(t.folder.path(ResumeFile), resume); err != nil {
		return err
	}
	if err := atomicfile.Write(t.folder.path(PolicyFile), published); err != nil {
		return err
	}
	t.savedAt, t.savedSteps = time.Now(), t.Steps
	return nil
}
