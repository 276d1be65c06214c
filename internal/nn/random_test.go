package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// wide has a tall, a square and a flat matrix of over 256 vectors, with odd numbers of axes.
var wide = Shape{Inputs: 260, Hidden: []int{301, 301, 257}, Actions: 9}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 0)) }

func TestRandomWeightsAreOrthogonal(t *testing.T) {
	for _, tensor := range append(Random(shape, seeded()).Tensors(), Random(wide, seeded()).Tensors()...) {
		if len(tensor.Dims) == 1 {
			continue
		}
		w, rows, cols := tensor.Get(), tensor.Dims[0], tensor.Dims[1]
		at := func(vector, i int) float64 {
			if rows <= cols {
				return float64(w[vector*cols+i])
			}
			return float64(w[i*cols+vector])
		}
		for a := range min(rows, cols) {
			for b := range a + 1 {
				dot, want := 0.0, 0.0
				for i := range max(rows, cols) {
					dot += at(a, i) * at(b, i)
				}
				if a == b {
					want = tensor.gain * tensor.gain
				}
				if math.Abs(dot-want) > 1e-5 {
					t.Fatalf("%s: vectors %d and %d have the product %g, want %g", tensor.Name, a, b, dot, want)
				}
			}
		}
	}
}

func TestWideWeightsAreSeededAndSpreadLikeNormalNumbers(t *testing.T) {
	net := Random(wide, seeded())
	if !slices.Equal(net.Params, Random(wide, seeded()).Params) || slices.Equal(net.Params, Random(wide, rand.New(rand.NewPCG(2, 0))).Params) {
		t.Error("the weights do not follow the seed")
	}
	for layer := range wide.Hidden {
		tensor := net.Tensors()[2*layer]
		w, deviation := tensor.Get(), tensor.gain/math.Sqrt(float64(slices.Max(tensor.Dims)))
		var mean, kurtosis float64
		for _, x := range w {
			z := float64(x) / deviation
			mean, kurtosis = mean+z/float64(len(w)), kurtosis+z*z*z*z/float64(len(w))
		}
		if math.Abs(mean) > 0.02 || math.Abs(kurtosis-3) > 0.15 {
			t.Errorf("%s has the mean %.3f and the kurtosis %.2f, want 0 and 3", tensor.Name, mean, kurtosis)
		}
	}
}

type countingSource struct {
	rand.Source
	draws int
}

func (s *countingSource) Uint64() uint64 {
	s.draws++
	return s.Source.Uint64()
}

// Gram-Schmidt shows by its draw for every weight.
func TestOnlyWideLayersAvoidTheCubicStart(t *testing.T) {
	if !slices.Equal(orthogonal(256, 300, 1, seeded()), gramSchmidt(256, 300, 1, seeded())) {
		t.Error("a seed gives a layer of 256 other weights than Gram-Schmidt's")
	}
	source := &countingSource{Source: rand.NewPCG(1, 0)}
	if w := orthogonal(512, 512, 1, rand.New(source)); source.draws > len(w)/10 {
		t.Errorf("%d draws for %d weights", source.draws, len(w))
	}
}

func BenchmarkRandom(b *testing.B) {
	for b.Loop() {
		Random(Shape{Inputs: 451, Hidden: []int{2048, 2048}, Actions: 64}, seeded())
	}
}
