package main

import (
	"fmt"
	"slices"
)

// word writes an instruction that Go's assembler lacks, and what is meant, in LLVM's syntax.
// A test of package simd has LLVM disassemble the one and compares it with the other.
func word(bits int, format string, operands ...any) {
	emit("WORD $0x%08x // %s", bits, fmt.Sprintf(format, operands...))
}

// operation works on each register of d, and those beside it in n and m. A group of one is beside them all.
type operation func(d, n, m group)

func eachOf(write func(d, n, m int)) operation {
	return func(d, n, m group) {
		for i := range d {
			write(d[i], n[i%len(n)], m[i%len(m)])
		}
	}
}

func known(name, lanes string) operation {
	return eachOf(func(d, n, m int) { emit("%s V%d.%s, V%d.%s, V%d.%s", name, m, lanes, n, lanes, d, lanes) })
}

func encoded(name string, bits int) operation {
	return eachOf(func(d, n, m int) { word(bits|m<<16|n<<5|d, "%s v%d.4s, v%d.4s, v%d.4s", name, d, n, m) })
}

var (
	fadd  = encoded("fadd", 0x4e20d400)
	fsub  = encoded("fsub", 0x4ea0d400)
	fmul  = encoded("fmul", 0x6e20dc00)
	fdiv  = encoded("fdiv", 0x6e20fc00)
	fmax  = encoded("fmax", 0x4e20f400) // a NaN gets through, to be noticed
	fcmgt = encoded("fcmgt", 0x6ea0e400)
	fmla  = known("VFMLA", "S4") // d += n m
	fmls  = known("VFMLS", "S4") // d -= n m
	add   = known("VADD", "S4")
	addp  = known("VADDP", "S4") // the sums of neighbouring lanes, of n and then of m
	cmtst = known("VCMTST", "S4")
	and   = known("VAND", "B16")
	orr   = known("VORR", "B16")
)

func move(d, n group) { orr(d, n, n) }

func fsqrt(g group) {
	for _, v := range g {
		word(0x6ea1f800|v<<5|v, "fsqrt v%d.4s, v%d.4s", v, v)
	}
}

// lane is one float of a vector register.
type lane struct{ vector, index int }

// fmlaBy adds n times x to d.
func fmlaBy(d, n group, x lane) {
	for i := range d {
		word(0x4f801000|x.index&1<<21|x.vector<<16|x.index>>1<<11|n[i]<<5|d[i],
			"fmla v%d.4s, v%d.4s, v%d.s[%d]", d[i], n[i], x.vector, x.index)
	}
}

func zeros(n int) group {
	g := vectors(n)
	for _, v := range g {
		emit("VMOVI $0, V%d.B16", v)
	}
	return g
}

// splat returns a register with the 32 bits in each lane.
func splat(bits int) group {
	g := vectors(1)
	scope(func() {
		r := general()
		emit("MOVD $%#x, %v", bits, r)
		emit("VDUP %v, V%d.S4", r, g[0])
	})
	return g
}

// load takes n registers and fills them.
func load(n int, p reg, from int) group { return fill(vectors(n), p, from) }

// fill reads an even number of registers, from so many registers' lengths past p.
func fill(g group, p reg, from int) group {
	for i := 0; i < len(g); i += 2 {
		emit("FLDPQ %d(%v), (F%d, F%d)", 16*(from+i), p, g[i], g[i+1])
	}
	return g
}

// store is the reverse of fill.
func store(g group, p reg, from int) {
	for i := 0; i < len(g); i += 2 {
		emit("FSTPQ (F%d, F%d), %d(%v)", g[i], g[i+1], 16*(from+i), p)
	}
}

// indexed moves one register from or to the address p + offset.
func indexed(name string, bits int) func(v int, p, offset reg) {
	return func(v int, p, offset reg) {
		word(bits|int(offset<<16|p<<5)|v, "%s q%d, [x%d, x%d]", name, v, p, offset)
	}
}

var loadAt, storeAt = indexed("ldr", 0x3ce06800), indexed("str", 0x3ca06800)

// inPairs runs body on each two registers of g and their place in it, each time in a scope.
func inPairs(g group, body func(pair group, at int)) {
	for i, pair := range slices.Collect(slices.Chunk(g, 2)) {
		scope(func() { body(pair, 2*i) })
	}
}

// advance moves each pointer on by one line.
func advance(pointers ...reg) {
	for _, p := range pointers {
		emit("ADD $%d, %v", 16*line, p)
	}
}

// total adds up a line by halves, and stores the sum.
func total(g group, address string) {
	fadd(g[:2], g[:2], g[2:])
	sum, rest := g[:1], g[1:2]
	fadd(sum, sum, rest)
	emit("VDUP V%d.D[1], V%d.D2", sum[0], rest[0])
	fadd(sum, sum, rest)
	emit("VDUP V%d.S[1], V%d.S4", sum[0], rest[0])
	emit("FADDS F%d, F%d", rest[0], sum[0])
	emit("FMOVS F%d, %s", sum[0], address)
}
