package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // The instructions read as assembly this way.
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // Likewise.
	"github.com/mmcloughlin/avo/reg"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// constants broadcasts the first n numbers that the argument k points to.
func (s isa) constants(n int) []reg.VecVirtual {
	k, all := arg("k"), make([]reg.VecVirtual, n)
	for i := range all {
		all[i] = s.broadcast(Mem{Base: k, Disp: 4 * i})
	}
	return all
}

// claim asks ahead for memory that will be written. Other cores have it in their caches, and without
// this each store would wait in turn for them to give it up.
func claim(pointers ...reg.Register) {
	const ahead = 1024
	for _, p := range pointers {
		LEAQ(Mem{Base: p, Disp: ahead}, reg.RAX)
		Comment("PREFETCHW (AX), which Go's assembler lacks")
		Instruction(&ir.Instruction{Opcode: "BYTE $0x0f; BYTE $0x0d; BYTE $0x08", Inputs: []Op{reg.RAX}})
	}
}

func (s isa) drain() {
	TEXT("drain"+s.name, NOSPLIT, kernel.Drain)
	Pragma("noescape")
	dst, src, zero := arg("dst"), arg("src"), s.zero()
	repeat("vector", arg("vectors"), func() {
		claim(src, dst)
		x := s.load(Mem{Base: src})
		VADDPS(Mem{Base: dst}, x, x)
		VMOVUPS(x, Mem{Base: dst})
		VMOVUPS(zero, Mem{Base: src})
		s.advance(dst, src)
	})
	done()
}

func (s isa) sumSquares() {
	TEXT("sumSquares"+s.name, NOSPLIT, kernel.SumSquares)
	Pragma("noescape")
	p, sum := arg("x"), s.zero()
	repeat("vector", arg("vectors"), func() {
		x := s.load(Mem{Base: p})
		VFMADD231PS(x, x, sum)
		s.advance(p)
	})
	result, err := ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(s.total(sum), result.Addr)
	done()
}

func (s isa) adam() {
	TEXT("adam"+s.name, NOSPLIT, kernel.Adam)
	Pragma("noescape")
	k := s.constants(8)
	scale, beta1, rest1, beta2, rest2, rate, epsilon, flush := k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]
	w, mean, square, grad, zero := arg("w"), arg("mean"), arg("square"), arg("grad"), s.zero()
	blend := func(p reg.Register, beta, rest, x reg.VecVirtual) reg.VecVirtual {
		moment := s.load(Mem{Base: p})
		VFMADD213PS(flush, beta, moment)
		VFMADD231PS(x, rest, moment)
		VSUBPS(flush, moment, moment)
		VMOVUPS(moment, Mem{Base: p})
		return moment
	}
	repeat("vector", arg("vectors"), func() {
		claim(w, grad)
		g := s.vector()
		VMULPS(Mem{Base: grad}, scale, g)
		VMOVUPS(zero, Mem{Base: grad})
		m := blend(mean, beta1, rest1, g)
		VMULPS(g, g, g)
		v := blend(square, beta2, rest2, g)
		VSQRTPS(v, v)
		VADDPS(epsilon, v, v)
		VDIVPS(v, m, m)
		VFNMADD213PS(Mem{Base: w}, rate, m)
		VMOVUPS(m, Mem{Base: w})
		s.advance(w, mean, square, grad)
	})
	done()
}

// exp splits x into n ln 2 + r, takes a polynomial for e^r, and adds n to its exponent.
func (s isa) exp() {
	TEXT("exp"+s.name, NOSPLIT, kernel.Exp)
	Pragma("noescape")
	k := s.constants(12)
	floor, log2e, round, ln2High, ln2Low, terms := k[0], k[1], k[2], k[3], k[4], k[5:]
	dst, src := arg("dst"), arg("src")
	repeat("vector", arg("vectors"), func() {
		r, shifted, n, y := s.vector(), s.vector(), s.vector(), s.vector()
		VMAXPS(Mem{Base: src}, floor, r)
		VMOVAPS(round, shifted)
		VFMADD231PS(r, log2e, shifted) // its low bits are now n
		VSUBPS(round, shifted, n)
		VFNMADD231PS(n, ln2High, r)
		VFNMADD231PS(n, ln2Low, r)
		VMOVAPS(terms[0], y)
		for _, term := range terms[1:] {
			VFMADD213PS(term, r, y)
		}
		VPSLLD(U8(23), shifted, shifted)
		VPADDD(shifted, y, y)
		VMOVUPS(y, Mem{Base: dst})
		s.advance(dst, src)
	})
	done()
}
