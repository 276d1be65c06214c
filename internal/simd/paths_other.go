//go:build (!amd64 && !arm64) || purego

package simd

func vectorPaths() []*Kernels { return nil }
