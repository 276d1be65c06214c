package ppo

import "gorgonia.org/gorgonia"

// These let a formula read as one. They panic on shapes that do not fit, which newGraphBackend
// turns into an error.

type node = *gorgonia.Node

func constant(x float32) node { return gorgonia.NewConstant(x) }
func add(a, b node) node      { return gorgonia.Must(gorgonia.Add(a, b)) }
func sub(a, b node) node      { return gorgonia.Must(gorgonia.Sub(a, b)) }
func mul(a, b node) node      { return gorgonia.Must(gorgonia.HadamardProd(a, b)) }
func div(a, b node) node      { return gorgonia.Must(gorgonia.HadamardDiv(a, b)) }
func neg(a node) node         { return gorgonia.Must(gorgonia.Neg(a)) }
func exp(a node) node         { return gorgonia.Must(gorgonia.Exp(a)) }
func log(a node) node         { return gorgonia.Must(gorgonia.Log(a)) }
func rowSum(a node) node      { return gorgonia.Must(gorgonia.Sum(a, 1)) }
func matMul(a, b node) node   { return gorgonia.Must(gorgonia.Mul(a, b)) }

// relu has slope 0 at 0, as the kernels do; gorgonia.Rectify has 1.
func relu(a node) node { return mul(a, gorgonia.Must(gorgonia.Gt(a, constant(0), true))) }

func minimum(a, b node) node { return sub(a, relu(sub(a, b))) }

func clamp(a, low, high node) node { return add(minimum(a, high), relu(sub(low, a))) }

// subFromRows subtracts from each row of a its own number.
func subFromRows(a, byRow node) node {
	return gorgonia.Must(gorgonia.BroadcastSub(a, byRow, nil, []byte{1}))
}

func addToRows(a, row node) node { return gorgonia.Must(gorgonia.BroadcastAdd(a, row, nil, []byte{0})) }

func maskedLogSoftmax(logits, legal node) node {
	masked := add(mul(logits, legal), mul(sub(legal, constant(1)), constant(1e30)))
	shifted := mul(subFromRows(masked, gorgonia.Must(gorgonia.Max(masked, 1))), legal)
	return mul(subFromRows(shifted, log(rowSum(mul(exp(shifted), legal)))), legal)
}
