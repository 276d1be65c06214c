package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/simd"
)

var shape = Shape{Inputs: 37, Hidden: []int{50, 20}, Actions: 9}

func TestTensorsDoNotOverlap(t *testing.T) {
	net, next := New(shape), float32(1)
	for _, tensor := range net.Tensors() {
		values := tensor.Get()
		for i := range values {
			values[i], next = next, next+1
		}
		tensor.Set(values)
	}
	const want = 38*50 + 51*20 + 21*10
	if set := slices.DeleteFunc(slices.Clone(net.Params), func(x float32) bool { return x == 0 }); len(set) != want || next != want+1 {
		t.Errorf("%d of %g parameters are set, want %d", len(set), next-1, want)
	}
}

func TestImpossibleShapes(t *testing.T) {
	for _, s := range []Shape{{0, []int{8}, 2}, {4, nil, 2}, {4, []int{0}, 2}, {4, []int{8}, -1}, {4, []int{MaxWidth, MaxWidth}, 2}, {math.MaxInt, []int{8}, 2}} {
		if s.Validate() == nil {
			t.Errorf("%+v is taken", s)
		}
	}
}

func TestOutputsDoNotDependOnTheBatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	net := Random(shape, rng)
	for _, k := range simd.Paths() {
		encoder, together, alone := NewEncoder(k, shape, 0), NewPass(k, shape), NewPass(k, shape)
		var inputs []Input
		for i := range Rows { // from empty to full, so that both forms of the first layer are used
			clear(encoder.Observation)
			encoder.Legal = slices.Compact(slices.Sorted(slices.Values([]int32{int32(i % shape.Actions), int32(rng.IntN(shape.Actions))})))
			for _, col := range rng.Perm(shape.Inputs)[:i*shape.Inputs/(Rows-1)] {
				encoder.Observation[col] = rng.Float32() - 0.5
			}
			inputs = append(inputs, encoder.Keep())
		}
		together.Forward(net, inputs)
		for i := range inputs {
			alone.Forward(net, inputs[i:i+1])
			logits, value := together.Output(i)
			if want, wantValue := alone.Output(0); !slices.Equal(logits, want) || *value != *wantValue {
				t.Errorf("%s: row %d gives %v in a batch and %v alone", k.Name(), i, logits, want)
			}
		}
	}
}

func TestSoftmax(t *testing.T) {
	for _, c := range []struct {
		logits      []float32
		temperature float64
		want        []float64
	}{
		{[]float32{7}, 1, []float64{1}},
		{[]float32{0, 0}, 1, []float64{0.5, 0.5}},
		{[]float32{0, 2}, 2, []float64{1 / (1 + math.E), math.E / (1 + math.E)}},
		{[]float32{math.MaxFloat32, -math.MaxFloat32}, 1e-3, []float64{1, 0}},
		{[]float32{1, 3, 3}, 0, []float64{0, 1, 0}},
	} {
		got, finite := Softmax(nil, c.logits, c.temperature)
		if !finite || !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }) {
			t.Errorf("%v at %g gives %v, %t", c.logits, c.temperature, got, finite)
		}
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if _, finite := Softmax(nil, []float32{0, float32(bad)}, 1); finite {
			t.Errorf("%g passes as finite", bad)
		}
	}
}

func TestSampleNeverPicksTheImpossible(t *testing.T) {
	short := []float64{0, 0.3, 0, 0.7 - 1e-9, 0} // as if rounding had lost a little
	for u, want := range map[float64]int{0: 1, 0.299: 1, 0.3: 3, math.Nextafter(1, 0): 3} {
		if got := Sample(short, u); got != want {
			t.Errorf("%g picks %d, want %d", u, got, want)
		}
	}
}
