package nn

import (
	"slices"

	"github.com/trashgym/trashgym/internal/simd"
)

// Rows is the most inputs that a [Pass] takes at once. It is few enough for their activations to
// stay in cache through all layers and back, and a multiple of the kernels' height.
const Rows = 66

// denseShare is the share of non-zero inputs above which skipping zeros no longer pays.
const denseShare = 0.4

// Pass is the working memory for running networks of one shape. It belongs to one goroutine.
type Pass struct {
	kernels *simd.Kernels
	inputs  []Input
	dense   bool
	x       simd.Matrix   // the inputs, if they are dense
	h       []simd.Matrix // the output of each hidden layer
	starts  [Rows + 1]int // of each row in out
	out     []float32
	warmth  float32 // keeps the compiler from dropping warm

	// These serve only moves that are made of facts.
	logits      []float32
	logitStarts [Rows + 1]int

	// These serve only Backward.
	dh         []simd.Matrix
	transposed []simd.Matrix
}

// NewPass returns a pass for networks of the given shape.
func NewPass(k *simd.Kernels, s Shape) *Pass {
	p := &Pass{kernels: k, x: simd.Matrix{Cols: s.Inputs}}
	for _, width := range s.Hidden {
		p.h = append(p.h, simd.NewMatrix(Rows, simd.Padded(width)))
	}
	return p
}

// Forward runs n on 1 to Rows inputs. The outputs for each do not depend on the others.
func (p *Pass) Forward(n *Net, inputs []Input) {
	k, rows, features := p.kernels, len(inputs), 0
	for i := range inputs {
		features += len(inputs[i].Features.Index)
		p.starts[i+1] = p.starts[i] + len(inputs[i].Outputs)
	}
	p.warmth = warm(inputs)
	p.inputs, p.out = inputs, slices.Grow(p.out[:0], p.starts[rows])[:p.starts[rows]]
	p.dense = float64(features) > denseShare*float64(rows*n.Inputs)

	if first := n.Trunk[0]; p.dense {
		k.Layer(p.h[0].Top(rows), p.expand(), first.W, first.B)
	} else {
		for i := range inputs {
			k.SparseLayer(p.h[0].Row(i), inputs[i].Features, first.W, first.B)
		}
	}
	for l := 1; l < len(n.Trunk); l++ {
		k.Layer(p.h[l].Top(rows), p.h[l-1].Top(rows), n.Trunk[l].W, n.Trunk[l].B)
	}
	top := p.h[len(p.h)-1]
	for i := range inputs {
		k.Dots(p.outputs(i), n.Head.W, top.Row(i))
	}
	for i := range inputs {
		out := p.outputs(i)
		for j, row := range out.Index {
			out.Value[j] += n.Head.B[row]
		}
	}
	if inputs[0].Moves != nil {
		p.sumMoves()
	}
}

func (p *Pass) expand() simd.Matrix {
	if p.x.Rows == 0 {
		p.x = simd.NewMatrix(Rows, p.x.Cols)
	}
	x := p.x.Top(len(p.inputs))
	clear(x.Data)
	for i := range p.inputs {
		row, f := x.Row(i), p.inputs[i].Features
		for j, col := range f.Index {
			row[col] = f.Value[j]
		}
	}
	return x
}

func (p *Pass) outputs(i int) simd.Sparse {
	return simd.Sparse{Index: p.inputs[i].Outputs, Value: p.out[p.starts[i]:p.starts[i+1]]}
}

// Output returns, for input i, the logits of its legal actions and its value.
func (p *Pass) Output(i int) (logits []float32, value *float32) {
	last := p.starts[i+1] - 1
	if p.inputs[i].Moves != nil {
		return p.logits[p.logitStarts[i]:p.logitStarts[i+1]], &p.out[last]
	}
	return p.out[p.starts[i]:last], &p.out[last]
}

// Prepare must come before Backward whenever the weights of n have changed.
func (p *Pass) Prepare(n *Net) {
	if p.dh == nil {
		for l, h := range p.h {
			p.dh = append(p.dh, simd.NewMatrix(Rows, h.Cols))
			if l > 0 {
				p.transposed = append(p.transposed, simd.NewMatrix(h.Cols, p.h[l-1].Cols))
			}
		}
	}
	for l, wT := range p.transposed {
		p.kernels.Transpose(wT, n.Trunk[l+1].W)
	}
}

// Backward adds the gradient of a loss to grad. Since Forward, the caller has overwritten each
// output with the derivative of the loss by it.
func (p *Pass) Backward(grad, n *Net) {
	k, rows, top := p.kernels, len(p.inputs), len(p.h)-1
	for i := range rows {
		if p.inputs[i].Moves != nil {
			p.spreadMoves(i)
		}
		d, h := p.outputs(i), p.h[top].Row(i)
		k.SparseInputGradient(p.dh[top].Row(i), d, n.Head.W, h)
		k.AddOuter(grad.Head.W, d, h)
		for j, row := range d.Index {
			grad.Head.B[row] += d.Value[j]
		}
	}
	for l := top; l > 0; l-- {
		dy, x := p.dh[l].Top(rows), p.h[l-1].Top(rows)
		k.BiasGradient(grad.Trunk[l].B, dy)
		k.WeightGradient(grad.Trunk[l].W, x, dy)
		k.InputGradient(p.dh[l-1].Top(rows), dy, p.transposed[l-1], x)
	}
	first, dy := grad.Trunk[0], p.dh[0].Top(rows)
	k.BiasGradient(first.B, dy)
	if p.dense {
		k.WeightGradient(first.W, p.x.Top(rows), dy)
		return
	}
	for i := range rows {
		k.AddOuter(first.W, p.inputs[i].Features, dy.Row(i))
	}
}
