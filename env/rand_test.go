package env_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/trashgym/trashgym/env"
)

func TestRandIsSplitMix64(t *testing.T) {
	var r env.Rand
	r.Seed(0)
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if have := r.Uint64(); have != want {
			t.Errorf("%#x, want %#x", have, want)
		}
	}
}

// Recorded games replay only while these values hold.
func TestSequencesNeverChange(t *testing.T) {
	var r env.Rand
	r.Seed(42)
	bits, n, f, order := r.Uint64(), r.IntN(1000), r.Float64(), []int{0, 1, 2, 3, 4, 5, 6, 7}
	env.Shuffle(&r, order)
	if have, want := fmt.Sprint(bits, n, f, order), "10996452266160306281 160 0.16639780398145976 [4 3 2 7 5 1 6 0]"; have != want {
		t.Errorf("seed 42 gives %s, want %s", have, want)
	}
	if have, want := fmt.Sprint(env.Derive(42), env.Derive(0, 0), env.Derive(42, 3, 7)), "42 5197578548964807871 17582884968917355109"; have != want {
		t.Errorf("Derive gives %s, want %s", have, want)
	}
}

func TestRandIsUniform(t *testing.T) {
	const cells, draws = 24, 48_000
	var r, other env.Rand
	orders := map[[4]int]int{}
	for name, draw := range map[string]func(i uint64) int{
		"IntN":    func(uint64) int { return r.IntN(cells) },
		"Float64": func(uint64) int { return int(r.Float64() * cells) },
		"Derive":  func(i uint64) int { return int(env.Derive(1, i) % cells) },
		"neighbouring seeds": func(i uint64) int {
			r.Seed(2 * i)
			other.Seed(2*i + 1)
			return r.IntN(6)*4 + other.IntN(4)
		},
		"Shuffle": func(uint64) int {
			order := [4]int{0, 1, 2, 3}
			env.Shuffle(&r, order[:])
			if _, seen := orders[order]; !seen {
				orders[order] = len(orders)
			}
			return orders[order]
		},
	} {
		var counts [cells]float64
		r.Seed(1)
		for i := range uint64(draws) {
			counts[draw(i)]++
		}
		chi2 := 0.0
		for _, n := range counts {
			chi2 += (n - draws/cells) * (n - draws/cells) / (draws / cells)
		}
		if p := (distuv.ChiSquared{K: cells - 1}).Survival(chi2); p < 1e-4 {
			t.Errorf("%s is not uniform (p = %g): %v", name, p, counts)
		}
	}
}

func TestDerivedStreamsDiffer(t *testing.T) {
	seeds := map[uint64]bool{}
	const n = 20
	for i := range uint64(n * n * n) {
		a, b, c := i%n, i/n%n, i/n/n
		seeds[a], seeds[env.Derive(a, b)], seeds[env.Derive(a, b, c)] = true, true, true
	}
	if want := n + n*n + n*n*n; len(seeds) != want {
		t.Errorf("%d paths give %d seeds", want, len(seeds))
	}
}
