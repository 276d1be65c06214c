package env

import "math/bits"

// Rand is a source of chance that is one word long, so a table holds it by value and copies it
// with the rest. It is SplitMix64, and its sequences never change: records depend on them.
// It is also a source for math/rand/v2.
type Rand struct{ state uint64 }

const golden = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Seed restarts the sequence. Neighbouring seeds give unrelated sequences.
func (r *Rand) Seed(seed uint64) { r.state = mix(seed) }

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += golden
	return mix(r.state)
}

// IntN returns a number from 0 to n-1. Its bias, n in 2^64, is beyond any measurement.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// Shuffle puts s in a uniformly random order.
func Shuffle[T any](r *Rand, s []T) {
	for i := len(s) - 1; i > 0; i-- {
		j := r.IntN(i + 1)
		s[i], s[j] = s[j], s[i]
	}
}

// Derive returns the seed of an independent stream, such as that of game 7 of block 3.
func Derive(seed uint64, path ...uint64) uint64 {
	for _, step := range path {
		seed = mix(mix(seed+golden) + step)
	}
	return seed
}
