// Package packed holds eight small counts in one word, so that a game adds or subtracts all of them
// at once and turns them into inputs without a loop.
package packed

// Counts is eight counts of one byte each, the first in the lowest. Words can be added and
// subtracted while every count stays from 0 to 255.
type Counts uint64

// Of packs eight counts, of which none is negative. The compiler makes it one load.
func Of[T int8 | uint8](c *[8]T) Counts {
	return Counts(uint8(c[0])) | Counts(uint8(c[1]))<<8 | Counts(uint8(c[2]))<<16 | Counts(uint8(c[3]))<<24 |
		Counts(uint8(c[4]))<<32 | Counts(uint8(c[5]))<<40 | Counts(uint8(c[6]))<<48 | Counts(uint8(c[7]))<<56
}

// At returns count i.
func (c Counts) At(i int) int { return int(uint8(c >> (8 * i))) }

// Table holds an input for each count.
type Table [256]float32

// Whole holds each count as it is. A load is quicker than a conversion.
var Whole = func() (t Table) {
	for n := range t {
		t[n] = float32(n)
	}
	return t
}()

// Spread sets dst to the table's input for each count, times scale.
func (t *Table) Spread(dst *[8]float32, c Counts, scale float32) {
	dst[0], dst[1], dst[2], dst[3] = t[uint8(c)]*scale, t[uint8(c>>8)]*scale, t[uint8(c>>16)]*scale, t[uint8(c>>24)]*scale
	dst[4], dst[5], dst[6], dst[7] = t[uint8(c>>32)]*scale, t[uint8(c>>40)]*scale, t[uint8(c>>48)]*scale, t[c>>56]*scale
}
