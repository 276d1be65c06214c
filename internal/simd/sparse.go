package simd

import "unsafe"

// Compress writes the non-zero entries of x to the start of dst, which must be as long as x,
// and returns how many there are. It may overwrite the rest of dst.
func (k *Kernels) Compress(dst Sparse, x []float32) int {
	require(len(dst.Index) >= len(x) && len(dst.Value) >= len(x))
	n, done := 0, 0
	if vectors := k.vectors(len(x)); vectors > 0 {
		n, done = k.compress(&dst.Index[0], &dst.Value[0], &x[0], vectors), vectors*k.lanes
	}
	return n + compressGo(dst.Index[n:], dst.Value[n:], x, done, len(x), 1)
}

// SparseLayer is Layer for one sparse row x.
func (k *Kernels) SparseLayer(y []float32, x Sparse, w Matrix, bias []float32) {
	require(len(bias) == len(y))
	k.gather(y, bias, y, x, w, finishReLU)
}

// SparseInputGradient is InputGradient for one sparse row dy.
func (k *Kernels) SparseInputGradient(dx []float32, dy Sparse, wT Matrix, x []float32) {
	require(len(x) == len(dx))
	k.gather(dx, nil, x, dy, wT, finishGate)
}

// SparseProduct sets y to the product of the row x and w.
func (k *Kernels) SparseProduct(y []float32, x Sparse, w Matrix) {
	k.gather(y, nil, y, x, w, finishPlain)
}

func (k *Kernels) gather(c, start, gate []float32, x Sparse, w Matrix, f finish) {
	require(len(c) == w.Cols && w.Cols%Pad == 0 && len(x.Index) == len(x.Value))
	if k.portable() {
		gatherGo(c, start, gate, x, w, f)
		return
	}
	col := 0
	for i := 0; col < len(c); i++ {
		for b := &k.bands[i]; col+b.width <= len(c); col += b.width {
			from := &zeros[0]
			if start != nil {
				from = &start[col]
			}
			b.gather(&c[col], from, &gate[col], &w.Data[col], 4*w.Cols, unsafe.SliceData(x.Index), unsafe.SliceData(x.Value), len(x.Index), f)
		}
	}
}

// AddOuter adds the outer product of x and y to w.
func (k *Kernels) AddOuter(w Matrix, x Sparse, y []float32) {
	require(len(y) == w.Cols && w.Cols%Pad == 0 && len(x.Index) == len(x.Value))
	if k.portable() {
		addOuterGo(w, x, y)
		return
	}
	col := 0
	for i := 0; col < len(y); i++ {
		for b := &k.bands[i]; col+b.width <= len(y); col += b.width {
			b.scatter(&y[col], &w.Data[col], 4*w.Cols, unsafe.SliceData(x.Index), unsafe.SliceData(x.Value), len(x.Index))
		}
	}
}

// Dots sets each value of dst to the dot product of y with the row of w that its index names.
func (k *Kernels) Dots(dst Sparse, w Matrix, y []float32) {
	require(len(y) == w.Cols && w.Cols%Pad == 0 && len(dst.Index) == len(dst.Value))
	if k.portable() {
		dotsGo(dst, w, y)
		return
	}
	k.dots(&y[0], len(y), &w.Data[0], 4*w.Cols, unsafe.SliceData(dst.Index), unsafe.SliceData(dst.Value), len(dst.Index))
}
