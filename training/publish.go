package training

import (
	"maps"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/version"
)

// publish brings the weights that users get up to date with a batch of steps. The average's window
// follows the steps done, not those planned, so that it is never far behind wherever the run stops.
func (t *trainer) publish(steps int) {
	if window := t.config.PPO.Average * float64(t.Steps); window > float64(steps) {
		t.published.MoveToward(t.Net, float32(float64(steps)/window))
	} else {
		copy(t.published.Params, t.Net.Params)
	}
}

// model returns the policy that a state publishes.
func (t *trainer) model(s *state, planned int64) *policy.Model {
	spec := t.spec()
	m := policy.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion, Rules: env.Rules{}, Tables: []env.Rules{},
		Steps: s.Steps, Seed: t.config.Seed, Program: version.String(), Net: s.published,
	}
	if s.Steps < planned {
		m.PlannedSteps = planned
	}
	if typed := t.config.TableRules(); len(typed) == 1 && !typed[0].Drawn() {
		m.Rules = m.Rules.With(typed[0])
	}
	for _, table := range t.mix.Rules() {
		list := &m.Tables
		if table.Drawn() {
			list = &m.DrawnTables
		}
		if !slices.ContainsFunc(*list, func(seen env.Rules) bool { return maps.Equal(seen, table) }) {
			*list = append(*list, table)
		}
	}
	return m.Sharpened(float32(t.config.PPO.Temperature))
}
