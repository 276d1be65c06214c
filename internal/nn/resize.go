package nn

import "strings"

// Resized returns a copy of n with other numbers of inputs and actions.
// The new ones have no weights, so they change nothing.
func (n *Net) Resized(inputs, actions int) *Net {
	resized := New(Shape{Inputs: inputs, Hidden: n.Hidden, Actions: actions})
	CopyResized(resized.Tensors(), n.Tensors(), n.Inputs)
	return resized
}

// CopyResized overwrites the tensors of some networks with those of the same networks in another size, from which
// a policy had so many inputs. A first layer may read several such observations, one after another.
func CopyResized(dst, src []Tensor, inputs int) {
	for i, from := range src {
		to := dst[i]
		blocks := 1
		if strings.HasSuffix(from.Name, "hidden.0.weight") {
			blocks = from.cols() / inputs
		}
		old, values := from.Get(), make([]float32, Count(to))
		oldWidth, width := from.cols()/blocks, to.cols()/blocks
		for part := range min(from.Dims[0], to.Dims[0]) * blocks {
			copy(values[part*width:][:width], old[part*oldWidth:][:oldWidth])
		}
		to.Set(values)
	}
}
