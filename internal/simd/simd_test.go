package simd

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// bench hands out unaligned buffers between guards of NaN, which spoil a result if they are read
// and are checked afterwards in case they were written.
type bench struct {
	*rand.Rand
	guards [][]float32
}

func (b *bench) floats(n int) []float32 {
	before := 32 + b.IntN(16)
	all := slices.Repeat([]float32{float32(math.NaN())}, before+n+32)
	b.guards = append(b.guards, all[:before], all[before+n:])
	s := all[before : before+n : before+n]
	for i := range s {
		s[i] = float32(b.IntN(2)) * float32(b.NormFloat64())
	}
	return s
}

func (b *bench) matrix(rows, cols int) Matrix { return Matrix{rows, cols, b.floats(rows * cols)} }

func (b *bench) width() int { return Pad * (1 + b.IntN(17)) }

// height is often 1, for which NEON has a tile of its own.
func (b *bench) height() int { return []int{1, b.IntN(20), b.IntN(20)}[b.IntN(3)] }

func (b *bench) sparse(size int) Sparse {
	var index []int32
	for _, i := range b.Perm(size)[:b.IntN(size+1)] {
		index = append(index, int32(i))
	}
	return Sparse{index, b.floats(len(index))}
}

// kernelCases run each kernel on random shapes and return all that it wrote.
var kernelCases = map[string]func(k *Kernels, b *bench) []float32{
	"Layer": func(k *Kernels, b *bench) []float32 {
		m, n, d := b.height(), b.width(), 1+b.IntN(300)
		y := b.matrix(m, n)
		k.Layer(y, b.matrix(m, d), b.matrix(d, n), b.floats(n))
		return y.Data
	},
	"InputGradient": func(k *Kernels, b *bench) []float32 {
		m, n, d := b.height(), b.width(), 1+b.IntN(300)
		dx := b.matrix(m, n)
		k.InputGradient(dx, b.matrix(m, d), b.matrix(d, n), b.matrix(m, n))
		return dx.Data
	},
	"WeightGradient": func(k *Kernels, b *bench) []float32 {
		m, n, d := max(1, b.height()), b.width(), 1+b.IntN(300)
		dw := b.matrix(m, n)
		k.WeightGradient(dw, b.matrix(d, m), b.matrix(d, n))
		return dw.Data
	},
	"BiasGradient": func(k *Kernels, b *bench) []float32 {
		db := b.floats(b.width())
		k.BiasGradient(db, b.matrix(1+b.IntN(300), len(db)))
		return db
	},
	"Transpose": func(k *Kernels, b *bench) []float32 {
		dst := b.matrix(b.width(), b.width())
		k.Transpose(dst, b.matrix(dst.Cols, dst.Rows))
		return dst.Data
	},
	"Compress": func(k *Kernels, b *bench) []float32 {
		x := b.floats(b.IntN(100))
		index := make([]int32, len(x)+32)
		dst := Sparse{index[:len(x)], b.floats(len(x))}
		n := k.Compress(dst, x)
		out := slices.Clone(dst.Value[:n])
		for _, i := range slices.Concat(index[:n], index[len(x):]) {
			out = append(out, float32(i))
		}
		return out
	},
	"SparseLayer": func(k *Kernels, b *bench) []float32 {
		w := b.matrix(1+b.IntN(50), b.width())
		y := b.floats(w.Cols)
		k.SparseLayer(y, b.sparse(w.Rows), w, b.floats(w.Cols))
		return y
	},
	"SparseInputGradient": func(k *Kernels, b *bench) []float32 {
		w := b.matrix(1+b.IntN(50), b.width())
		dx := b.floats(w.Cols)
		k.SparseInputGradient(dx, b.sparse(w.Rows), w, b.floats(w.Cols))
		return dx
	},
	"SparseProduct": func(k *Kernels, b *bench) []float32 {
		w := b.matrix(1+b.IntN(50), b.width())
		y := b.floats(w.Cols)
		k.SparseProduct(y, b.sparse(w.Rows), w)
		return y
	},
	"AddOuter": func(k *Kernels, b *bench) []float32 {
		w := b.matrix(1+b.IntN(50), b.width())
		k.AddOuter(w, b.sparse(w.Rows), b.floats(w.Cols))
		return w.Data
	},
	"Dots": func(k *Kernels, b *bench) []float32 {
		w := b.matrix(1+b.IntN(50), b.width())
		dst := b.sparse(w.Rows)
		k.Dots(dst, w, b.floats(w.Cols))
		return dst.Value
	},
	"Drain": func(k *Kernels, b *bench) []float32 {
		dst := b.floats(b.IntN(100))
		src := b.floats(len(dst))
		k.Drain(dst, src)
		return slices.Concat(dst, src)
	},
	"SumSquares": func(k *Kernels, b *bench) []float32 { return []float32{k.SumSquares(b.floats(b.IntN(100)))} },
	"Adam": func(k *Kernels, b *bench) []float32 {
		n := b.IntN(100)
		w, mean, square, grad := b.floats(n), b.floats(n), b.floats(n), b.floats(n)
		for i, v := range square {
			square[i] = v*v + 0.01
		}
		step := NewAdamStep(3, 0.1, 0.9, 0.99, 0.5)
		k.Adam(w, mean, square, grad, &step)
		return slices.Concat(w, mean, square, grad)
	},
	"Exp": func(k *Kernels, b *bench) []float32 {
		src := b.floats(b.IntN(100))
		for i, v := range src {
			src[i] = -v * v
		}
		dst := b.floats(len(src))
		k.Exp(dst, src)
		return dst
	},
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*(1+math.Abs(float64(b))) }

