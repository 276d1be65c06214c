//go:build !purego

package simd

// Go needs NEON on arm64, so there is nothing to detect.
func vectorPaths() []*Kernels {
	return []*Kernels{{
		name: "neon", lanes: 16,
		product: multiplyNEON, transposedDepth: maxDepth,
		bands: []band{{64, gatherNEON_64, scatterNEON_64}, {32, gatherNEON_32, scatterNEON_32}, {16, gatherNEON_16, scatterNEON_16}},
		dots:  dotsNEON, compress: compressNEON, transpose: transposeNEON,
		drain: drainNEON, sumSquares: sumSquaresNEON, adam: adamNEON, exp: expNEON, peak: peakNEON,
	}}
}

// multiplyNEON has a wide tile for a single row, such as one move's or a bias's. A narrow tile's
// four sums would each wait for their last multiply-add.
func multiplyNEON(p product) {
	const width = 64
	if p.c.Rows > 1 || p.c.Cols%width != 0 {
		multiplyNarrow(p)
		return
	}
	for col := 0; col < p.c.Cols; col += width {
		c, start, gate := p.corner(0, col)
		tileNEON_1x64(c, start, gate, 0, 0, &p.a[0], 4*p.aStride, 4*p.aStep, &p.b.Data[col], 4*p.b.Cols, p.b.Rows, p.finish)
	}
}
