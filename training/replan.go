package training

import (
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/internal/atomicfile"
)

// replan is a change to the steps of a run, which bends its schedules from there on.
type replan struct {
	At   int64 `json:"at"`
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// history returns a comment for the run's config, if that alone does not give the run.
func (p *progress) history() (comment string) {
	for _, r := range p.Replans {
		verb := "extended"
		if r.To < r.From {
			verb = "shortened"
		}
		comment += fmt.Sprintf("# At step %d this run was %s from %d steps to %d.\n", r.At, verb, r.From, r.To)
	}
	if comment != "" {
		comment += "# So this file gives the same weights again only from its place in this folder.\n"
	}
	return comment
}

// replan notes a change to the run's steps. If the run was finished, it keeps that policy.
func (t *trainer) replan(s *state, planned int64) error {
	if planned == 0 || planned == t.config.Steps || s.Steps == 0 {
		return nil
	}
	if i := slices.IndexFunc(s.Replans, func(r replan) bool { return r.At > s.Steps }); i >= 0 { // a repeat goes its own way
		planned, s.Replans = s.Replans[i].From, s.Replans[:i]
	}
	s.Replans = append(s.Replans, replan{s.Steps, planned, t.config.Steps})
	if s.Steps < planned {
		return nil
	}
	finished, err := t.model(s, planned).Encode()
	if err != nil {
		return err
	}
	path := t.folder.path(fmt.Sprintf("policy-%d.safetensors", planned))
	t.log.Info("keeping the finished policy", "file", path)
	return atomicfile.Write(path, finished)
}

// followPlanOf gives a new run the changes of plan of the one that it repeats, unless its settings differ.
func (t *trainer) followPlanOf(run *Saved) {
	if t.budget.Time == 0 && t.state != nil && t.config.Steps == run.Config.Steps && t.sameSettings(run.Config) == nil {
		t.Replans = run.header.Replans
	}
}

// plannedSteps returns the steps that the schedules follow at some step. They are the config's, but in a repeat.
func (t *trainer) plannedSteps(at int64) int64 {
	for _, r := range t.Replans {
		if r.At > at {
			return r.From
		}
	}
	return t.config.Steps
}
