package simd

import "math"

// vectors returns how many whole vectors the assembly takes of n numbers. Plain Go does the rest.
func (k *Kernels) vectors(n int) int {
	if k.portable() {
		return 0
	}
	return n / k.lanes
}

// Drain adds src to dst, and clears src.
func (k *Kernels) Drain(dst, src []float32) {
	require(len(dst) == len(src))
	vectors := k.vectors(len(dst))
	if vectors > 0 {
		k.drain(&dst[0], &src[0], vectors)
	}
	for i := vectors * k.lanes; i < len(dst); i++ {
		dst[i], src[i] = dst[i]+src[i], 0
	}
}

// SumSquares returns the sum of the squares of x.
func (k *Kernels) SumSquares(x []float32) (sum float32) {
	vectors := k.vectors(len(x))
	if vectors > 0 {
		sum = k.sumSquares(&x[0], vectors)
	}
	for _, v := range x[vectors*k.lanes:] {
		sum += v * v
	}
	return sum
}

// adamConstants is in the order in which the assembly loads it.
type adamConstants struct{ scale, beta1, rest1, beta2, rest2, rate, epsilon, flush float32 }

// AdamStep holds what one step of Adam applies to all weights.
type AdamStep struct{ k adamConstants }

// NewAdamStep prepares the step'th step, counted from 1, for gradients that are to be multiplied by scale.
func NewAdamStep(step int64, rate, beta1, beta2, scale float64) AdamStep {
	const epsilon = 1e-8
	unbias1, unbias2 := 1-math.Pow(beta1, float64(step)), math.Sqrt(1-math.Pow(beta2, float64(step)))
	return AdamStep{adamConstants{
		scale: float32(scale),
		beta1: float32(beta1), rest1: float32(1 - beta1), beta2: float32(beta2), rest2: float32(1 - beta2),
		rate: float32(rate * unbias2 / unbias1), epsilon: float32(epsilon * unbias2),
		// Adding and subtracting this keeps the moments of unused weights from decaying into
		// denormal numbers, which are very slow.
		flush: 0x1p-70,
	}}
}

// Adam updates w and its two moments, and clears grad.
func (k *Kernels) Adam(w, mean, square, grad []float32, step *AdamStep) {
	require(len(mean) == len(w) && len(square) == len(w) && len(grad) == len(w))
	c, vectors := &step.k, k.vectors(len(w))
	if vectors > 0 {
		k.adam(&w[0], &mean[0], &square[0], &grad[0], vectors, &c.scale)
	}
	for i := vectors * k.lanes; i < len(w); i++ {
		g := c.scale * grad[i]
		m := float32(c.beta1*mean[i]+c.flush+c.rest1*g) - c.flush
		v := float32(c.beta2*square[i]+c.flush+c.rest2*g*g) - c.flush
		w[i] -= c.rate * m / (float32(math.Sqrt(float64(v))) + c.epsilon)
		mean[i], square[i], grad[i] = m, v, 0
	}
}

// expFloor keeps results, and gradients made of them, clear of denormal numbers.
const expFloor = -50

// expTable is the floor, log2(e), the number that rounds by addition, ln 2 in two parts, and
// the Taylor terms of e^r from the sixth down.
var expTable = [...]float32{expFloor, math.Log2E, 0x1.8p23, 0x1.63p-1, math.Ln2 - 0x1.63p-1, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}

// Exp sets dst to e to the power of src, which is at most 0. Below e^-50 it gives e^-50.
func (k *Kernels) Exp(dst, src []float32) {
	require(len(dst) == len(src))
	vectors := k.vectors(len(dst))
	if vectors > 0 {
		k.exp(&dst[0], &src[0], vectors, &expTable[0])
	}
	for i := vectors * k.lanes; i < len(dst); i++ {
		dst[i] = float32(math.Exp(float64(max(src[i], expFloor))))
	}
}
