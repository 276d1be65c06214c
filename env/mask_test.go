package env_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestMaskAgreesWithAList(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for size := range env.MaxActions + 1 {
		var actions []env.Action
		for _, a := range rng.Perm(env.MaxActions)[:size] {
			actions = append(actions, env.Action(a))
		}
		m, bools := env.MaskOf(actions...), slices.Repeat([]bool{true}, env.MaxActions)
		m.Bools(bools)
		slices.Sort(actions)
		if all := slices.Collect(m.All()); !slices.Equal(all, actions) || m.Count() != size || m != env.MaskOf(append(all, all...)...) {
			t.Fatalf("the mask of %v holds %d: %v", actions, m.Count(), all)
		}
		for n, a := range actions {
			if m.Nth(n) != a {
				t.Fatalf("Nth(%d) of %v is %d", n, actions, m.Nth(n))
			}
		}
		for a := env.Action(-300); a < 600; a++ {
			_, want := slices.BinarySearch(actions, a)
			if m.Has(a) != want || a >= 0 && a < env.MaxActions && bools[a] != want {
				t.Fatalf("the mask of %v is wrong about %d", actions, a)
			}
		}
	}
}

func TestMaskOfBits(t *testing.T) {
	if m := env.MaskOfBits(1|1<<63, 1|1<<63); m != env.MaskOf(0, 63, 64, 127) {
		t.Error(slices.Collect(m.All()))
	}
}

func TestMaskAllStopsEarly(t *testing.T) {
	var seen []env.Action
	env.MaskOf(3, 4, 70).All()(func(a env.Action) bool { seen = append(seen, a); return false })
	if !slices.Equal(seen, []env.Action{3}) {
		t.Error(seen)
	}
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

func TestMaskNthPanicsOutOfRange(t *testing.T) {
	for _, n := range []int{-1, 2} {
		if !panics(func() { env.MaskOf(1, 255).Nth(n) }) {
			t.Errorf("Nth(%d) of two actions gave one", n)
		}
	}
}
