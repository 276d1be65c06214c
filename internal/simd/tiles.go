//go:build (amd64 || arm64) && !purego

package simd

// tileHeights are the rows that the tiles of one width cover.
var tileHeights = [...]int{6, 4, 2, 1}

// multiplyNarrow is for AVX2 and NEON, whose tiles are one cache line wide. So narrow a band of b does
// not stay in the first-level cache: with rows a power of two apart, it crowds into a few of its sets.
// Instead a few rows of a stay there, and go across all of b.
func multiplyNarrow(p product) {
	if p.aStep > 1 {
		multiplyPacked(&p)
		return
	}
	row := 0
	for _, height := range tileHeights {
		for ; row+height <= p.c.Rows; row += height {
			for col := 0; col < p.c.Cols; col += Pad {
				p.tileNarrow(height, row, col, &p.b.Data[col], p.b.Cols)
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
		packNarrow(band, &p.b.Data[col], 4*p.b.Cols, p.b.Rows)
		row := 0
		for _, height := range tileHeights {
			for ; row+height <= p.c.Rows; row += height {
				p.tileNarrow(height, row, col, band, Pad)
			}
		}
	}
}

// tileNarrow calls its tiles by name, since a call through a table would move b off the stack.
func (p *product) tileNarrow(height, row, col int, b *float32, bStride int) {
	c, start, gate := p.corner(row, col)
	switch a := &p.a[row*p.aStride]; height {
	case 6:
		tileNarrow6(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	case 4:
		tileNarrow4(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	case 2:
		tileNarrow2(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
	default:
		tileNarrow1(c, start, gate, 4*p.c.Cols, 4*p.startStride, a, 4*p.aStride, 4*p.aStep, b, 4*bStride, p.b.Rows, p.finish)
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
