// Command gen writes the amd64 kernels of package simd, and gen/neon those of arm64. They are a
// module of their own, so that programs that use trashgym do not depend on avo.
//
// Each kernel is described once, for both instruction sets.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // The instructions read as assembly this way.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // Likewise.
	"github.com/mmcloughlin/avo/reg"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// isa is an instruction set.
type isa struct {
	name   string
	lanes  int
	vector func() reg.VecVirtual
}

var (
	avx2   = isa{"AVX2", 8, YMM}
	avx512 = isa{"AVX512", 16, ZMM}
)

func main() {
	ConstraintExpr("!purego")
	for _, rows := range kernel.TileHeights {
		avx2.tile(fmt.Sprint("tileNarrow", rows), rows, 2)
		for _, vectors := range []int{4, 2, 1} {
			avx512.tile(fmt.Sprintf("tileAVX512_%dx%d", rows, vectors*avx512.lanes), rows, vectors)
		}
	}
	for _, s := range []isa{avx2, avx512} {
		for vectors := 8; vectors*s.lanes >= 16; vectors /= 2 {
			s.gather(vectors)
			s.scatter(vectors)
		}
		s.dots()
		s.drain()
		s.sumSquares()
		s.adam()
		s.exp()
		s.peak()
	}
	compressAVX2()
	compressAVX512()
	pack()
	transpose()
	Generate()
}

func arg(name string) reg.Register { return Load(Param(name), GP64()) }

// at returns the address of the i'th vector from p.
func (s isa) at(p reg.Register, i int) Mem { return Mem{Base: p, Disp: 4 * s.lanes * i} }

func (s isa) load(m Mem) reg.VecVirtual {
	v := s.vector()
	VMOVUPS(m, v)
	return v
}

func (s isa) broadcast(m Mem) reg.VecVirtual {
	v := s.vector()
	VBROADCASTSS(m, v)
	return v
}

func (s isa) zero() reg.VecVirtual {
	v := s.vector()
	VXORPS(v, v, v)
	return v
}

// repeat runs body n times, which may be none.
func repeat(label string, n reg.Register, body func()) {
	TESTQ(n, n)
	JZ(LabelRef(label + "Done"))
	Label(label)
	body()
	DECQ(n)
	JNZ(LabelRef(label))
	Label(label + "Done")
}

// advance moves each pointer on by one vector.
func (s isa) advance(pointers ...reg.Register) {
	for _, p := range pointers {
		ADDQ(U8(4*s.lanes), p)
	}
}

// total adds up the lanes of v.
func (s isa) total(v reg.VecVirtual) reg.Register {
	half := YMM()
	if s.lanes == 16 {
		VEXTRACTF64X4(U8(1), v, half)
		VADDPS(half, v.AsY(), v.AsY())
	}
	x, y := v.AsX(), half.AsX()
	VEXTRACTF128(U8(1), v.AsY(), y)
	VADDPS(y, x, x)
	VMOVHLPS(x, x, y)
	VADDPS(y, x, x)
	VMOVSHDUP(x, y)
	VADDSS(y, x, x)
	return x
}

func done() {
	VZEROUPPER()
	RET()
}
