package simd

import "math"

// The Go compiler does not vectorise, so here a multiply-add costs about as much as a test for
// zero. Every product therefore skips zeros: over half of a ReLU layer's outputs are.

func multiplyGo(p *product) {
	var index [depth]int32
	var value [depth]float32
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

// gatherGo keeps eight columns in registers at a time.
func gatherGo(c, start, gate []float32, x Sparse, w Matrix, f finish) {
	values := x.Value[:len(x.Index)]
	for col := 0; col < len(c); col += 8 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		if start != nil {
			s := (*[8]float32)(start[col:])
			s0, s1, s2, s3, s4, s5, s6, s7 = s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
		}
		for i, row := range x.Index {
			at := int(row)*w.Cols + col
			v, r := values[i], (*[8]float32)(w.Data[at:at+8:at+8])
			s0, s1, s2, s3 = s0+v*r[0], s1+v*r[1], s2+v*r[2], s3+v*r[3]
			s4, s5, s6, s7 = s4+v*r[4], s5+v*r[5], s6+v*r[6], s7+v*r[7]
		}
		s := (*[8]float32)(c[col:])
		s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = s0, s1, s2, s3, s4, s5, s6, s7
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

func addOuterGo(w Matrix, x Sparse, y []float32) {
	values := x.Value[:len(x.Index)]
	for col := 0; col < len(y); col += 8 {
		s := (*[8]float32)(y[col:])
		y0, y1, y2, y3, y4, y5, y6, y7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
		for i, row := range x.Index {
			at := int(row)*w.Cols + col
			v, r := values[i], (*[8]float32)(w.Data[at:at+8:at+8])
			r[0], r[1], r[2], r[3] = r[0]+v*y0, r[1]+v*y1, r[2]+v*y2, r[3]+v*y3
			r[4], r[5], r[6], r[7] = r[4]+v*y4, r[5]+v*y5, r[6]+v*y6, r[7]+v*y7
		}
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
		s0, s1, s2, s3, s4, s5 = s0*x+x, s1*x+x, s2*x+x, s3*x+x, s4*x+x, s5*x+x
		s6, s7, s8, s9, s10, s11 = s6*x+x, s7*x+x, s8*x+x, s9*x+x, s10*x+x, s11*x+x
	}
	if s0+s1+s2+s3+s4+s5+s6+s7+s8+s9+s10+s11 == 0 {
		return 0
	}
	return float64(n) * 12 * 2
}
