//go:build !purego

package simd

// tile sets a block of c to f(start + a b), with a[i][p] at i*aStride + p*aStep. The gate has the
// stride of c. Strides are in bytes.
type tile func(c, start, gate *float32, cStride, startStride int, a *float32, aStride, aStep int, b *float32, bStride, k int, f finish)

var tilesAVX512 = []struct {
	width    int
	byHeight [len(tileHeights)]tile
}{
	{64, [...]tile{tileAVX512_6x64, tileAVX512_4x64, tileAVX512_2x64, tileAVX512_1x64}},
	{32, [...]tile{tileAVX512_6x32, tileAVX512_4x32, tileAVX512_2x32, tileAVX512_1x32}},
	{16, [...]tile{tileAVX512_6x16, tileAVX512_4x16, tileAVX512_2x16, tileAVX512_1x16}},
}

// multiplyAVX512 goes down one band of columns after another, with the widest tiles that fit.
func multiplyAVX512(p product) {
	col, cols := 0, p.c.Cols
	for _, t := range tilesAVX512 {
		for ; col+t.width <= cols; col += t.width {
			row := 0
			for i, height := range tileHeights {
				for ; row+height <= p.c.Rows; row += height {
					c, start, gate := p.corner(row, col)
					t.byHeight[i](c, start, gate, 4*cols, 4*p.startStride,
						&p.a[row*p.aStride], 4*p.aStride, 4*p.aStep, &p.b.Data[col], 4*cols, p.b.Rows, p.finish)
				}
			}
		}
	}
}
