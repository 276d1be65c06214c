package loss

import (
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// These let a formula read as one; any other operation of gorgonia's will do too. They go number by
// number, and either side may be a scalar. They panic on shapes that do not fit, which the trainer turns into an error.

// Constant returns a scalar.
func Constant(x float32) Node { return gorgonia.NewConstant(x) }

// Add returns a + b.
func Add(a, b Node) Node { return gorgonia.Must(gorgonia.Add(a, b)) }

// Sub returns a - b.
func Sub(a, b Node) Node { return gorgonia.Must(gorgonia.Sub(a, b)) }

// Mul returns a times b.
func Mul(a, b Node) Node { return gorgonia.Must(gorgonia.HadamardProd(a, b)) }

// Div returns a over b.
func Div(a, b Node) Node { return gorgonia.Must(gorgonia.HadamardDiv(a, b)) }

// Neg returns -a.
func Neg(a Node) Node { return gorgonia.Must(gorgonia.Neg(a)) }

// Exp returns e to the power of a.
func Exp(a Node) Node { return gorgonia.Must(gorgonia.Exp(a)) }

// Log returns the natural logarithm of a. A matrix has zeros, so take LogP for that of P.
func Log(a Node) Node { return gorgonia.Must(gorgonia.Log(a)) }

// Relu returns a where it is above 0, and else 0. Its slope at 0 is 0, as in the network.
func Relu(a Node) Node { return Mul(a, gorgonia.Must(gorgonia.Gt(a, Constant(0), true))) }

// Min returns the lesser of a and b.
func Min(a, b Node) Node { return Sub(a, Relu(Sub(a, b))) }

// Clamp returns a, held between low and high.
func Clamp(a, low, high Node) Node { return Add(Min(a, high), Relu(Sub(low, a))) }

// RowSum returns a vector with the sum of each row of a matrix.
func RowSum(a Node) Node {
	ones := tensor.New(tensor.WithBacking(slices.Repeat([]float32{1}, a.Shape()[1])))
	return gorgonia.Must(gorgonia.Mul(a, gorgonia.NewConstant(ones, gorgonia.In(a.Graph())))) // far quicker than gorgonia.Sum
}
