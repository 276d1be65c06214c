package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // The instructions read as assembly this way.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // Likewise.
	"github.com/mmcloughlin/avo/reg"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// eachEntry runs body with the row of w and the address of the value, for each of the n entries.
func eachEntry(body func(row reg.Register, value Mem)) {
	w, stride, index, value := arg("w"), arg("stride"), arg("index"), arg("value")
	repeat("entry", arg("n"), func() {
		row := GP64()
		MOVLQSX(Mem{Base: index}, row)
		IMULQ(stride, row)
		ADDQ(w, row)
		body(row, Mem{Base: value})
		ADDQ(U8(4), index)
		ADDQ(U8(4), value)
	})
}

func (s isa) gather(vectors int) {
	TEXT(fmt.Sprintf("gather%s_%d", s.name, vectors*s.lanes), NOSPLIT, kernel.Gather)
	Pragma("noescape")
	sums := s.loadRows(1, vectors, arg("start"), nil)
	eachEntry(func(row reg.Register, value Mem) {
		x := s.broadcast(value)
		for j, sum := range sums[0] {
			VFMADD231PS(s.at(row, j), x, sum)
		}
	})
	s.finish(sums, nil)
}

func (s isa) scatter(vectors int) {
	TEXT(fmt.Sprintf("scatter%s_%d", s.name, vectors*s.lanes), NOSPLIT, kernel.Scatter)
	Pragma("noescape")
	y := s.loadRows(1, vectors, arg("y"), nil)[0]
	eachEntry(func(row reg.Register, value Mem) {
		x := s.broadcast(value)
		for j := range y {
			sum := s.load(s.at(row, j))
			VFMADD231PS(y[j], x, sum)
			VMOVUPS(sum, s.at(row, j))
		}
	})
	done()
}

func (s isa) dots() {
	TEXT("dots"+s.name, NOSPLIT, kernel.Dots)
	Pragma("noescape")
	y, width := arg("y"), arg("width")
	eachEntry(func(row reg.Register, value Mem) {
		sums := []reg.VecVirtual{s.zero()}
		if s.lanes == 8 {
			sums = append(sums, s.zero())
		}
		i := GP64()
		XORQ(i, i)
		Label("column")
		for j, sum := range sums {
			x := s.load(s.at(y, j).Idx(i, 4))
			VFMADD231PS(s.at(row, j).Idx(i, 4), x, sum)
		}
		ADDQ(U8(16), i)
		CMPQ(i, width)
		JLT(LabelRef("column"))
		for _, sum := range sums[1:] {
			VADDPS(sum, sums[0], sums[0])
		}
		VMOVSS(s.total(sums[0]), value)
	})
	done()
}

// compress loops over x. For each vector, pack stores the non-zero values and their indexes,
// and some rubbish after them, and returns their count.
func (s isa) compress(pack func(x, zero, first reg.VecVirtual, index, value Mem) reg.Register) {
	x, index, value, count := arg("x"), arg("index"), arg("value"), GP64()
	XORQ(count, count)
	zero, first, step, lanes := s.zero(), s.zero(), s.vector(), GP32()
	MOVL(U32(s.lanes), lanes)
	VMOVD(lanes, step.AsX())
	VPBROADCASTD(step.AsX(), step)
	repeat("vector", arg("vectors"), func() {
		found := pack(s.load(Mem{Base: x}), zero, first, Mem{Base: index}.Idx(count, 4), Mem{Base: value}.Idx(count, 4))
		ADDQ(found, count)
		VPADDD(step, first, first)
		s.advance(x)
	})
	Store(count, ReturnIndex(0))
	done()
}

const notEqual = U8(4)

func compressAVX512() {
	lanes := GLOBL("laneNumbers", RODATA|NOPTR)
	for i := range 16 {
		DATA(4*i, U32(i))
	}
	TEXT("compressAVX512", NOSPLIT, kernel.Compress)
	Pragma("noescape")
	numbers := avx512.load(lanes)
	avx512.compress(func(x, zero, first reg.VecVirtual, index, value Mem) reg.Register {
		keep, indexes, found := K(), ZMM(), GP64()
		VCMPPS(notEqual, zero, x, keep)
		VPADDD(numbers, first, indexes)
		// Compressing straight to memory is many times slower on some processors.
		VCOMPRESSPS_Z(x, keep, x)
		VPCOMPRESSD_Z(indexes, keep, indexes)
		VMOVUPS(x, value)
		VMOVUPS(indexes, index)
		KMOVW(keep, found.As32())
		POPCNTQ(found, found)
		return found
	})
}

func compressAVX2() {
	// For each set of lanes, their numbers, a byte each.
	orders := GLOBL("laneOrders", RODATA|NOPTR)
	for set := range 256 {
		order := uint64(0)
		for i, lane := range kernel.Lanes(set) {
			order |= uint64(lane) << (8 * i)
		}
		DATA(8*set, U64(order))
	}
	TEXT("compressAVX2", NOSPLIT, kernel.Compress)
	Pragma("noescape")
	table := GP64()
	LEAQ(orders, table)
	avx2.compress(func(x, zero, first reg.VecVirtual, index, value Mem) reg.Register {
		order, found := YMM(), GP64()
		VCMPPS(notEqual, zero, x, order)
		VMOVMSKPS(order, found.As32())
		VPMOVZXBD(Mem{Base: table}.Idx(found, 8), order)
		VPERMPS(x, order, x)
		VPADDD(first, order, order)
		VMOVUPS(x, value)
		VMOVUPS(order, index)
		POPCNTQ(found, found)
		return found
	})
}
