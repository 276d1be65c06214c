package env

import (
	"iter"
	"math/bits"
)

// MaxActions is the most actions that a Mask holds. The view of a game with more is a [Lister].
const MaxActions = 256

// Mask is a set of actions. The zero value is empty, and masks compare with ==.
type Mask struct {
	// Fields, unlike an array, travel in registers.
	w0, w1, w2, w3 uint64
}

// MaskOf returns the set of the given actions.
func MaskOf(actions ...Action) Mask {
	var m Mask
	for _, a := range actions {
		m = m.With(a)
	}
	return m
}

// With returns m with a added.
func (m Mask) With(a Action) Mask {
	// A shift by 64 or more gives 0, and so does one by a difference that wrapped round.
	i := uint(a)
	return Mask{m.w0 | 1<<i, m.w1 | 1<<(i-64), m.w2 | 1<<(i-128), m.w3 | 1<<(i-192)}
}

// MaskOfBits returns the set that has action i for each bit i of low, and 64+i for each of high.
// It suits a game that works its legal actions out as bits.
func MaskOfBits(low, high uint64) Mask { return Mask{w0: low, w1: high} }

// Has reports whether a is in the set. It takes any number.
func (m Mask) Has(a Action) bool {
	i := uint(a)
	return (m.w0>>i|m.w1>>(i-64)|m.w2>>(i-128)|m.w3>>(i-192))&1 != 0
}

// Count returns the number of actions in the set.
func (m Mask) Count() int {
	return bits.OnesCount64(m.w0) + bits.OnesCount64(m.w1) + bits.OnesCount64(m.w2) + bits.OnesCount64(m.w3)
}

// Nth returns the action that has n lower ones in the set. It panics unless 0 <= n < Count.
func (m Mask) Nth(n int) Action {
	for base := 0; base < MaxActions && n >= 0; base += 64 {
		count := bits.OnesCount64(m.w0)
		if n < count {
			for range n {
				m.w0 &= m.w0 - 1
			}
			return Action(base + bits.TrailingZeros64(m.w0))
		}
		m, n = Mask{m.w1, m.w2, m.w3, 0}, n-count
	}
	panic("env: Mask.Nth out of range")
}

// All yields the actions in the set, lowest first.
func (m Mask) All() iter.Seq[Action] {
	return func(yield func(Action) bool) {
		for i, word := range [...]uint64{m.w0, m.w1, m.w2, m.w3} {
			for ; word != 0; word &= word - 1 {
				if !yield(Action(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Bools overwrites dst with whether each action is in the set.
func (m Mask) Bools(dst []bool) {
	clear(dst)
	for a := range m.All() {
		dst[a] = true
	}
}
