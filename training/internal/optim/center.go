package optim

import (
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// centering makes the first layer learn as if each input had its mean taken off (Schraudolph, 1998). Otherwise
// inputs that are nearly always set all push a unit the same way, and large steps soon switch it off for good.
// The network still reads the inputs as they are, since its biases make up for the difference.
type centering struct {
	lessMeans     simd.Sparse // the inputs' means, negated; empty if there is no centring
	sums          []float32   // by input
	before, after []float32   // what lessMeans adds to each unit
}

// Center has the steps from now on take the mean of n inputs for 0.
func (d *Descent) Center(n int, input func(i int) simd.Sparse) {
	c, first := &d.centering, d.Net.Trunk[0].W
	if c.sums == nil {
		c.sums = make([]float32, first.Rows)
		c.before, c.after = make([]float32, first.Cols), make([]float32, first.Cols)
	}
	clear(c.sums)
	for i := range n {
		x := input(i)
		for j, row := range x.Index {
			c.sums[row] += x.Value[j]
		}
	}
	less := simd.Sparse{Index: c.lessMeans.Index[:0], Value: c.lessMeans.Value[:0]}
	for row, sum := range c.sums {
		if sum != 0 {
			less.Index, less.Value = append(less.Index, int32(row)), append(less.Value, -sum/float32(n))
		}
	}
	c.lessMeans = less
}

// around takes a step, which moves net by grad.
func (c *centering) around(k *simd.Kernels, net, grad *nn.Net, step func()) {
	if len(c.lessMeans.Index) == 0 {
		step()
		return
	}
	first := net.Trunk[0]
	k.AddOuter(grad.Trunk[0].W, c.lessMeans, grad.Trunk[0].B)
	k.SparseProduct(c.before, c.lessMeans, first.W)
	step()
	k.SparseProduct(c.after, c.lessMeans, first.W)
	for unit := range first.B {
		first.B[unit] += c.after[unit] - c.before[unit]
	}
}
