package nn

import (
	"fmt"
	"math"
)

// Tensor is a named window on some numbers, as the outside world sees them. That on part of a [Net]
// has no padding, and is named and laid out as in PyTorch, where a weight is outputs x inputs.
type Tensor struct {
	Name string
	Dims []int

	params           []float32
	rowStep, colStep int
	gain             float64 // of its initial weights
}

// Vector returns a window on values.
func Vector(name string, values []float32) Tensor {
	return Tensor{Name: name, Dims: []int{len(values)}, params: values, rowStep: 1}
}

// Prefixed puts a prefix before the name of each tensor, and returns them.
func Prefixed(prefix string, tensors []Tensor) []Tensor {
	for i := range tensors {
		tensors[i].Name = prefix + tensors[i].Name
	}
	return tensors
}

// Tensors lists a weight and a bias for each of "hidden.0", "hidden.1", ..., "policy" and "value".
func (n *Net) Tensors() []Tensor {
	var all []Tensor
	add := func(name string, outputs, inputs int, w Tensor, bias []float32) {
		w.Name, w.Dims = name+".weight", []int{outputs, inputs}
		all = append(all, w, Vector(name+".bias", bias[:outputs]))
	}
	inputs := n.Inputs
	for i, l := range n.Trunk {
		add(fmt.Sprint("hidden.", i), n.Hidden[i], inputs, Tensor{params: l.W.Data, rowStep: 1, colStep: l.W.Cols, gain: math.Sqrt2}, l.B)
		inputs = n.Hidden[i]
	}
	w := n.Head.W
	add("policy", n.Actions, inputs, Tensor{params: w.Data, rowStep: w.Cols, colStep: 1, gain: 0.01}, n.Head.B)
	add("value", 1, inputs, Tensor{params: w.Row(n.Actions), colStep: 1, gain: 1}, n.Head.B[n.Actions:])
	return all
}

func (t Tensor) cols() int {
	if len(t.Dims) == 1 {
		return 1
	}
	return t.Dims[1]
}

// Get returns a copy of the tensor's numbers, row after row.
func (t Tensor) Get() []float32 {
	values := make([]float32, 0, t.Dims[0]*t.cols())
	for row := range t.Dims[0] {
		for col := range t.cols() {
			values = append(values, t.params[row*t.rowStep+col*t.colStep])
		}
	}
	return values
}

// Set is the opposite of Get.
func (t Tensor) Set(values []float32) {
	cols := t.cols()
	for row := range t.Dims[0] {
		for col, x := range values[row*cols : (row+1)*cols] {
			t.params[row*t.rowStep+col*t.colStep] = x
		}
	}
}
