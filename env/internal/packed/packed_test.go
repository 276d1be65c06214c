package packed

import "testing"

func TestEachCountKeepsItsPlace(t *testing.T) {
	all, gone := [8]int8{127, 1, 2, 100, 4, 5, 6, 120}, [8]int8{27, 1, 0, 3, 0, 2, 6, 1}
	left := Of(&all) - Of(&gone)
	var inputs [8]float32
	left.Spread(&inputs, 0.5)
	for i, input := range inputs {
		if want := int(all[i]) - int(gone[i]); left.At(i) != want || input != float32(want)/2 {
			t.Errorf("count %d is %d and its input %g, want %d and half that", i, left.At(i), input, want)
		}
	}
}

func TestATableGivesEverySmallCountItsInputInEveryPlace(t *testing.T) {
	table := NewLookup(func(n int) float32 { return float32(n*n + 1) })
	for first := range small {
		var counts [8]int8
		for i := range counts {
			counts[i] = int8((first + 7*i) % small)
		}
		var inputs [8]float32
		table.Spread(&inputs, Of(&counts))
		for i, n := range counts {
			if want := float32(n)*float32(n) + 1; inputs[i] != want {
				t.Errorf("input %d of %v is %g, want %g", i, counts, inputs[i], want)
			}
		}
	}
}
