package traders

import (
	"math"

	"github.com/trashgym/trashgym/env/internal/obs"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// hot sets the code of n in a one-hot of 1 to len(code), in which 0 has no input.
func hot(code []float32, n int) { code[max(n, 1)-1] = float32(min(n, 1)) }

// countCodes holds four inputs for each count. A load saves the work, and the branches that a min
// can become when it picks an index.
type countCodes [math.MaxUint8 + 1][4]float32

// newCountCodes gives each count a one-hot of three, and then the count over unit.
// A level outside 0 to 2 leaves the one-hot empty.
func newCountCodes(unit float32, level func(n int) int) (codes countCodes) {
	for n := range codes {
		codes[n] = [4]float32{obs.Flag(level(n) == 0), obs.Flag(level(n) == 1), obs.Flag(level(n) == 2), float32(n) / unit}
	}
	return codes
}

func (c *countCodes) set(dst []float32, n int8) { *(*[4]float32)(dst) = c[uint8(n)] }

// setHot writes the one-hot alone.
func (c *countCodes) setHot(dst []float32, n uint8) { *(*[3]float32)(dst) = [3]float32(c[n][:3]) }

func oneToThreeOrMore(n int) int { return min(n, 3) - 1 }

var (
	fewCodes  = newCountCodes(4, oneToThreeOrMore)
	coinCodes = newCountCodes(8, oneToThreeOrMore)
	cardCodes = newCountCodes(8, func(n int) int { return n })
)

// atMost is min without its costly care for NaN.
func atMost(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	return x
}

// signedHot sets the code of a sum of dollars in a one-hot that is centred on 0 and counts bills.
func signedHot(code []float32, dollars int32) {
	code[min(max(int(dollars>>1)+len(code)/2, 0), len(code)-1)] = 1
}

func quarter(n int8) float32 { return fewCodes[uint8(n)][3] }

// heldCode is the pair of inputs for each number of copies in hand.
var heldCode = func() (code [math.MaxUint8 + 1][2]float32) {
	for n := 1; n <= maxCopies; n++ {
		code[n] = [2]float32{1, float32(min(1, n-1)) + float32(max(0, n-2))/4}
	}
	return code
}()

var quarters = packed.NewLookup(func(n int) float32 { return float32(n) / 4 })
