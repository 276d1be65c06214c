package arena

import (
	"fmt"
	"math"
)

// z95 is the number of standard errors on each side of a 95% interval.
const z95 = 1.959963984540054

// Rate is a measured win rate, or a mean reward, with its 95% interval.
type Rate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// String returns text like "0.612 [0.605, 0.619]", with a fourth decimal for a narrow interval.
func (r Rate) String() string {
	decimals := 3
	if r.High-r.Low < 0.01 {
		decimals = 4
	}
	return fmt.Sprintf("%.*f [%.*f, %.*f]", decimals, r.Value, decimals, r.Low, decimals, r.High)
}

// moments sums up blocks' mean shares, each from 0 to 1, or their mean rewards.
type moments struct {
	Sum     float64 `json:"sum"`
	Squares float64 `json:"squares"`
}

func (m *moments) add(x float64) { m.merge(moments{x, x * x}) }

func (m *moments) merge(o moments) { m.Sum, m.Squares = m.Sum+o.Sum, m.Squares+o.Squares }

// padded returns the mean and its variance after adding about two blocks won outright and two lost.
// That is the Agresti-Coull rule, carried over to samples between 0 and 1. It allows for outcomes
// too rare to have been seen, so the variance is never 0, and it fades as blocks add up.
func (m moments) padded(blocks int) (mean, variance float64) {
	const pad = z95 * z95 / 2
	n := float64(blocks) + 2*pad
	mean = (m.Sum + pad) / n
	return mean, ((m.Squares+pad)/n - mean*mean) / n
}

func (m moments) rate(blocks int) Rate {
	value := m.Sum / float64(blocks)
	centre, variance := m.padded(blocks)
	half := z95 * math.Sqrt(variance)
	return Rate{Value: value, Low: max(0, centre-half), High: min(1, centre+half)}
}

// asShares maps samples from low to high onto 0 to 1.
func (m moments) asShares(blocks int, low, high float64) moments {
	n, span := float64(blocks), high-low
	return moments{(m.Sum - n*low) / span, (m.Squares - 2*low*m.Sum + n*low*low) / (span * span)}
}
