package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// check finds now what would stop a config's trials later.
func (p *plan) check(c training.Config) error {
	if err := c.Validate(); err != nil {
		return err
	}
	table, err := c.FirstTable()
	if err != nil {
		return err
	}
	for _, name := range c.Agents() {
		if _, err := p.entrant(name, table); err != nil {
			return err
		}
	}
	if c.Init != "" {
		_, err = p.agents.Refs()[c.Init].Weights(table.Spec())
	}
	return err
}

// checkEffects refuses a key that varies to no effect, since the sweep would rank identical runs, and
// warns of any other that is set to none. A sweep that has begun goes on.
func (p *plan) checkEffects() error {
	var all []training.Config
	for _, s := range p.settings {
		all = append(all, s.config)
	}
	if err := p.shared.CheckTyped(all...); err != nil {
		return err
	}
	idle := idleInAll(all)
	noInit := func(c training.Config) bool { return c.Init == "" }
	for _, key := range p.keys {
		reason := idle[key]
		switch {
		case key == "checkpoint_every" || key == "keep" || strings.HasPrefix(key, "eval."):
			reason = "the weights do not depend on it"
		case key == "net.hidden" && !slices.ContainsFunc(all, noInit):
			reason = "the network has the shape of the policy that init names"
		}
		if reason != "" && p.stored.Version == 0 {
			return input.Errorf("%s varies to no effect: %s", key, reason)
		}
	}
	for _, warning := range p.shared.Idle(p.base, p.inherited) {
		key, _, _ := strings.Cut(warning, " ")
		if idle[key] != "" {
			p.log.Warn(warning)
		}
	}
	if p.base.Seed != p.inherited.Seed {
		p.log.Warn("the config's seed has no effect: each trial has one of the list under seeds")
	}
	return nil
}

// idleInAll returns the keys that have no effect in any of the configs, each with the reason in the first.
func idleInAll(all []training.Config) map[string]string {
	idle := all[0].Idle()
	for _, c := range all[1:] {
		here := c.Idle()
		maps.DeleteFunc(idle, func(key, _ string) bool { return here[key] == "" })
	}
	return idle
}

// dropRepeats leaves out each setting that differs from an earlier one only in keys that have no
// effect in either, since it would be the same run. A sweep that began with such a setting keeps it.
func (p *plan) dropRepeats() {
	begunWith := p.stored.settings()
	seen := map[string]bool{}
	var kept []setting
	for _, s := range p.settings {
		effective := map[string]string{}
		idle := s.config.Idle()
		for i, key := range p.keys {
			if idle[key] == "" {
				effective[key] = s.values[i]
			}
		}
		run := fmt.Sprintf("%q", effective)
		if !seen[run] || begunWith[p.label(s.values)] {
			kept = append(kept, s)
		}
		seen[run] = true
	}
	if len(kept) < len(p.settings) {
		p.log.Info("settings that differ only in a key with no effect there are trained once",
			"settings", len(kept), "left_out", len(p.settings)-len(kept))
	}
	p.settings = kept
}
