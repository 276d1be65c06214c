package simd

import (
	"math"
	"runtime"
)

// The Go compiler does not vectorise, so here a multiply-add costs about as much as a test for
// zero. Every product therefore skips zeros: over half of a ReLU layer's outputs are.

func multiplyGo(p product) {
	var index [maxDepth]int32
	var value [maxDepth]float32
	for i := range p.c.Rows {
		n := compressGo(index[:], value[:], p.a[i*p.aStride:], 0, p.b.Rows, p.aStep)
		var start []float32
		if p.start != nil {
			start = p.start[i*p.startStride:]
		}
		gatherGo(p.c.Row(i), start, p.gate[i*p.c.Cols:], Sparse{index[:n], value[:n]}, p.b, p.finish)
	}
}

// compressGo keeps the non-zero x[i*step], for i from one number up to another.
func compressGo(index []int32, value, x []float32, from, to, step int) (n int) {
	for i := from; i < to; i++ {
		v := x[i*step]
		index[n], value[n] = int32(i), v
		if math.Float32bits(v)<<1 != 0 { // on integers this compiles to no branch
			n++
		}
	}
	return n
}

// gatherGo takes four rows at a time, so that a sum goes through memory a quarter as often.
func gatherGo(c, start, gate []float32, x Sparse, w Matrix, f finish) {
	if start == nil {
		clear(c)
	}
	copy(c, start)
	for ; len(x.Index) >= 4; x.Index, x.Value = x.Index[4:], x.Value[4:] {
		addRows(c, w.Data, (*[4]int32)(x.Index), (*[4]float32)(x.Value))
	}
	for i, row := range x.Index {
		addScaled(c, w.Row(int(row)), x.Value[i])
	}
	if f == finishPlain {
		return
	}
	if f == finishReLU {
		gate = c
	}
	for i, g := range gate[:len(c)] {
		bits := math.Float32bits(c[i])
		if g <= 0 { // a NaN gets through, to be noticed
			bits = 0
		}
		c[i] = math.Float32frombits(bits)
	}
}

// addRows is too big to inline, which keeps all that its loop needs in registers.
func addRows(c, w []float32, rows *[4]int32, values *[4]float32) {
	n := len(c)
	r0, r1, r2, r3 := w[int(rows[0])*n:][:n], w[int(rows[1])*n:][:n], w[int(rows[2])*n:][:n], w[int(rows[3])*n:][:n]
	v0, v1, v2, v3 := values[0], values[1], values[2], values[3]
	for j, sum := range c {
		c[j] = sum + v0*r0[j] + v1*r1[j] + v2*r2[j] + v3*r3[j]
	}
}

func addScaled(dst, x []float32, scale float32) {
	for j, v := range x[:len(dst)] {
		dst[j] += scale * v
	}
}

func addOuterGo(w Matrix, x Sparse, y []float32) {
	for ; len(x.Index) >= 4; x.Index, x.Value = x.Index[4:], x.Value[4:] {
		addToRows(w.Data, y, (*[4]int32)(x.Index), (*[4]float32)(x.Value))
	}
	for i, row := range x.Index {
		addScaled(w.Row(int(row)), y, x.Value[i])
	}
}

func addToRows(w, y []float32, rows *[4]int32, values *[4]float32) {
	n := len(y)
	r0, r1, r2, r3 := w[int(rows[0])*n:][:n], w[int(rows[1])*n:][:n], w[int(rows[2])*n:][:n], w[int(rows[3])*n:][:n]
	v0, v1, v2, v3 := values[0], values[1], values[2], values[3]
	for j, v := range y {
		r0[j] += v0 * v
		r1[j] += v1 * v
		r2[j] += v2 * v
		r3[j] += v3 * v
	}
}

func dotsGo(dst Sparse, w Matrix, y []float32) {
	for i, row := range dst.Index {
		var s0, s1, s2, s3 float32
		weights := w.Row(int(row))
		for col := 0; col < len(y); col += 4 {
			a, b := (*[4]float32)(weights[col:]), (*[4]float32)(y[col:])
			s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
		}
		dst.Value[i] = s0 + s1 + s2 + s3
	}
}

func peakGo(n int) float64 {
	x := one[0] // not a constant, so the compiler keeps the work
	s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11 := x, 2*x, 3*x, 4*x, 5*x, 6*x, 7*x, 8*x, 9*x, 10*x, 11*x, 12*x
	for range n {
		s0, s1, s2, s3, s4, s5 = x+s0*x, x+s1*x, x+s2*x, x+s3*x, x+s4*x, x+s5*x
		s6, s7, s8, s9, s10, s11 = x+s6*x, x+s7*x, x+s8*x, x+s9*x, x+s10*x, x+s11*x
	}
	runtime.KeepAlive(s0 + s1 + s2 + s3 + s4 + s5 + s6 + s7 + s8 + s9 + s10 + s11)
	return float64(n) * 12 * 2
}
