package nn

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// Random returns a network with orthogonal weights, whose policy is close to uniform.
func Random(s Shape, rng *rand.Rand) *Net {
	n := New(s)
	for _, t := range n.Tensors() {
		if len(t.Dims) == 2 {
			t.Set(orthogonal(t.Dims[0], t.Dims[1], t.gain, rng))
		}
	}
	return n
}

// orthogonal returns a random matrix whose rows or columns, whichever are fewer, are at right
// angles and of length gain.
func orthogonal(rows, cols int, gain float64, rng *rand.Rand) []float32 {
	const mostForGramSchmidt = 256
	if min(rows, cols) <= mostForGramSchmidt {
		return gramSchmidt(rows, cols, gain, rng)
	}
	return randomRotations(rows, cols, gain, rng)
}

// gramSchmidt makes normal numbers orthogonal. Every result is equally likely, but the time grows
// with the cube of the width.
func gramSchmidt(rows, cols int, gain float64, rng *rand.Rand) []float32 {
	dot := func(a, b []float64) (sum float64) {
		for i, x := range a {
			sum += x * b[i]
		}
		return sum
	}
	m := make([]float32, rows*cols)
	var basis [][]float64
	for i := range min(rows, cols) {
		v := make([]float64, max(rows, cols))
		for j := range v {
			v[j] = rng.NormFloat64()
		}
		for _, b := range basis {
			along := dot(v, b)
			for j, x := range b {
				v[j] -= along * x
			}
		}
		length := math.Sqrt(dot(v, v))
		for j := range v {
			v[j] /= length
			if rows <= cols {
				m[i*cols+j] = float32(gain * v[j])
			} else {
				m[j*cols+i] = float32(gain * v[j])
			}
		}
		basis = append(basis, v)
	}
	return m
}

// randomRotations starts from vectors along the axes. In each round it pairs off the axes at random,
// and turns each pair by about 45 degrees. That keeps the vectors orthogonal and doubles the axes
// that each has reached, so a few rounds leave weights that are spread like normal numbers.
func randomRotations(rows, cols int, gain float64, rng *rand.Rand) []float32 {
	vectors, axes := min(rows, cols), max(rows, cols)
	m := make([]float32, axes*vectors)
	along := func(axis int) []float32 { return m[axis*vectors:][:vectors] }
	for v := range vectors {
		along(v)[v] = float32(math.Copysign(gain, rng.NormFloat64()))
	}
	for range 2 * bits.Len(uint(axes)) {
		for order := rng.Perm(axes); len(order) >= 2; order = order[2:] {
			angle := math.Pi/8 + rng.Float64()*math.Pi/4
			sin, cos := float32(math.Sin(angle)), float32(math.Cos(angle))
			a, b := along(order[0]), along(order[1])
			for v, x := range a {
				a[v], b[v] = cos*x-sin*b[v], sin*x+cos*b[v]
			}
		}
	}
	if rows >= cols {
		return m
	}
	transposed := make([]float32, len(m))
	for axis := range axes {
		for v, x := range along(axis) {
			transposed[v*axes+axis] = x
		}
	}
	return transposed
}
