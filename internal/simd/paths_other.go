//go:build !amd64 || purego

package simd

func vectorPaths() []*Kernels { return nil }
