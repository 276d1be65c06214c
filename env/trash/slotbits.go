package trash

// slotBits sums up a layout in three sets of slots, 16 bits each, with slot 1 lowest.
type slotBits uint64

const (
	downAt    = 0
	coveredAt = 16
	filledAt  = 32
)

// slotKinds spares readSlots branches that the processor could not predict.
var slotKinds = func() (kinds [256]slotBits) {
	kinds[NoCard] = 1 << downAt
	for c := Ace; c <= Joker; c++ {
		kinds[c] = 1 << filledAt
		if c >= Jack { // a picture in a slot can only be a wild
			kinds[c] = 1 << coveredAt
		}
	}
	return kinds
}()

func readSlots(slots []Card) (b slotBits) {
	if k := &slotKinds; len(slots) == maxSlots { // the usual size, without the cost of a loop
		s := (*[maxSlots]Card)(slots)
		return k[s[0]] | k[s[1]]<<1 | k[s[2]]<<2 | k[s[3]]<<3 | k[s[4]]<<4 | k[s[5]]<<5 | k[s[6]]<<6 | k[s[7]]<<7 | k[s[8]]<<8 | k[s[9]]<<9
	}
	for i := len(slots) - 1; i >= 0; i-- {
		b = b<<1 | slotKinds[slots[i]]
	}
	return b
}

func (b slotBits) at(shift int) uint16 { return uint16(b>>shift) & (1<<maxSlots - 1) }

const half = maxSlots / 2

// bitRows and nibbleRows spread the bits of their index out: a float each, and four bits each.
var bitRows, nibbleRows = func() (floats [1 << half][half]float32, nibbles [1 << half]uint64) {
	for set := range floats {
		for i := range half {
			floats[set][i] = float32(set >> i & 1)
			nibbles[set] |= uint64(set>>i&1) << (4 * i)
		}
	}
	return floats, nibbles
}()

// nibbles spreads a set of slots out to four bits each.
func nibbles(set uint16) uint64 {
	return nibbleRows[set%(1<<half)] | nibbleRows[set>>half%(1<<half)]<<(4*half)
}

// writeBits writes a set of slots as ten zeros and ones.
func writeBits(x *[maxSlots]float32, set uint16) {
	low, high := &bitRows[set%(1<<half)], &bitRows[set>>half%(1<<half)]
	*(*[4]float32)(x[:]), x[4] = [4]float32(low[:]), low[4] // 16 bytes are one instruction; 20 are a call
	*(*[4]float32)(x[half:]), x[half+4] = [4]float32(high[:]), high[4]
}
