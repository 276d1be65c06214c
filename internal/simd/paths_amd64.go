//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func vectorPaths() []*Kernels {
	var paths []*Kernels
	x := cpu.X86
	if !x.HasAVX2 || !x.HasFMA || !x.HasPOPCNT {
		return nil
	}
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL {
		paths = append(paths, &Kernels{
			name: "avx512", lanes: 16,
			product: multiplyAVX512, transposedDepth: 72,
			bands: []band{
				{128, gatherAVX512_128, scatterAVX512_128}, {64, gatherAVX512_64, scatterAVX512_64},
				{32, gatherAVX512_32, scatterAVX512_32}, {16, gatherAVX512_16, scatterAVX512_16},
			},
			dots: dotsAVX512, compress: compressAVX512, transpose: transposeAVX2,
			drain: drainAVX512, sumSquares: sumSquaresAVX512, adam: adamAVX512, exp: expAVX512, peak: peakAVX512,
		})
	}
	return append(paths, &Kernels{
		name: "avx2", lanes: 8,
		product: multiplyNarrow, transposedDepth: maxDepth,
		bands: []band{{64, gatherAVX2_64, scatterAVX2_64}, {32, gatherAVX2_32, scatterAVX2_32}, {16, gatherAVX2_16, scatterAVX2_16}},
		dots:  dotsAVX2, compress: compressAVX2, transpose: transposeAVX2,
		drain: drainAVX2, sumSquares: sumSquaresAVX2, adam: adamAVX2, exp: expAVX2, peak: peakAVX2,
	})
}
