// Package kernel holds what the generators of all processors agree on with package simd, whose
// types tile, band and Kernels have the contracts. Strides are in bytes.
package kernel

import "math/bits"

const entries = "w *float32, stride int, index *int32, value *float32, n int"

// The signatures of the kernels.
const (
	Tile       = "func(c, start, gate *float32, cStride, startStride int, a *float32, aStride, aStep int, b *float32, bStride, k int, f int)"
	Pack       = "func(dst, src *float32, stride, n int)"
	Transpose  = "func(dst *float32, dstStride int, src *float32, srcStride int)"
	Peak       = "func(n int)"
	Gather     = "func(c, start, gate, " + entries + ", f int)"
	Scatter    = "func(y, " + entries + ")"
	Dots       = "func(y *float32, width int, " + entries + ")"
	Compress   = "func(index *int32, value, x *float32, vectors int) int"
	Drain      = "func(dst, src *float32, vectors int)"
	SumSquares = "func(x *float32, vectors int) float32"
	Adam       = "func(w, mean, square, grad *float32, vectors int, k *float32)"
	Exp        = "func(dst, src *float32, vectors int, k *float32)"
)

// The values of simd's finish type.
const (
	FinishReLU = 1
	FinishGate = 2
)

// TileHeights are the rows that the tiles of one width cover.
var TileHeights = []int{6, 4, 2, 1}

// Lanes returns the numbers of the bits of a set, lowest first.
func Lanes(set int) (lanes []int) {
	for rest := uint(set); rest != 0; rest &= rest - 1 {
		lanes = append(lanes, bits.TrailingZeros(rest))
	}
	return lanes
}