func TestKernelsMatchTheirTwins(t *testing.T) {
	for name, run := range kernelCases {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(60) {
				var want []float32
				for _, k := range slices.Backward(Paths()) {
					b := &bench{Rand: rand.New(rand.NewPCG(seed, 0))}
					if got := run(k, b); k.portable() {
						want = got
					} else if !slices.EqualFunc(got, want, near) {
						t.Fatalf("%s, seed %d:\ngot  %v\nwant %v", k.name, seed, got, want)
					}
					if slices.ContainsFunc(slices.Concat(b.guards...), func(x float32) bool { return !math.IsNaN(float64(x)) }) {
						t.Fatalf("%s, seed %d: a guard was overwritten", k.name, seed)
					}
				}
			}
		})
	}
}

// No processor has all the paths, so each is compared with a checksum.
func TestVectorPathsGiveANetworkTheSameNumbers(t *testing.T) {
	const want = 0xb92bceaa
	for _, k := range vectorPaths() {
		sum, b := crc32.NewIEEE(), &bench{Rand: rand.New(rand.NewPCG(4, 0))}
		for _, name := range slices.Repeat([]string{"Layer", "SparseLayer", "Dots"}, 10) {
			for _, x := range kernelCases[name](k, b) {
				sum.Write(binary.LittleEndian.AppendUint32(nil, math.Float32bits(x+0))) // -0 + 0 is 0
			}
		}
		if got := sum.Sum32(); got != want {
			t.Errorf("%s: the checksum is %#x, want %#x", k.name, got, want)
		}
	}
}

func general(m Matrix) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: m.Data}
}

// The twins share their drivers with the assembly, so they are checked against outside code.
func TestProductsMatchGonum(t *testing.T) {
	for _, k := range Paths() {
		b := &bench{Rand: rand.New(rand.NewPCG(1, 0))}
		x, w, dy, bias := b.matrix(263, 144), b.matrix(144, 272), b.matrix(263, 272), b.floats(272)
		y, dx, dw, wT := b.matrix(263, 272), b.matrix(263, 144), NewMatrix(144, 272), b.matrix(272, 144)
		k.Layer(y, x, w, bias)
		k.Transpose(wT, w)
		k.InputGradient(dx, dy, wT, x)
		k.WeightGradient(dw, x, dy)

		wantY, wantDX, wantDW := NewMatrix(263, 272), NewMatrix(263, 144), NewMatrix(144, 272)
		blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, general(x), general(w), 0, general(wantY))
		blas32.Gemm(blas.NoTrans, blas.Trans, 1, general(dy), general(w), 0, general(wantDX))
		blas32.Gemm(blas.Trans, blas.NoTrans, 1, general(x), general(dy), 0, general(wantDW))
		for i, v := range wantY.Data {
			wantY.Data[i] = max(0, v+bias[i%len(bias)])
		}
		for i, v := range x.Data {
			if v <= 0 {
				wantDX.Data[i] = 0
			}
		}
		if !slices.EqualFunc(slices.Concat(y.Data, dx.Data, dw.Data), slices.Concat(wantY.Data, wantDX.Data, wantDW.Data), near) {
			t.Errorf("%s differs from gonum", k.name)
		}
	}
}

