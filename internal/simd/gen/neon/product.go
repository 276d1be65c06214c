package main

import (
	"slices"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// tile keeps rows x width registers of the result, and adds an outer product to them for each k.
// The multiply-adds take a's numbers straight from their lanes, so a is loaded in whole registers
// wherever it has neighbours.
func tile(name string, rows, width int) {
	function(name, kernel.Tile, func() {
		sums := slices.Collect(slices.Chunk(vectors(rows*width), width))
		scope(func() {
			start := arg("start")
			eachRow(sums, start, arg("startStride"), func(i int) { fill(sums[i], start, 0) })
		})

		a, aStride, aStep, b, bStride, k := arg("a"), arg("aStride"), arg("aStep"), arg("b"), arg("bStride"), arg("k")
		down := []reg{general()} // from a to each row
		emit("MOVD $0, %v", down[0])
		for i := 1; i < rows; i++ {
			down = append(down, general())
			emit("ADD %v, %v, %v", aStride, down[i-1], down[i])
		}
		term := func(x func(row int) lane) {
			addOuter(sums, x, b)
			emit("ADD %v, %v", bStride, b)
		}

		when("along", aStep, 4, func() {
			repeat("along", k, 4, func() {
				x := vectors(rows)
				for i, v := range x {
					loadAt(v, a, down[i])
				}
				emit("ADD $16, %v", a)
				for p := range 4 {
					term(func(i int) lane { return lane{x[i], p} })
				}
			})
		})
		when("across", aStride, 4, func() {
			repeat("across", k, 2, func() {
				x := vectors((rows + 3) / 4)
				for range 2 {
					for i, v := range x { // no further than the last row, where a may end
						emit("%s %d(%v), F%d", map[int]string{1: "FMOVS", 2: "FMOVD", 4: "FMOVQ"}[min(4, rows-4*i)], 16*i, a, v)
					}
					emit("ADD %v, %v", aStep, a)
					term(func(i int) lane { return lane{x[i/4], i % 4} })
				}
			})
		})
		repeat("rest", k, 1, func() {
			x := vectors(rows)
			for i, v := range x {
				emit("FMOVS (%v)(%v), F%d", a, down[i], v)
			}
			emit("ADD %v, %v", aStep, a)
			term(func(i int) lane { return lane{x[i], 0} })
		})
		finish(sums, arg("cStride"))
	})
}

// addOuter adds x(i) times the row at b to each sums[i]. The row passes through two registers,
// which is all that the tallest tile has left; the processor renames them.
func addOuter(sums []group, x func(row int) lane, b reg) {
	inPairs(sums[0], func(_ group, at int) {
		pair := load(2, b, at)
		for i, row := range sums {
			fmlaBy(row[at:at+2], pair, x(i))
		}
	})
}

// eachRow runs body for each row, and moves p on between them.
func eachRow(rows []group, p, stride reg, body func(i int)) {
	for i := range rows {
		if i > 0 {
			emit("ADD %v, %v", stride, p)
		}
		body(i)
	}
}

// finish applies the argument f to the sums, and stores them at c. One row needs no stride.
func finish(sums []group, stride reg) {
	f, zero := arg("f"), zeros(1)
	when("relu", f, kernel.FinishReLU, func() {
		all := slices.Concat(sums...)
		fmax(all, all, zero)
	})
	when("gate", f, kernel.FinishGate, func() {
		gate := arg("gate")
		eachRow(sums, gate, stride, func(i int) {
			inPairs(sums[i], func(pair group, at int) {
				open := load(2, gate, at)
				fcmgt(open, open, zero)
				and(pair, pair, open)
			})
		})
	})
	c := arg("c")
	eachRow(sums, c, stride, func(i int) { store(sums[i], c, 0) })
}

// pack copies the first cache line of each row.
func pack() {
	function("packNarrow", kernel.Pack, func() {
		dst, src, stride := arg("dst"), arg("src"), arg("stride")
		repeat("row", arg("n"), 1, func() {
			store(load(line, src, 0), dst, 0)
			emit("ADD %v, %v", stride, src)
			advance(dst)
		})
	})
}

// transpose turns an 8 x 8 block: each quarter of it in registers, and their places as it stores them.
func transpose() {
	function("transposeNEON", kernel.Transpose, func() {
		src, dst := arg("src"), arg("dst")
		rows, between := make([]group, 8), make([]group, 8)
		eachRow(rows, src, arg("srcStride"), func(i int) { rows[i], between[i] = load(2, src, 0), vectors(2) })
		interleave := func(to, from []group, apart int, lanes string) {
			for i := range from {
				if i&apart == 0 {
					known("VTRN1", lanes)(to[i], from[i], from[i+apart])
					known("VTRN2", lanes)(to[i+apart], from[i], from[i+apart])
				}
			}
		}
		interleave(between, rows, 1, "S4")
		interleave(rows, between, 2, "D2")
		eachRow(rows, dst, arg("dstStride"), func(i int) { store(group{rows[i%4][i/4], rows[4+i%4][i/4]}, dst, 0) })
	})
}

// peak does nothing but the tiles' kind of multiply-add: 12 lines of them, n times.
func peak() {
	function("peakNEON", kernel.Peak, func() {
		sums, x := zeros(6*line), zeros(1)
		repeat("spin", arg("n"), 1, func() {
			for range 2 {
				fmlaBy(sums, slices.Repeat(x, len(sums)), lane{x[0], 0})
			}
		})
	})
}
