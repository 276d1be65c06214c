package main

import (
	"fmt"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// eachEntry runs body with the row of w and the value, for each of the n entries. These loops
// wait for loads, so they fetch the values four at a time and the indexes two at a time.
func eachEntry(body func(row reg, value lane)) {
	w, stride, index, value, n := arg("w"), arg("stride"), arg("index"), arg("value"), arg("n")
	x, rows := vectors(1)[0], []reg{general(), general(), general(), general()}
	use := func(rows []reg) {
		for _, row := range rows {
			emit("UMADDL %v, %v, %v, %v", stride, w, row, row)
		}
		for i, row := range rows {
			body(row, lane{x, i})
		}
	}
	repeat("four", n, 4, func() {
		emit("LDPW (%v), (%v, %v)", index, rows[0], rows[1])
		emit("LDPW 8(%v), (%v, %v)", index, rows[2], rows[3])
		emit("FMOVQ (%v), F%d", value, x)
		emit("ADD $16, %v", index)
		emit("ADD $16, %v", value)
		use(rows)
	})
	repeat("rest", n, 1, func() {
		emit("MOVWU.P 4(%v), %v", index, rows[0])
		emit("FMOVS.P 4(%v), F%d", value, x)
		use(rows[:1])
	})
}

func gather(width int) {
	function(fmt.Sprint("gatherNEON_", 4*width), kernel.Gather, func() {
		sums := []group{load(width, arg("start"), 0)}
		eachEntry(func(row reg, value lane) { addOuter(sums, func(int) lane { return value }, row) })
		finish(sums, 0)
	})
}

func scatter(width int) {
	function(fmt.Sprint("scatterNEON_", 4*width), kernel.Scatter, func() {
		y := load(width, arg("y"), 0)
		eachEntry(func(row reg, value lane) {
			inPairs(y, func(pair group, at int) {
				sum := load(2, row, at)
				fmlaBy(sum, pair, value)
				store(sum, row, at)
			})
		})
	})
}

func dots() {
	function("dotsNEON", kernel.Dots, func() {
		w, stride, index, value := arg("w"), arg("stride"), arg("index"), arg("value")
		repeat("entry", arg("n"), 1, func() {
			row, y, sums := general(), arg("y"), zeros(line)
			emit("MOVWU.P 4(%v), %v", index, row)
			emit("UMADDL %v, %v, %v, %v", stride, w, row, row)
			repeat("column", arg("width"), 4*line, func() {
				fmla(sums, load(line, y, 0), load(line, row, 0))
				advance(y, row)
			})
			total(sums, "("+value.String()+")")
			emit("ADD $4, %v", value)
		})
	})
}

// compress stores each register's non-zero values and their indexes, and some rubbish after them,
// which the next register's overwrite. A table says which bytes to take for each set of lanes.
func compress() {
	const sets, weights, numbers = 16, 16 * 16, 17 * 16 // the table's rows, and where two more lie
	fmt.Fprintln(&code)
	data := func(at, bits int) { fmt.Fprintf(&code, "DATA compressTable<>+%d(SB)/4, $0x%08x\n", at, bits) }
	for set := range sets {
		for i, from := range kernel.Lanes(set) {
			data(16*set+4*i, 0x03020100+0x04040404*from)
		}
	}
	for i := range 4 { // summed over a set, the low half is where its row lies, and the high half its size in bytes
		data(weights+4*i, 4<<16|16<<i)
	}
	for i := range 4 {
		data(numbers+4*i, i)
	}
	fmt.Fprintf(&code, "GLOBL compressTable<>(SB), RODATA|NOPTR, $%d\n", numbers+16)

	function("compressNEON", kernel.Compress, func() {
		p, index, value, table, size := arg("x"), arg("index"), arg("value"), general(), general()
		emit("MOVD $compressTable<>(SB), %v", table)
		emit("MOVD $0, %v", size)
		constants, magnitude, four := load(2, table, sets), splat(1<<31-1), splat(4)
		weight, indexes := constants[:1], constants[1:]
		repeat("vector", arg("vectors"), 1, func() {
			x, found := load(line, p, 0), vectors(line)
			cmtst(found, x, magnitude)
			and(found, found, weight)
			addp(found[:2], group{found[0], found[2]}, group{found[1], found[3]})
			addp(found[:1], found[:1], found[1:2])
			two, part, order, kept := general(), general(), vectors(1)[0], vectors(1)[0]
			for i, v := range x {
				if i%2 == 0 {
					emit("VMOV V%d.D[%d], %v", found[0], i/2, two)
				}
				emit("UBFX $%d, %v, $16, %v", i%2*32, two, part)
				loadAt(order, table, part)
				keep := func(from int, to reg) {
					emit("VTBL V%d.B16, [V%d.B16], V%d.B16", order, from, kept)
					storeAt(kept, to, size)
				}
				keep(v, value)
				keep(indexes[0], index)
				emit("UBFX $%d, %v, $16, %v", i%2*32+16, two, part)
				emit("ADD %v, %v", part, size)
				add(indexes, indexes, four)
			}
			advance(p)
		})
		emit("LSR $2, %v", size)
		emit("MOVD %v, %s", size, result())
	})
}
