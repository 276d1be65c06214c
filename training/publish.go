package training

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/version"
)

// keep adds the published policy to those along the run. Each is finished as far as it goes, so it plays without a warning.
func (t *trainer) keep() error {
	file, err := t.model(t.state, t.Steps).Encode()
	if err != nil {
		return err
	}
	dir := t.folder.path(PoliciesFolder)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, fmt.Sprintf(keptName, t.Steps)), file)
}

const keptName = "%010d.safetensors"

// dropUnsaved removes the policies that were kept after the last save. The run goes another way if its plan has changed.
func (t *trainer) dropUnsaved() (err error) {
	dir := t.folder.path(PoliciesFolder)
	entries, _ := os.ReadDir(dir) // there may be none
	for _, e := range entries {
		steps, _ := strconv.ParseInt(strings.TrimSuffix(e.Name(), filepath.Ext(keptName)), 10, 64)
		if steps > t.Steps && e.Name() == fmt.Sprintf(keptName, steps) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, e.Name())))
		}
	}
	return err
}

// model returns the policy that a state publishes.
func (t *trainer) model(s *state, planned int64) *policy.Model {
	spec := t.spec()
	m := policy.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion, Names: spec.Names(),
		Rules: env.Rules{}, Tables: []env.Rules{},
		Steps: s.Steps, EarlierSteps: s.EarlierSteps, Seed: t.config.Seed, Program: version.String(), Net: s.published,
	}
	if s.Facts != nil {
		m.Facts, m.Net = s.Facts, trimmed(s.published, s.Facts)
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
	return m.Sharpened(float32(t.config.fitConfig().Temperature))
}
