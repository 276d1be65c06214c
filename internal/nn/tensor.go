package nn

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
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
func (t Tensor) Get() []float32 { return Flatten(make([]float32, 0, Count(t)), []Tensor{t}) }

// Set is the opposite of Get.
func (t Tensor) Set(values []float32) { Unflatten([]Tensor{t}, values) }

// Flatten appends the numbers of the tensors, one after another.
func Flatten(dst []float32, tensors []Tensor) []float32 {
	for _, t := range tensors {
		if len(t.Dims) == 1 {
			dst = append(dst, t.params[:t.Dims[0]]...)
			continue
		}
		for row := range t.Dims[0] {
			for col := range t.Dims[1] {
				dst = append(dst, t.params[row*t.rowStep+col*t.colStep])
			}
		}
	}
	return dst
}

// Unflatten is the opposite of Flatten.
func Unflatten(tensors []Tensor, values []float32) {
	for _, t := range tensors {
		if len(t.Dims) == 1 {
			values = values[copy(t.params[:t.Dims[0]], values):]
			continue
		}
		for row := range t.Dims[0] {
			for col, x := range values[:t.Dims[1]] {
				t.params[row*t.rowStep+col*t.colStep] = x
			}
			values = values[t.Dims[1]:]
		}
	}
}

// Count returns how many numbers the tensors have.
func Count(tensors ...Tensor) (n int) {
	for _, t := range tensors {
		n += t.Dims[0] * t.cols()
	}
	return n
}

// AppendBytes appends the numbers, little-endian.
func AppendBytes(dst []byte, values []float32) []byte {
	dst = slices.Grow(dst, 4*len(values))
	for _, x := range values {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(x))
	}
	return dst
}

// FromBytes is the opposite of AppendBytes.
func FromBytes(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}
