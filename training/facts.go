package training

import (
	"cmp"
	"context"

	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/imitate"
)

// survey returns the vocabulary that a run starts with, or nil if the game has an encoder.
// It builds on that of the policy which the run starts from, unless that is nil.
func (t *trainer) survey(ctx context.Context, earlier *facts.Vocabulary) (*facts.Vocabulary, error) {
	if !t.spec().SendsJSON() {
		return nil, nil
	}
	if t.surveyed != nil {
		return t.surveyed, nil
	}
	t.onProgress(Progress{Phase: "finding the game's facts"})
	decisions, err := t.sample(ctx)
	if err != nil {
		return nil, err
	}
	vocabulary, warnings, err := facts.Survey(decisions, earlier)
	for _, warning := range warnings {
		t.log.Warn(warning)
	}
	t.surveyed = vocabulary
	return vocabulary, err
}

// sample returns decisions like those that the run will learn from.
func (t *trainer) sample(ctx context.Context) ([]facts.Decision, error) {
	if t.config.imitatesFiles() {
		return imitate.Sample(ctx, t.config.DecisionFiles(), t.mix.Games()[0])
	}
	return facts.Sample(ctx, t.mix.Games(), facts.SurveyGames)
}

// checkFacts refuses the settings that only a game with an encoder can have.
func (t *trainer) checkFacts(o Options) error {
	switch {
	case !t.spec().SendsJSON():
		return nil
	case o.Remote != nil:
		return input.Errorf("%s has no encoder, and workers cannot pass on the names that they meet: "+
			"train it here", t.config.Game)
	case t.config.Backend == "gorgonia":
		return input.Errorf("backend: gorgonia has a column for each action, and %s lists its moves: "+
			"use simd", t.config.Game)
	}
	return nil
}

// withRoom returns a shape that has rows for a vocabulary: s, or a larger one with some to spare.
func withRoom(s nn.Shape, v *facts.Vocabulary) nn.Shape {
	if v == nil {
		return s
	}
	room := func(have, need int) int {
		if have >= max(need, 1) {
			return have
		}
		return min(need+need/4+32, facts.MaxRows)
	}
	s.Inputs, s.Actions = room(s.Inputs, v.View.Rows), room(s.Actions, v.Moves.Rows)
	return s
}

// trimmed returns a network with as many rows as a vocabulary uses.
func trimmed(net *nn.Net, v *facts.Vocabulary) *nn.Net {
	return net.Resized(max(v.View.Rows, 1), max(v.Moves.Rows, 1))
}

// learnNames gives rows to the names that a round has met. A name must be in two of its jobs, which an ID
// of one game never is. The new rows have no weights, so the policy plays as before until it has learned them.
func (t *trainer) learnNames(outcomes []outcome) error {
	if t.Facts == nil {
		return nil
	}
	var news []facts.News
	for _, o := range outcomes {
		for _, job := range o.Played {
			news = append(news, job.News)
		}
	}
	grown, warning := t.Facts.Grown(news, 2)
	for _, n := range news {
		warning = cmp.Or(warning, n.ResizedText())
	}
	shape := withRoom(t.Net.Shape, grown)
	if err := t.config.checkSize(shape); err != nil {
		warning = "new names are passed over, since with them " + err.Error()
		grown, shape = t.Facts, t.Net.Shape
	}
	if warning != "" && !t.warnedOfNames {
		t.warnedOfNames = true
		t.log.Warn(warning)
	}
	if !shape.Equal(t.Net.Shape) {
		if err := t.enlarge(shape); err != nil {
			return err
		}
	}
	t.Facts = grown
	return nil
}

// enlarge moves every network of the run to a larger shape. The optimiser starts afresh, as it does only
// a few times in a run.
func (t *trainer) enlarge(shape nn.Shape) error {
	old := t.state
	s, err := t.newState(nn.New(shape))
	if err != nil {
		return err
	}
	nn.CopyResized(s.learner.weights(), old.learner.weights(), old.Net.Inputs)
	s.published = old.published.Resized(shape.Inputs, shape.Actions)
	s.progress = old.progress
	for i, past := range s.Snapshots {
		s.Snapshots[i].net = past.net.Resized(shape.Inputs, shape.Actions)
	}
	t.state = s
	replaced := t.replicas
	if t.replicas, err = t.newReplicas(); err != nil {
		t.replicas = replaced
		return err
	}
	return replaced.Close()
}
