package optim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// SOAP's schedule, in steps.
const (
	plainSteps   = 8  // of Adam alone, which show which inputs are in use
	settledSteps = 12 // until then Adam goes on, while the first statistics are gathered
	gatherEvery  = 2
	refreshEvery = 20
)

// The most rows and columns of a layer that are rotated, since the cost grows with their squares.
// Adam alone trains the rows with the smallest gradients, and all of a layer that is wider.
const (
	mostRows    = 320
	mostColumns = 512
)

// soap is Adam, run in the eigenbases of each layer's gradient (Vyas and others, 2024). So it sees
// through inputs and units that move together, as those of a card game do.
type soap struct {
	*adam  // for all that is not rotated
	layers []*soapLayer
}

func newSOAP(m Machine, s nn.Shape) *soap {
	o := &soap{adam: newAdam(m, s)}
	for i, w := range o.mean.Matrices() {
		if w.Cols <= mostColumns {
			o.layers = append(o.layers, newSOAPLayer(m.Kernels, i, min(simd.Padded(w.Rows), mostRows), w.Cols))
		}
	}
	return o
}

// SOAPBytes bounds the size of SOAP's own state, for networks that have these hidden layers in all.
func SOAPBytes(hidden []int) (bytes float64) {
	for _, width := range hidden {
		cols := min(simd.Padded(width), mostColumns)
		bytes += 2 * 4 * 2 * float64(mostRows*mostRows+mostRows*cols+cols*cols) // a layer and a head, of float32s, two of each kind
	}
	return bytes
}

func (o *soap) tensors() []nn.Tensor {
	all := o.adam.tensors()
	for _, l := range o.layers {
		all = append(all, nn.Prefixed(fmt.Sprintf("soap.%d.", l.index), l.tensors())...)
	}
	return all
}

func (o *soap) step(net *nn.Net, grad *Gradient, scale float64, s Settings) {
	weights, grads, means, squares := net.Matrices(), grad.Matrices(), o.mean.Matrices(), o.square.Matrices()
	done := o.steps.get()
	o.Team.Each(len(o.layers), func(_, i int) {
		l := o.layers[i]
		switch n := done - settledSteps; {
		case done < plainSteps:
		case n <= 0:
			if done == plainSteps {
				l.chooseRows(squares[l.index])
			}
			l.load(grads[l.index])
			if l.gather(); n == 0 {
				l.takeOver(means[l.index], grads[l.index])
			}
		default:
			l.load(grads[l.index])
			l.descend(weights[l.index], grads[l.index], simd.NewAdamStep(n, s.LearningRate, s.Beta1, s.Beta2, scale))
			if n%gatherEvery == 0 || n < refreshEvery {
				l.gather()
			}
			if n%refreshEvery == 0 || n == refreshEvery/4 || n == refreshEvery/2 {
				l.refresh()
			}
		}
	})
	o.adam.step(net, grad, scale, s)
}

// soapLayer is the state of one matrix of weights, of which it rotates some rows.
type soapLayer struct {
	kernels       *simd.Kernels
	index         int         // in [nn.Net.Matrices]
	rows          []float32   // one more than the index of each, and then zeros
	left, right   *eigenbasis // of its rows, and of its columns
	mean, square  simd.Matrix // Adam's moments, rotated
	g, a, b, c, t simd.Matrix // the gradient of the rows; room for three like it; and for its transpose
	columns       simd.Matrix // room for the transpose of the right basis
}

func newSOAPLayer(k *simd.Kernels, index, rows, cols int) *soapLayer {
	l := &soapLayer{
		kernels: k, index: index, rows: make([]float32, rows), left: newEigenbasis(rows), right: newEigenbasis(cols),
		t: simd.NewMatrix(cols, rows), columns: simd.NewMatrix(cols, cols),
	}
	for _, m := range []*simd.Matrix{&l.mean, &l.square, &l.g, &l.a, &l.b, &l.c} {
		*m = simd.NewMatrix(rows, cols)
	}
	return l
}

