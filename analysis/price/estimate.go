package price

import "math"

// z95 is the number of standard errors on each side of a 95% interval.
const z95 = 1.959963984540054

// Estimate is a measured mean.
type Estimate struct {
	Mean     float64 `json:"mean"`
	Variance float64 `json:"variance"` // of the mean
}

// CI95 returns its 95% interval.
func (e Estimate) CI95() [2]float64 {
	half := z95 * math.Sqrt(e.Variance)
	return [2]float64{e.Mean - half, e.Mean + half}
}

// FromCI95 is the opposite of CI95.
func FromCI95(mean float64, ci [2]float64) Estimate {
	deviation := (ci[1] - ci[0]) / 2 / z95
	return Estimate{mean, deviation * deviation}
}

// Less returns the difference to an estimate that is independent of e.
func (e Estimate) Less(other Estimate) Estimate {
	return Estimate{e.Mean - other.Mean, e.Variance + other.Variance}
}

// ratio sums up independent samples, each a total over some number of cases, for the mean of a case.
type ratio struct {
	Samples, Total, Cases               float64
	TotalSquares, Products, CaseSquares float64
}

func (r *ratio) add(total, cases float64) {
	r.merge(ratio{1, total, cases, total * total, total * cases, cases * cases})
}

func (r *ratio) merge(o ratio) {
	*r = ratio{r.Samples + o.Samples, r.Total + o.Total, r.Cases + o.Cases, r.TotalSquares + o.TotalSquares, r.Products + o.Products, r.CaseSquares + o.CaseSquares}
}

// estimate counts one more case that is off by a whole win, so that a few samples which happen to agree
// do not pass for certainty.
func (r ratio) estimate() Estimate {
	if r.Cases == 0 {
		return Estimate{}
	}
	mean := r.Total / r.Cases
	squares := max(0, r.TotalSquares-2*mean*r.Products+mean*mean*r.CaseSquares) * r.Samples / max(1, r.Samples-1)
	return Estimate{mean, (squares + 1) / (r.Cases * r.Cases)}
}
