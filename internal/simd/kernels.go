package simd

// Kernels is one path. Its assembly is nil on the portable one.
type Kernels struct {
	name  string
	lanes int // floats in a vector; for NEON, in four

	product func(product) // of at most maxDepth terms
	// transposedDepth is the most terms if a is read down its columns, which takes a cache line for each.
	transposedDepth int

	bands []band // the widest first, down to one of width Pad

	dots       func(y *float32, width int, w *float32, stride int, index *int32, value *float32, n int)
	compress   func(index *int32, value, x *float32, vectors int) int
	transpose  func(dst *float32, dstStride int, src *float32, srcStride int)
	drain      func(dst, src *float32, vectors int)
	sumSquares func(x *float32, vectors int) float32
	adam       func(w, mean, square, grad *float32, vectors int, k *float32)
	exp        func(dst, src *float32, vectors int, k *float32)
	peak       func(n int)
}

// Name returns "avx512", "avx2", "neon" or "portable".
func (k *Kernels) Name() string { return k.name }

func (k *Kernels) portable() bool { return k.lanes == 0 }

// finish is what happens to a sum on its way to memory.
type finish = int

const (
	finishPlain finish = iota
	finishReLU         // negative sums become 0
	finishGate         // sums become 0 unless the gate beside them is positive
)

// band holds the sparse kernels for one number of columns.
type band struct {
	width int
	// gather sets c to f(start + the sum of value[i] w[index[i]]).
	gather func(c, start, gate, w *float32, stride int, index *int32, value *float32, n int, f finish)
	// scatter adds value[i] y to each w[index[i]].
	scatter func(y, w *float32, stride int, index *int32, value *float32, n int)
}

// zeros is where a sum starts that has no bias. No kernel is wider.
var zeros [128]float32

// Peak does nothing but n rounds of multiply-adds in registers, as a yardstick for the products,
// and returns the number of floating-point operations.
func (k *Kernels) Peak(n int) float64 {
	if k.portable() {
		return peakGo(n)
	}
	k.peak(n)
	return float64(n) * 12 * 2 * float64(k.lanes)
}