func (l *soapLayer) tensors() []nn.Tensor {
	return slices.Concat(
		[]nn.Tensor{nn.Vector("rows", l.rows), nn.Vector("mean", l.mean.Data), nn.Vector("square", l.square.Data)},
		nn.Prefixed("left.", l.left.tensors()), nn.Prefixed("right.", l.right.tensors()),
	)
}

// chooseRows takes those with the largest gradients so far. One that has had none is left out, or
// rounding would move the weights of an input that is never set.
func (l *soapLayer) chooseRows(squares simd.Matrix) {
	var rows []int
	sizes := make([]float32, squares.Rows)
	for r := range sizes {
		if sizes[r] = slices.Max(squares.Row(r)); sizes[r] > 0 {
			rows = append(rows, r)
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	for i, r := range rows[:min(len(rows), len(l.rows))] {
		l.rows[i] = float32(r + 1)
	}
}

// eachRow visits the chosen rows of m.
func (l *soapLayer) eachRow(m simd.Matrix, visit func(i int, row []float32)) {
	for i, r := range l.rows {
		if r >= 1 && int(r) <= m.Rows {
			visit(i, m.Row(int(r)-1))
		}
	}
}

func (l *soapLayer) load(grad simd.Matrix) {
	if chosen := slices.Index(l.rows, 0); chosen >= 0 {
		clear(l.g.Data[chosen*l.g.Cols:]) // a replica's memory may have had more rows before
	}
	l.eachRow(grad, func(i int, row []float32) { copy(l.g.Row(i), row) })
}

// gather adds the gradient to the statistics of both sides.
func (l *soapLayer) gather() {
	l.kernels.Transpose(l.t, l.g)
	l.left.gather(l.kernels, l.t)
	l.right.gather(l.kernels, l.g)
}

// takeOver finds the first bases, and stops Adam from moving the rows.
func (l *soapLayer) takeOver(mean, grad simd.Matrix) {
	const iterations = 4
	for range iterations {
		l.refresh()
	}
	for _, m := range []simd.Matrix{mean, grad} {
		l.eachRow(m, func(_ int, row []float32) { clear(row) })
	}
}

// descend takes Adam's step in the bases, and clears the rows' gradient.
func (l *soapLayer) descend(weights, grad simd.Matrix, step simd.AdamStep) {
	l.rotate(l.b, l.g)
	clear(l.c.Data)
	l.kernels.Adam(l.c.Data, l.mean.Data, l.square.Data, l.b.Data, &step)
	l.rotateBack(l.b, l.c)
	l.eachRow(weights, func(i int, row []float32) { l.kernels.Drain(row, l.b.Row(i)) })
	l.eachRow(grad, func(_ int, row []float32) { clear(row) })
}

// refresh improves the bases. The mean is projected anew; the squares cannot be, and only follow
// the new order of the vectors.
func (l *soapLayer) refresh() {
	l.rotateBack(l.c, l.mean)
	rows, cols := l.left.refresh(l.kernels), l.right.refresh(l.kernels)
	l.rotate(l.mean, l.c)
	copy(l.b.Data, l.square.Data)
	for i, row := range rows {
		from, to := l.b.Row(row), l.square.Row(i)
		for j, col := range cols {
			to[j] = from[col]
		}
	}
}

func (l *soapLayer) rotate(dst, src simd.Matrix) {
	l.kernels.Transpose(l.columns, l.right.vectors)
	l.kernels.Product(l.a, l.left.vectors, src)
	l.kernels.Product(dst, l.a, l.columns)
}

func (l *soapLayer) rotateBack(dst, src simd.Matrix) {
	l.kernels.Product(l.a, src, l.right.vectors)
	clear(dst.Data)
	l.kernels.WeightGradient(dst, l.left.vectors, l.a)
}
