package price

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// z95 is the number of standard errors on each side of a 95% interval.
const z95 = 1.959963984540054

// Estimate is a measured mean.
type Estimate struct {
	Mean     float64 `json:"mean"`
	Variance float64 `json:"variance"` // of the mean; of few samples it is widened, so that CI95 holds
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

// Ratio sums up independent samples, each a total over some number of cases, for the mean of a case.
type Ratio struct {
	Samples, Total, Cases               float64
	TotalSquares, Products, CaseSquares float64
}

// Add takes in a sample.
func (r *Ratio) Add(total, cases float64) {
	r.merge(Ratio{1, total, cases, total * total, total * cases, cases * cases})
}

func (r *Ratio) merge(o Ratio) {
	r.Samples += o.Samples
	r.Total += o.Total
	r.Cases += o.Cases
	r.TotalSquares += o.TotalSquares
	r.Products += o.Products
	r.CaseSquares += o.CaseSquares
}

// Estimate returns the mean of a case. The scale is how far off one sample's total may well be.
//
// It counts one more sample that is off by that much, so that a few which happen to agree do not pass for
// certainty. Student's t widens the rest, but no further than if every sample were off by the scale.
func (r Ratio) Estimate(scale float64) Estimate {
	if r.Cases == 0 {
		return Estimate{}
	}
	mean := r.Total / r.Cases
	freedom := max(1, r.Samples-1)
	seen := max(0, r.TotalSquares-2*mean*r.Products+mean*mean*r.CaseSquares) * r.Samples / freedom
	unseen := scale * scale
	widening := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) / z95
	squares := min(seen*widening*widening+unseen, max(seen+unseen, r.Samples*unseen))
	return Estimate{mean, squares / (r.Cases * r.Cases)}
}
