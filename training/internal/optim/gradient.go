package optim

import (
	"iter"

	"github.com/trashgym/trashgym/internal/nn"
)

const (
	blockSize  = 4096 // parameters are summed and updated in blocks of this many
	fewActions = 256
)

// Gradient has a number for each parameter of a network.
//
// With more than a few actions, most of those belong to actions that were not legal in a minibatch.
// A step then passes over their weights and moments, so that its cost follows the legal ones.
type Gradient struct {
	*nn.Net
	used []bool // by row of the head; nil if all count as used
}

func newGradient(s nn.Shape) *Gradient {
	g := &Gradient{Net: nn.New(s)}
	if s.Actions > fewActions {
		g.used = make([]bool, g.Head.W.Rows)
	}
	return g
}

// Sparse reports whether the gradient needs to hear of each input through Use.
func (g *Gradient) Sparse() bool { return g.used != nil }

// Use notes the outputs of an input that adds to a sparse gradient.
func (g *Gradient) Use(in *nn.Input) {
	for _, row := range in.Outputs {
		g.used[row] = true
	}
}

func (g *Gradient) blocks() int { return (len(g.Params) + blockSize - 1) / blockSize }

// runs yields the start and end of each run of parameters in a block that are in use.
func (g *Gradient) runs(block int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from, end := block*blockSize, min((block+1)*blockSize, len(g.Params))
		head, width := g.HeadStart(), g.Head.W.Cols
		for row := max(0, from-head) / width; row < len(g.used) && head+row*width < end; row++ {
			if start := head + row*width; !g.used[row] {
				if from < start && !yield(from, start) {
					return
				}
				from = start + width
			}
		}
		if from < end {
			yield(from, end)
		}
	}
}
