// Package actionset builds sets of actions in one word and without branches, so that a game's legal
// moves read like its rules and still cost a few instructions.
package actionset

import (
	"math/bits"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Set has bit a%64 for each action a in it, and | joins two. A game with more than 64 actions keeps
// those from 64 on in a second Set.
type Set uint64

// Of returns the set of one action.
func Of(a env.Action) Set { return 1 << (uint(a) % 64) }

// Run returns n actions in a row, fewer than 64.
func Run(first env.Action, n int) Set { return Bits(first, uint64(1)<<(uint(n)%64)-1) }

// Bits returns action first+i for each bit i.
func Bits[B ~uint16 | ~uint64](first env.Action, each B) Set { return Set(each) << (uint(first) % 64) }

// If returns s if ok, and else no action.
func (s Set) If(ok bool) Set { return s * Set(packed.Bit(ok)) }

// Has reports whether a set of actions below 64 has a, which can be any number.
func (s Set) Has(a env.Action) bool { return s>>uint(a)&1 != 0 }

// Sole returns the lowest action, modulo 64, and whether it is the only one.
func (s Set) Sole() (a env.Action, ok bool) {
	return env.Action(bits.TrailingZeros64(uint64(s))), s != 0 && s&(s-1) == 0
}

// Mask converts a set of actions below 64.
func (s Set) Mask() env.Mask { return env.MaskOfBits(uint64(s), 0) }
