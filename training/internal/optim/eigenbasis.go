package optim

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// eigenbasis follows the eigenvectors of the recent sum of xᵀx.
type eigenbasis struct {
	statistics simd.Matrix
	vectors    simd.Matrix // a row for each, orthonormal, that of the largest eigenvalue first
	next       simd.Matrix
}

func newEigenbasis(n int) *eigenbasis {
	b := &eigenbasis{simd.NewMatrix(n, n), simd.NewMatrix(n, n), simd.NewMatrix(n, n)}
	for i := range n {
		b.vectors.Row(i)[i] = 1
	}
	return b
}

func (b *eigenbasis) tensors() []nn.Tensor {
	return []nn.Tensor{nn.Vector("statistics", b.statistics.Data), nn.Vector("vectors", b.vectors.Data)}
}

func (b *eigenbasis) gather(k *simd.Kernels, x simd.Matrix) {
	const memory = 0.97
	nn.Scale(b.statistics.Data, memory)
	k.WeightGradient(b.statistics, x, x)
}

// refresh does one power iteration, and makes the vectors orthonormal again by Gram and Schmidt's
// method. It returns the old place of each.
func (b *eigenbasis) refresh(k *simd.Kernels) (order []int) {
	// This much of each old vector is kept, so that one outside the range of the statistics stays well defined.
	const kept = 1e-5
	var blas gonum.Implementation
	n := b.vectors.Rows
	k.Product(b.next, b.vectors, b.statistics)
	values := make([]float32, n)
	for i := range n {
		values[i], order = blas.Sdot(n, b.next.Row(i), 1, b.vectors.Row(i), 1), append(order, i)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	for i := range n {
		blas.Sscal(n, 1/(values[order[0]]+1e-30), b.next.Row(i), 1)
		blas.Saxpy(n, kept, b.vectors.Row(i), 1, b.next.Row(i), 1)
	}
	for i, from := range order {
		v := b.vectors.Row(i)
		copy(v, b.next.Row(from))
		for j := range i {
			blas.Saxpy(n, -blas.Sdot(n, v, 1, b.vectors.Row(j), 1), b.vectors.Row(j), 1, v, 1)
		}
		nn.Scale(v, float32(1/math.Sqrt(float64(blas.Sdot(n, v, 1, v, 1))+1e-36)))
	}
	return order
}
