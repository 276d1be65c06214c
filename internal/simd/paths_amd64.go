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
			tiles: []tiles{
				{64, [...]tile{tileAVX512_6x64, tileAVX512_4x64, tileAVX512_2x64, tileAVX512_1x64}},
				{32, [...]tile{tileAVX512_6x32, tileAVX512_4x32, tileAVX512_2x32, tileAVX512_1x32}},
				{16, [...]tile{tileAVX512_6x16, tileAVX512_4x16, tileAVX512_2x16, tileAVX512_1x16}},
			},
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
		tiles: []tiles{{16, [...]tile{tileAVX2_6x16, tileAVX2_4x16, tileAVX2_2x16, tileAVX2_1x16}}},
		bands: []band{{64, gatherAVX2_64, scatterAVX2_64}, {32, gatherAVX2_32, scatterAVX2_32}, {16, gatherAVX2_16, scatterAVX2_16}},
		dots:  dotsAVX2, compress: compressAVX2, transpose: transposeAVX2,
		drain: drainAVX2, sumSquares: sumSquaresAVX2, adam: adamAVX2, exp: expAVX2, peak: peakAVX2,
	})
}
