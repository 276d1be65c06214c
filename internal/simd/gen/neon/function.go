package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

// The output so far, and the function that is being written.
var (
	code, stubs strings.Builder
	signature   *gotypes.Signature // arguments lie on the stack as they do on amd64
	used        struct{ general, vector int }
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// function writes a leaf with no frame. Go's callers save all registers that it may take.
func function(name, declaration string, body func()) {
	signature = must(gotypes.ParseSignature(declaration))
	declaration = "func " + name + strings.TrimPrefix(declaration, "func")
	fmt.Fprintf(&stubs, "\n//go:noescape\n%s\n", declaration)
	fmt.Fprintf(&code, "\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", declaration, name, signature.Bytes())
	scope(body)
	emit("RET")
}

func emit(format string, operands ...any) { fmt.Fprintf(&code, "\t"+format+"\n", operands...) }

func label(name string) { fmt.Fprintf(&code, "\n%s:\n", name) }

// scope frees the registers that body takes.
func scope(body func()) {
	before := used
	body()
	used = before
}

// reg is a general register.
type reg int

func (r reg) String() string { return fmt.Sprintf("R%d", int(r)) }

// general takes one of R0 to R15. That keeps clear of the linker's R16 and R17, of R18, which
// macOS, Windows and Android reserve, and of Go's own R26 to R30.
func general() reg {
	if used.general++; used.general > 16 {
		panic("out of general registers")
	}
	return reg(used.general - 1)
}

// group is some vector registers, by number.
type group []int

// line is the registers that a cache line fills.
const line = 4

// vectors takes n neighbouring vector registers.
func vectors(n int) (g group) {
	if used.vector += n; used.vector > 32 {
		panic("out of vector registers")
	}
	for i := range n {
		g = append(g, used.vector-n+i)
	}
	return g
}

func arg(name string) reg {
	r := general()
	emit("MOVD %s, %v", must(signature.Params().Lookup(name).Resolve()).Addr.Asm(), r)
	return r
}

func result() string { return must(signature.Results().At(0).Resolve()).Addr.Asm() }

// repeat runs body and takes step off n, for as long as n has that much left.
func repeat(name string, n reg, step int, body func()) {
	emit("SUBS $%d, %v", step, n)
	emit("BLT %sDone", name)
	label(name)
	scope(body)
	emit("SUBS $%d, %v", step, n)
	emit("BGE %s", name)
	label(name + "Done")
	if step > 1 {
		emit("ADD $%d, %v", step, n)
	}
}

// when runs body if r has the value.
func when(name string, r reg, value int, body func()) {
	emit("CMP $%d, %v", value, r)
	emit("BNE %sSkip", name)
	scope(body)
	label(name + "Skip")
}
