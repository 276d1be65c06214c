// Package modeltest makes policy files for tests, without training.
package modeltest

import (
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/model"
	"github.com/trashgym/trashgym/internal/nn"
)

// Random returns a small model for the game, whose weights and biases are all noise. Unlike
// a new network it is far from uniform, so a fault in running it shows in its probabilities.
func Random(g env.Game, seed uint64) *model.Model {
	spec, rng := g.Spec(), rand.New(rand.NewPCG(seed, 0))
	net := nn.New(nn.Shape{Inputs: spec.ObservationSize(), Hidden: []int{40, 24}, Actions: len(spec.Actions)})
	for _, t := range net.Tensors() {
		values := t.Get()
		for i := range values {
			values[i] = float32(0.2 * rng.NormFloat64())
		}
		t.Set(values)
	}
	return &model.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion,
		Rules: env.Rules{}, Tables: []env.Rules{spec.Rules}, Seed: seed, Program: "test", Net: net,
	}
}

// File returns the bytes of m's policy file.
func File(t testing.TB, m *model.Model) []byte {
	t.Helper()
	data, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}
