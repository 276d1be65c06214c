// Package packed holds eight small counts in one word, so that a game adds or subtracts all of them
// at once and turns them into inputs without a loop.
package packed

import (
	"encoding/binary"
	"unsafe"
)

// Bit returns 1 for true and 0 for false. The compiler needs no branch for it.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Counts is eight counts of one byte each, the first in the lowest. Words can be added and
// subtracted while every count stays from 0 to 255.
type Counts uint64

// Of packs eight counts, of which none is negative. It is one load.
func Of(c *[8]int8) Counts {
	return Counts(binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(c))[:]))
}

// At returns count i.
func (c Counts) At(i int) int { return int(uint8(c >> (8 * i))) }

// Whole holds each count as an input. A load is quicker than a conversion.
var Whole = func() (inputs [256]float32) {
	for n := range inputs {
		inputs[n] = float32(n)
	}
	return inputs
}()

// Spread sets dst to each count times scale.
func (c Counts) Spread(dst *[8]float32, scale float32) {
	w := &Whole
	dst[0], dst[1], dst[2], dst[3] = w[uint8(c)]*scale, w[uint8(c>>8)]*scale, w[uint8(c>>16)]*scale, w[uint8(c>>24)]*scale
	dst[4], dst[5], dst[6], dst[7] = w[uint8(c>>32)]*scale, w[uint8(c>>40)]*scale, w[uint8(c>>48)]*scale, w[c>>56]*scale
}

// small is above every count that a Lookup takes.
const small = 32

// Lookup holds the inputs for every pair of counts below 32, so that one load gives two.
type Lookup [small * small][2]float32

// NewLookup works out a Lookup from the input for one count.
func NewLookup(input func(count int) float32) *Lookup {
	t := new(Lookup)
	for i := range t {
		t[i] = [2]float32{input(i % small), input(i / small)}
	}
	return t
}

// Spread sets dst to the input for each count.
func (t *Lookup) Spread(dst *[8]float32, c Counts) {
	const evens = 0x001f_001f_001f_001f
	c = c&evens | c>>3&(evens*small) // each pair is now an index
	*(*[2]float32)(dst[0:]) = t[c%(small*small)]
	*(*[2]float32)(dst[2:]) = t[c>>16%(small*small)]
	*(*[2]float32)(dst[4:]) = t[c>>32%(small*small)]
	*(*[2]float32)(dst[6:]) = t[c>>48%(small*small)]
}
