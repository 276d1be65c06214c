package training

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/ppo"
	"github.com/trashgym/trashgym/internal/version"
)

// state is all that a run carries from one update to the next. It has no random streams,
// because each update derives its own from the seed and its number.
type state struct {
	*ppo.State
	published *nn.Net
	progress
}

// progress is the part of the state that is saved as JSON.
type progress struct {
	Updates   int        `json:"updates"`
	Steps     int64      `json:"steps"`
	Games     int64      `json:"games"`
	Seconds   float64    `json:"seconds"`
	Snapshots []snapshot `json:"snapshots"`
	Replans   []replan   `json:"replans,omitempty"`
	// How many steps a game has given of late, with the learner in every seat or in one.
	SelfPlaySteps float64 `json:"self_play_steps"`
	OneSeatSteps  float64 `json:"one_seat_steps"`
}

// nets names the networks of the state, for saving and for loading.
func (s *state) nets() map[string]**nn.Net {
	nets := map[string]**nn.Net{"net.": &s.Net, "mean.": &s.Mean, "square.": &s.Square, "magnet.": &s.Magnet, "published.": &s.published}
	for i := range s.Snapshots {
		nets[fmt.Sprintf("snapshot.%d.", i)] = &s.Snapshots[i].net
	}
	return nets
}

func (t *trainer) resolvedTables() (tables []env.Rules) {
	for _, g := range t.tables.Games() {
		tables = append(tables, g.Spec().Rules)
	}
	return tables
}

// model returns the policy that a state publishes.
func (t *trainer) model(s *state, planned int64) *policy.Model {
	spec := t.spec()
	m := policy.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion, Rules: env.Rules{},
		Steps: s.Steps, Seed: t.config.Seed, Program: version.String(), Net: s.published,
	}
	if s.Steps < planned {
		m.PlannedSteps = planned
	}
	if typed := t.config.tables(); len(typed) == 1 {
		m.Rules = m.Rules.With(typed[0])
	}
	for _, table := range t.resolvedTables() {
		if !slices.ContainsFunc(m.Tables, func(seen env.Rules) bool { return maps.Equal(seen, table) }) {
			m.Tables = append(m.Tables, table)
		}
	}
	return m.Sharpened(float32(t.config.PPO.Temperature))
}

// save writes the metrics, the resume file and the policy, in that order: whenever the program
// dies, each is at least as new as the next.
func (t *trainer) save() error {
	for _, net := range t.nets() {
		if !(*net).Finite() {
			return ErrNotFinite
		}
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
