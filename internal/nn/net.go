// Package nn is the network that policies are made of: a trunk of ReLU layers, and on it one
// logit for each action and a value.
//
// It is built for card games. Observations are mostly zeros, so the first layer skips them, and
// few actions are legal, so only those get a logit.
package nn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/simd"
)

// ErrNotFinite reports that a network, or its gradient, has overflowed.
var ErrNotFinite = errors.New("training produced a number that is not finite")

// Limits on a shape, so that a config or a file cannot ask for absurd amounts of memory.
const (
	MaxLayers     = 8
	MaxWidth      = 4096
	MaxParameters = 1 << 24
)

// Shape is the size of each part of a network.
type Shape struct {
	Inputs  int   `json:"inputs"`
	Hidden  []int `json:"hidden"`
	Actions int   `json:"actions"`
}

// Equal reports whether two shapes are the same.
func (s Shape) Equal(o Shape) bool {
	return s.Inputs == o.Inputs && s.Actions == o.Actions && slices.Equal(s.Hidden, o.Hidden)
}

// Validate refuses a shape that is impossible or over the limits.
func (s Shape) Validate() error {
	switch {
	case s.Inputs < 1 || s.Inputs > MaxParameters || s.Actions < 1 || s.Actions > MaxParameters:
		return fmt.Errorf("a network cannot have %d inputs and %d actions", s.Inputs, s.Actions)
	case len(s.Hidden) < 1 || len(s.Hidden) > MaxLayers || slices.Min(s.Hidden) < 1 || slices.Max(s.Hidden) > MaxWidth:
		return fmt.Errorf("a network has 1 to %d hidden layers, each 1 to %d wide", MaxLayers, MaxWidth)
	case s.Size() > MaxParameters:
		return fmt.Errorf("the network has %d parameters; the limit is %d", s.Size(), MaxParameters)
	}
	return nil
}

// Size returns the length of [Net.Params].
func (s Shape) Size() int {
	size, inputs := 0, s.Inputs
	for _, width := range s.Hidden {
		size += (inputs + 1) * simd.Padded(width)
		inputs = simd.Padded(width)
	}
	return size + (s.Actions+1)*inputs + simd.Padded(s.Actions+1)
}

// Layer is a matrix of weights and a bias for each output.
type Layer struct {
	W simd.Matrix
	B []float32
}

// Net holds one number for each parameter of a network: its weights, their gradient or a moment.
//
// Hidden layers are padded to the kernels' width. The extra units have no weights, so they give
// 0, get no gradient, and stay that way.
type Net struct {
	Shape
	Params []float32 // all of it, in one run
	Trunk  []Layer   // W has a row for each input
	Head   Layer     // W has a row for each output: the actions, then the value
}

// New returns a network of zeros. The shape is valid.
func New(s Shape) *Net {
	n := &Net{Shape: s, Params: simd.Floats(s.Size())}
	rest := n.Params
	take := func(rows, cols int) simd.Matrix {
		m := simd.Matrix{Rows: rows, Cols: cols, Data: rest[: rows*cols : rows*cols]}
		rest = rest[rows*cols:]
		return m
	}
	inputs := s.Inputs
	for _, width := range s.Hidden {
		width = simd.Padded(width)
		n.Trunk = append(n.Trunk, Layer{take(inputs, width), take(1, width).Data})
		inputs = width
	}
	n.Head = Layer{take(s.Actions+1, inputs), take(1, s.Actions+1).Data}
	return n
}

// Clone returns a copy of n.
func (n *Net) Clone() *Net {
	c := New(n.Shape)
	copy(c.Params, n.Params)
	return c
}

// MoveToward moves each parameter the given share of the way to the target's.
func (n *Net) MoveToward(target *Net, share float32) {
	for i, x := range target.Params {
		n.Params[i] += share * (x - n.Params[i])
	}
}

// Matrices returns each layer's weights. In the trunk, a last row holds the biases.
func (n *Net) Matrices() []simd.Matrix {
	all, rest := make([]simd.Matrix, 0, len(n.Trunk)+1), n.Params
	for _, l := range n.Trunk {
		size := len(l.W.Data) + len(l.B)
		all, rest = append(all, simd.Matrix{Rows: l.W.Rows + 1, Cols: l.W.Cols, Data: rest[:size]}), rest[size:]
	}
	return append(all, n.Head.W)
}

// HeadStart returns where in Params the head's weights begin.
func (n *Net) HeadStart() int { return len(n.Params) - len(n.Head.W.Data) - simd.Padded(len(n.Head.B)) }

// ScaleLogits multiplies every logit by a factor.
func (n *Net) ScaleLogits(factor float32) {
	Scale(n.Head.W.Top(n.Actions).Data, factor)
	Scale(n.Head.B[:n.Actions], factor)
}

// RescaleValue turns the value v of every position into factor*v + shift.
func (n *Net) RescaleValue(factor, shift float64) {
	weights := n.Head.W.Row(n.Actions)
	for i, w := range weights {
		weights[i] = float32(factor * float64(w))
	}
	n.Head.B[n.Actions] = float32(factor*float64(n.Head.B[n.Actions]) + shift)
}

// Scale multiplies numbers by a factor. It rounds tiny results to 0, or the weights of unused inputs would decay into denormal
// numbers, which are very slow.
func Scale(params []float32, factor float32) {
	const flush = 0x1p-40
	for i, x := range params {
		if x *= factor; x*x < flush*flush {
			x = 0
		}
		params[i] = x
	}
}

// Finite reports whether no number is infinite or NaN.
func Finite(values []float32) bool {
	const exponent = 0x7f800000
	return !slices.ContainsFunc(values, func(x float32) bool { return math.Float32bits(x)&exponent == exponent })
}
