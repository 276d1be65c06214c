package simd

// A sum is taken in runs of at most this many terms, so that their part of b stays in cache.
const maxDepth = 128

// Layer sets y to ReLU(x w + bias).
func (k *Kernels) Layer(y, x, w Matrix, bias []float32) {
	require(x.is(y.Rows, w.Rows) && len(bias) == y.Cols)
	k.multiply(product{c: y, a: x.Data, aStride: x.Cols, aStep: 1, b: w, start: bias, finish: finishReLU})
}

// InputGradient sets dx to dy wT where x is positive, and to 0 elsewhere: the gradient before
// the ReLU that gave x. wT is the transposed weights.
func (k *Kernels) InputGradient(dx, dy, wT, x Matrix) {
	require(dy.is(dx.Rows, wT.Rows) && x.is(dx.Rows, dx.Cols))
	k.multiply(product{c: dx, a: dy.Data, aStride: dy.Cols, aStep: 1, b: wT, gate: x.Data, finish: finishGate})
}

// WeightGradient adds the transpose of x times dy to dw.
func (k *Kernels) WeightGradient(dw, x, dy Matrix) {
	require(x.is(dy.Rows, dw.Rows))
	k.multiply(product{c: dw, a: x.Data, aStride: 1, aStep: x.Cols, b: dy, start: dw.Data, startStride: dw.Cols})
}

// Product sets c to a b.
func (k *Kernels) Product(c, a, b Matrix) {
	require(a.is(c.Rows, b.Rows))
	k.multiply(product{c: c, a: a.Data, aStride: a.Cols, aStep: 1, b: b})
}

var one = []float32{1}

// BiasGradient adds the rows of dy to db.
func (k *Kernels) BiasGradient(db []float32, dy Matrix) {
	k.multiply(product{c: Matrix{1, len(db), db}, a: one, b: dy, start: db})
}

// product is c = finish(start + a b), where a[i][p] is a[i*aStride + p*aStep].
type product struct {
	c, b           Matrix
	a              []float32
	aStride, aStep int
	start          []float32 // nil means zeros
	startStride    int
	gate           []float32
	finish         finish
}

func (k *Kernels) multiply(p product) {
	require(p.c.is(p.c.Rows, p.b.Cols) && p.b.is(p.b.Rows, p.c.Cols) && p.c.Cols%Pad == 0 && p.b.Rows > 0)
	if p.c.Rows == 0 {
		return
	}
	if p.gate == nil {
		p.gate = p.c.Data // never read
	}
	terms, last, depth := p.b, p.finish, maxDepth
	if p.aStep > 1 {
		depth = k.transposedDepth
	}
	for from := 0; from < terms.Rows; from += depth {
		to := min(from+depth, terms.Rows)
		p.b, p.finish = Matrix{to - from, terms.Cols, terms.Data[from*terms.Cols : to*terms.Cols]}, finishPlain
		if to == terms.Rows {
			p.finish = last
		}
		if from > 0 {
			p.a, p.start, p.startStride = p.a[depth*p.aStep:], p.c.Data, p.c.Cols
		}
		k.product(p)
	}
}

// Transpose sets dst to the transpose of src.
func (k *Kernels) Transpose(dst, src Matrix) {
	const block = 8
	require(dst.is(src.Cols, src.Rows) && src.is(dst.Cols, dst.Rows) && src.Rows%Pad == 0 && src.Cols%Pad == 0)
	for i := 0; i < src.Rows; i += block {
		for j := 0; j < src.Cols; j += block {
			to, from := dst.Data[j*dst.Cols+i:], src.Data[i*src.Cols+j:]
			if !k.portable() {
				k.transpose(&to[0], 4*dst.Cols, &from[0], 4*src.Cols)
				continue
			}
			for r := range block {
				for c, x := range from[r*src.Cols:][:block] {
					to[c*dst.Cols+r] = x
				}
			}
		}
	}
}
