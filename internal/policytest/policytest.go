// Package policytest gives tests a real policy file without training one.
package policytest

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/model"
	"github.com/trashgym/trashgym/internal/nn"
)

// Write saves a small random network at path, as if it had been trained on the game under these
// rules, and returns path. It makes any folders that are missing.
func Write(t testing.TB, path, game string, rules env.Rules) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	g, err := env.New(game, rules)
	must(err)
	spec := g.Spec()
	shape := nn.Shape{Inputs: spec.ObservationSize(), Hidden: []int{32}, Actions: len(spec.Actions)}
	m := model.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion,
		Rules: rules, Tables: []env.Rules{spec.Rules}, Net: nn.Random(shape, rand.New(rand.NewPCG(1, 1))),
	}
	data, err := m.Encode()
	must(err)
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	must(os.WriteFile(path, data, 0o644))
	return path
}
