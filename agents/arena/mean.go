package arena

// Range is the least and the greatest of some values. The zero value has none.
type Range struct {
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Count int64   `json:"count"`
}

// Add takes in a value.
func (r *Range) Add(x float64) { r.Merge(Range{x, x, 1}) }

// Merge takes in the values of another range.
func (r *Range) Merge(o Range) {
	switch {
	case r.Count == 0:
		*r = o
	case o.Count > 0:
		*r = Range{min(r.Low, o.Low), max(r.High, o.High), r.Count + o.Count}
	}
}

// magnitude returns the largest size of any value.
func (r Range) magnitude() float64 { return max(-r.Low, r.High) }

// bounds guesses what values could come. A few values seldom include the extremes, so it reaches
// beyond them, and less far as they add up.
func (r Range) bounds() (low, high float64) {
	const reach = 10 // in widths of the range, after two values: enough for 95% of normal ones
	low, high = r.Low, r.High
	if low == high { // values that are all alike tell only their order of magnitude
		size := max(r.magnitude(), 1)
		low, high = low-size, high+size
	}
	margin := (high - low) * reach / float64(max(r.Count-1, 1))
	return low - margin, high + margin
}

// MeanOf returns the mean of n independent samples of any scale and sign, with its 95% interval.
// It takes their sum, the sum of their squares, and the range of the values seen: the samples
// themselves, or the values that they are means of. An outcome that is far from all of those,
// and too rare to be among them, is beyond any interval.
func MeanOf(n int, sum, squares float64, seen Range) Rate {
	const rounding = 1e-14 // which would otherwise hide the spread of values that are far from 0
	low, high := seen.bounds()
	return moments{sum, squares * (1 + rounding)}.meanWithin(n, low, high)
}

// meanWithin is rate for samples from low to high.
func (m moments) meanWithin(blocks int, low, high float64) Rate {
	shares := m.asShares(blocks, low, high).rate(blocks)
	return Rate{Value: m.Sum / float64(blocks), Low: shares.Low*(high-low) + low, High: shares.High*(high-low) + low}
}
