//go:build !purego

package simd

// tile sets a block of c to f(start + a b), with a[i][p] at i*aStride + p*aStep. The gate has the
// stride of c. Strides are in bytes.
type tile func(c, start, gate *float32, cStride, startStride int, a *float32, aStride, aStep int, b *float32, bStride, k int, f finish)

// tileHeights are the rows that the tiles of one width cover.
var tileHeights = [...]int{6, 4, 2, 1}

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

// multiplyAVX2 has tiles of one cache line's width. So narrow a band of b does not stay in the
// first-level cache: with rows a power of two apart, it crowds into a few of the cache's sets.
// Instead a few rows of a stay there, and go across all of b.
func multiplyAVX2(p product) {
	if p.aStep > 1 {
		multiplyPacked(&p)
		return
	}
	row := 0
	for _, height := range tileHeights {
		for ; row+height <= p.c.Rows; row += height {
			for col := 0; col < p.c.Cols; col += Pad {
				p.tileAVX2(height, row, col, &p.b.Data[col], p.b.Cols)
			}
		}
	}
}

// multiplyPacked is for an a that is read down its columns, which crowd the cache just as b's do.
// It copies each band of b into one run, which does stay there.
func multiplyPacked(p *product) {
	var room [(maxDepth + 1) * Pad]float32
	band := &aligned(room[:])[0]
	for col := 0; col < p.c.Cols; col += Pad {
		packAVX2(band, &p.b.Data[col], 4*p.b.Cols, p.b.Rows)
		row := 0
		for _, height := range tileHeights {
			for ; row+height <= p.c.Rows; row += height {
				p.tileAVX2(height, row, col, band, Pad)
			}
		}
	}
}

// tileAVX2 calls its tiles by name, since a call through a table would move b off the stack.
func (p *product) tileAVX2(height, row, col int, b *float32, bStride int) {
	c, start, gate := p.corner(row, col)
	switch a := &p.a[row*p.aStride]; height {
	case 6:
		tileAVX2_6x16(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	case 4:
		tileAVX2_4x16(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	case 2:
		tileAVX2_2x16(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	default:
		tileAVX2_1x16(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	}
}

// corner returns where a tile begins in c, in start and in the gate.
func (p *product) corner(row, col int) (c, start, gate *float32) {
	start, at := &zeros[0], row*p.c.Cols+col
	if p.start != nil {
		start = &p.start[row*p.startStride+col]
	}
	return &p.c.Data[at], start, &p.gate[at]
}