func TestARowDependsOnNothingElse(t *testing.T) {
	for _, k := range Paths() {
		for _, width := range []int{192, 240} {
			b := &bench{Rand: rand.New(rand.NewPCG(2, 0))}
			x, w, bias, y := b.matrix(13, 301), b.matrix(301, width), b.floats(width), b.matrix(13, width)
			k.Layer(y, x, w, bias)
			for i := range x.Rows {
				alone, skipping := b.matrix(1, width), b.floats(width)
				k.Layer(alone, Matrix{1, x.Cols, x.Row(i)}, w, bias)
				s := Sparse{make([]int32, x.Cols), make([]float32, x.Cols)}
				n := k.Compress(s, x.Row(i))
				k.SparseLayer(skipping, Sparse{s.Index[:n], s.Value[:n]}, w, bias)
				if !slices.Equal(alone.Data, y.Row(i)) || !slices.Equal(skipping, y.Row(i)) {
					t.Errorf("%s: row %d of width %d differs in its bits", k.name, i, width)
				}
			}
		}
	}
}

func TestReLULetsNaNThrough(t *testing.T) {
	for _, k := range Paths() {
		y, bias := make([]float32, Pad), make([]float32, Pad)
		bias[3] = float32(math.NaN())
		k.SparseLayer(y, Sparse{}, NewMatrix(1, Pad), bias)
		if !math.IsNaN(float64(y[3])) {
			t.Errorf("%s gives %g", k.name, y[3])
		}
	}
}

func TestExpIsAccurate(t *testing.T) {
	src := []float32{float32(math.Inf(-1)), -1e30}
	for x := float32(0); x > -60; x -= 0.013 {
		src = append(src, x)
	}
	dst := make([]float32, len(src))
	for _, k := range Paths() {
		k.Exp(dst, src)
		for i, x := range src {
			if want := math.Exp(float64(max(x, expFloor))); !(math.Abs(float64(dst[i])/want-1) < 5e-7) {
				t.Fatalf("%s: e^%g = %g, want %g", k.name, x, dst[i], want)
			}
		}
	}
}

func TestAdamFollowsThePaper(t *testing.T) {
	const rate, beta1, beta2 = 0.01, 0.9, 0.99
	for _, k := range Paths() {
		w, mean, square, grad := Floats(Pad), Floats(Pad), Floats(Pad), Floats(Pad)
		var want, m, v float64
		for i := range int64(20_000) {
			g, n := math.Sin(float64(i+1)), float64(i+1)
			if i >= 50 {
				g = 0
			}
			m, v = beta1*m+(1-beta1)*g, beta2*v+(1-beta2)*g*g
			want -= rate * m / (1 - math.Pow(beta1, n)) / (math.Sqrt(v/(1-math.Pow(beta2, n))) + 1e-8)
			grad[0] = float32(2 * g)
			step := NewAdamStep(i+1, rate, beta1, beta2, 0.5)
			k.Adam(w, mean, square, grad, &step)
		}
		if math.Abs(float64(w[0])-want) > 1e-6 || w[1] != 0 {
			t.Errorf("%s: weights %g and %g, want %g and 0", k.name, w[0], w[1], want)
		}
		for _, moment := range []float32{mean[0], square[0]} {
			if moment != 0 && math.Abs(float64(moment)) < 0x1p-126 {
				t.Errorf("%s: a moment decayed to the denormal %g", k.name, moment)
			}
		}
	}
}

func TestChoosingAPath(t *testing.T) {
	for _, want := range Paths() {
		if k, err := choose(strings.ToUpper(want.name)); err != nil || k.name != want.name {
			t.Errorf("%s: %v, %v", want.name, k, err)
		}
	}
	if _, err := choose("sse"); err == nil || !strings.Contains(err.Error(), Variable) {
		t.Errorf("an unknown path gives %v", err)
	}
}

func BenchmarkProducts(b *testing.B) {
	const rows, width = 1024, 128
	fill := func(m Matrix) Matrix {
		copy(m.Data, (&bench{Rand: rand.New(rand.NewPCG(3, 0))}).floats(len(m.Data)))
		return m
	}
	x, dy, w, y, dw := fill(NewMatrix(rows, width)), fill(NewMatrix(rows, width)), fill(NewMatrix(width, width)), NewMatrix(rows, width), NewMatrix(width, width)
	run := func(name string, flops float64, f func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
			b.ReportMetric(flops*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
	const flops = 2 * rows * width * width
	for _, k := range Paths() {
		run(k.name+"/peak", k.Peak(1e5), func() { k.Peak(1e5) })
		run(k.name+"/layer", flops, func() { k.Layer(y, x, w, w.Row(0)) })
		run(k.name+"/input", flops, func() { k.InputGradient(y, dy, w, x) })
		run(k.name+"/weight", flops, func() { k.WeightGradient(dw, x, dy) })
	}
	run("gonum", flops, func() { blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, general(x), general(w), 0, general(y)) })
}
