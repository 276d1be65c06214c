package packed

import "testing"

func TestEachCountKeepsItsPlace(t *testing.T) {
	all, gone := [8]uint8{255, 1, 2, 130, 4, 5, 6, 200}, [8]int8{127, 1, 0, 3, 0, 2, 6, 1}
	left := Of(&all) - Of(&gone)
	var inputs [8]float32
	Whole.Spread(&inputs, left, 0.5)
	for i, input := range inputs {
		if want := int(all[i]) - int(gone[i]); left.At(i) != want || input != float32(want)/2 {
			t.Errorf("count %d is %d and its input %g, want %d and half that", i, left.At(i), input, want)
		}
	}
}
