package gametest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// Inputs is an observation by segment, as a plain encoder writes it. Zeros fill up a short segment.
type Inputs map[string][]float32

// Add appends numbers to a segment.
func (x Inputs) Add(segment string, numbers ...float32) { x[segment] = append(x[segment], numbers...) }

// Flags appends 1 for each that is true and 0 for each that is not.
func (x Inputs) Flags(segment string, flags ...bool) {
	for _, on := range flags {
		x.Add(segment, map[bool]float32{true: 1}[on])
	}
}

// OneHot appends an input for each number from low to high, which is 1 for n.
func (x Inputs) OneHot(segment string, n, low, high int) {
	for i := low; i <= high; i++ {
		x.Flags(segment, i == n)
	}
}

// Twin compares a game's tuned encoder with a plain one, on the views of random games.
func Twin[V env.View](t *testing.T, g env.Game, games int, plain func(V) Inputs) {
	t.Helper()
	spec, table, view, rng := g.Spec(), g.NewState(), g.NewView(), rand.New(rand.NewPCG(1, 2))
	compare := func(seat int) {
		table.Look(view, seat)
		have, inputs := make([]float32, spec.ObservationSize()), plain(view.(V))
		view.Encode(have)
		for _, s := range spec.Segments {
			want := slices.Concat(inputs[s.Name], make([]float32, max(s.Size-len(inputs[s.Name]), 0)))
			if !slices.EqualFunc(have[:s.Size], want, func(a, b float32) bool { return max(a-b, b-a) < 1e-5 }) {
				t.Fatalf("%s: segment %s is\n%v, want\n%v, for\n%s", spec.Rules, s.Name, have[:s.Size], want, view)
			}
			have = have[s.Size:]
		}
	}
	for seed := range uint64(games) {
		for table.Reset(seed); table.Status() == env.Running; {
			compare(rng.IntN(spec.Players))
			compare(table.Seat())
			if err := table.Step(view.Legal().Nth(rng.IntN(view.Legal().Count()))); err != nil {
				t.Fatal(err)
			}
		}
		compare(rng.IntN(spec.Players))
	}
}
