// Package simd holds the float32 kernels that training and inference spend their time in.
//
// Each has four forms: AVX-512, AVX2 and NEON assembly, which gen writes, and plain Go, which runs
// everywhere else and is the twin that the others are tested against. A [Kernels] is one of
// those paths. Paths may round differently, but on each of them a row of a result depends only on
// that row of the input, and skipping zeros does not change it.
//
// Widths are multiples of [Pad]. Wrong shapes panic; the indexes in a [Sparse] are trusted.
package simd

//go:generate go run -C gen . -out ../asm_amd64.s -stubs ../asm_amd64.go -pkg simd
//go:generate go run -C gen ./neon ..

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/trashgym/trashgym/internal/input"
)

// Variable is the environment variable that forces a path.
const Variable = "TRASHGYM_KERNELS"

// Pad divides the width of every matrix. It is one cache line.
const Pad = 16

// Padded rounds a width up to a multiple of Pad.
func Padded(width int) int { return (width + Pad - 1) / Pad * Pad }

// Paths lists the paths that this processor can run, fastest first.
func Paths() []*Kernels {
	return append(vectorPaths(), &Kernels{name: "portable", product: multiplyGo, transposedDepth: 72})
}

// Active returns the path that Variable names, or else the fastest.
var Active = sync.OnceValues(func() (*Kernels, error) { return choose(os.Getenv(Variable)) })

func choose(name string) (*Kernels, error) {
	paths := Paths()
	if name == "" {
		return paths[0], nil
	}
	names := make([]string, len(paths))
	for i, k := range paths {
		names[i] = k.name
	}
	i, err := input.Choice(name, names)
	if err != nil {
		return nil, fmt.Errorf("%s must name a kernel path of this processor: %w", Variable, err)
	}
	return paths[i], nil
}

// Floats returns n zeros that start on a cache line.
func Floats(n int) []float32 { return aligned(make([]float32, n+Pad))[:n:n] }

// aligned drops the floats that come before a cache line starts, which are fewer than Pad.
func aligned(s []float32) []float32 { return s[-uintptr(unsafe.Pointer(&s[0]))/4%Pad:] }

// Matrix is a dense matrix, stored row after row.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, Floats(rows * cols)} }

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Top returns the first rows of m.
func (m Matrix) Top(rows int) Matrix { return Matrix{rows, m.Cols, m.Data[:rows*m.Cols]} }

func (m Matrix) is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && len(m.Data) == rows*cols
}

// Sparse is a vector given by its non-zero entries.
type Sparse struct {
	Index []int32
	Value []float32
}

// Below returns the entries whose indexes, which rise, are under the limit.
func (s Sparse) Below(limit int) Sparse {
	n, _ := slices.BinarySearch(s.Index, int32(limit))
	return Sparse{s.Index[:n], s.Value[:n]}
}

func require(shapesFit bool) {
	if !shapesFit {
		panic("simd: the shapes do not fit")
	}
}
