package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // The instructions read as assembly this way.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // Likewise.
	"github.com/mmcloughlin/avo/reg"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// tile keeps rows x vectors of the result in registers, and adds an outer product to it for each k.
func (s isa) tile(name string, rows, vectors int) {
	TEXT(name, NOSPLIT, kernel.Tile)
	Pragma("noescape")
	sums := s.loadRows(rows, vectors, arg("start"), arg("startStride"))

	a, aStride, aStep, b, bStride := arg("a"), arg("aStride"), arg("aStep"), arg("b"), arg("bStride")
	lower := GP64() // row 3 of a: an address can scale a stride by 1 or 2, but not by 3 or 5
	if rows > 3 {
		LEAQ(Mem{Base: a, Index: aStride, Scale: 2}, lower)
		ADDQ(aStride, lower)
	}
	k := arg("k")
	down := func(i int) Mem { return strided([]reg.Register{a, lower}[i/3], aStride, i%3) }
	term := func(b Mem, a func(i int) Mem) {
		var row []reg.VecVirtual
		for j := range vectors {
			row = append(row, s.load(b.Offset(4*s.lanes*j)))
		}
		for i := range rows {
			x := s.broadcast(a(i))
			for j := range vectors {
				VFMADD231PS(row[j], x, sums[i][j])
			}
		}
	}

	// With 256-bit vectors the loop's own counting is a fifth of its instructions, which tells on a core
	// that is shared. So where a has neighbouring terms, or neighbouring rows, take three terms at a time.
	if s.lanes == 8 && rows == 6 {
		const terms = 3
		bLeap, aLeap := GP64(), GP64()
		LEAQ(strided(bStride, bStride, terms-1), bLeap)
		LEAQ(strided(aStep, aStep, terms-1), aLeap)
		unrolled := func(label string, apart reg.Register, at func(i, p int) Mem) {
			CMPQ(apart, U8(4))
			JNE(LabelRef(label + "Done"))
			SUBQ(U8(terms), k)
			JLT(LabelRef(label + "Rest"))
			Label(label)
			for p := range terms {
				term(strided(b, bStride, p), func(i int) Mem { return at(i, p) })
			}
			ADDQ(bLeap, b)
			ADDQ(aLeap, a)
			ADDQ(aLeap, lower)
			SUBQ(U8(terms), k)
			JGE(LabelRef(label))
			Label(label + "Rest")
			ADDQ(U8(terms), k)
			Label(label + "Done")
		}
		unrolled("along", aStep, func(i, p int) Mem { return down(i).Offset(4 * p) })
		unrolled("across", aStride, func(i, p int) Mem { return strided(a, aStep, p).Offset(4 * i) })
	}

	repeat("product", k, func() {
		term(Mem{Base: b}, down)
		ADDQ(bStride, b)
		ADDQ(aStep, a)
		if rows > 3 {
			ADDQ(aStep, lower)
		}
	})
	s.finish(sums, arg("cStride"))
}

// strided addresses the place 0, 1 or 2 strides after base.
func strided(base, stride reg.Register, n int) Mem {
	if n == 0 {
		return Mem{Base: base}
	}
	return Mem{Base: base, Index: stride, Scale: uint8(n)}
}

// loadRows moves p on as it goes.
func (s isa) loadRows(rows, vectors int, p, stride reg.Register) [][]reg.VecVirtual {
	block := make([][]reg.VecVirtual, rows)
	for i := range block {
		if i > 0 {
			ADDQ(stride, p)
		}
		for j := range vectors {
			block[i] = append(block[i], s.load(s.at(p, j)))
		}
	}
	return block
}

// finish applies the argument f to the sums, stores them at c and returns.
func (s isa) finish(sums [][]reg.VecVirtual, stride reg.Register) {
	each := func(p reg.Register, do func(sum reg.VecVirtual, m Mem)) {
		for i, row := range sums {
			if i > 0 && p != nil {
				ADDQ(stride, p)
			}
			for j, sum := range row {
				do(sum, s.at(p, j))
			}
		}
	}
	f, zero := arg("f"), s.zero()
	CMPQ(f, U8(kernel.FinishReLU))
	JNE(LabelRef("gate"))
	each(nil, func(sum reg.VecVirtual, _ Mem) {
		VMAXPS(sum, zero, sum) // in this order a NaN gets through, to be noticed
	})
	Label("gate")
	CMPQ(f, U8(kernel.FinishGate))
	JNE(LabelRef("store"))
	each(arg("gate"), func(sum reg.VecVirtual, m Mem) {
		const less = U8(1)
		if s.lanes == 16 {
			open := K()
			VCMPPS(less, m, zero, open)
			VMOVAPS_Z(sum, open, sum)
		} else {
			open := s.vector()
			VCMPPS(less, m, zero, open)
			VANDPS(open, sum, sum)
		}
	})
	Label("store")
	each(arg("c"), func(sum reg.VecVirtual, m Mem) { VMOVUPS(sum, m) })
	done()
}

// pack copies the first cache line of each row.
func pack() {
	TEXT("packNarrow", NOSPLIT, kernel.Pack)
	Pragma("noescape")
	dst, src, stride := arg("dst"), arg("src"), arg("stride")
	repeat("row", arg("n"), func() {
		for j := range 2 {
			VMOVUPS(avx2.load(avx2.at(src, j)), avx2.at(dst, j))
		}
		ADDQ(stride, src)
		ADDQ(U8(64), dst)
	})
	done()
}

// transpose turns an 8 x 8 block. AVX-512 machines use it too.
func transpose() {
	TEXT("transposeAVX2", NOSPLIT, kernel.Transpose)
	Pragma("noescape")
	var r [8]reg.VecVirtual
	for i, row := range avx2.loadRows(8, 1, arg("src"), arg("srcStride")) {
		r[i] = row[0]
	}
	// Three rounds, each of which interleaves pairs of rows at twice the grain of the last.
	for _, round := range []struct {
		apart     int
		low, high func(b, a, dst Op)
	}{
		{1, func(b, a, d Op) { VUNPCKLPS(b, a, d) }, func(b, a, d Op) { VUNPCKHPS(b, a, d) }},
		{2, func(b, a, d Op) { VUNPCKLPD(b, a, d) }, func(b, a, d Op) { VUNPCKHPD(b, a, d) }},
		{4, func(b, a, d Op) { VPERM2F128(U8(0x20), b, a, d) }, func(b, a, d Op) { VPERM2F128(U8(0x31), b, a, d) }},
	} {
		for i := range r {
			if i&round.apart == 0 {
				low, high := YMM(), YMM()
				round.low(r[i+round.apart], r[i], low)
				round.high(r[i+round.apart], r[i], high)
				r[i], r[i+round.apart] = low, high
			}
		}
	}
	dst, stride := arg("dst"), arg("dstStride")
	for _, i := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
		VMOVUPS(r[i], Mem{Base: dst})
		ADDQ(stride, dst)
	}
	done()
}

// peak does nothing but independent multiply-adds: 12 vectors of them, n times.
func (s isa) peak() {
	TEXT("peak"+s.name, NOSPLIT, kernel.Peak)
	x := s.zero()
	var sums [12]reg.VecVirtual
	for i := range sums {
		sums[i] = s.zero()
	}
	repeat("spin", arg("n"), func() {
		for _, sum := range sums {
			VFMADD231PS(x, x, sum)
		}
	})
	done()
}
