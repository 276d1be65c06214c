// Package modeltest makes policy files for tests, without training.
package modeltest

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/nn"
)

// Random returns a small model for the game, whose weights and biases are all noise. Unlike
// a new network it is far from uniform, so a fault in running it shows in its probabilities.
func Random(g env.Game, seed uint64) *policy.Model {
	spec := g.Spec()
	return random(spec, spec.ObservationSize(), len(spec.Actions), seed)
}

// WithFacts is [Random] for a game that sends JSON.
func WithFacts(g env.Game, v *facts.Vocabulary, seed uint64) *policy.Model {
	m := random(g.Spec(), v.View.Rows, v.Moves.Rows, seed)
	m.Facts = v
	return m
}

// Survey returns the vocabulary of a few random games.
func Survey(t testing.TB, g env.Game) *facts.Vocabulary {
	t.Helper()
	decisions, err := facts.Sample(t.Context(), []env.Game{g}, 32)
	if err != nil {
		t.Fatal(err)
	}
	v, _, err := facts.Survey(decisions, nil)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func random(spec env.Spec, inputs, actions int, seed uint64) *policy.Model {
	rng := rand.New(rand.NewPCG(seed, 0))
	net := nn.New(nn.Shape{Inputs: inputs, Hidden: []int{40, 24}, Actions: actions})
	for _, t := range net.Tensors() {
		values := t.Get()
		for i := range values {
			values[i] = float32(0.2 * rng.NormFloat64())
		}
		t.Set(values)
	}
	return &policy.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion,
		Rules: env.Rules{}, Tables: []env.Rules{spec.Rules}, Seed: seed, Program: "test", Net: net,
	}
}

// File returns the bytes of m's policy file.
func File(t testing.TB, m *policy.Model) []byte {
	t.Helper()
	data, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Write saves a random policy at path, as if it had been trained on the game under these rules,
// and returns path. It makes any folders that are missing.
func Write(t testing.TB, path, game string, rules env.Rules) string {
	t.Helper()
	g, err := env.New(game, rules)
	if err != nil {
		t.Fatal(err)
	}
	m := Random(g, 1)
	m.Rules = rules
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, File(t, m), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}
