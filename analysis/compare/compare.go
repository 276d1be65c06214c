// Package compare says how training settings differ, given the result of each of their seeds.
//
// Two runs of one setting differ by the luck of their training and by that of the games that measured them.
// The spread of the seeds shows both. But a few seeds may agree by chance, so no interval is narrower than
// the luck of the games alone would make it.
package compare

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/trashgym/trashgym/agents/arena"
)

// Seeds is the result of each run of one setting, with the 95% interval of its games.
type Seeds []arena.Rate

// Overall returns one run's mean result against some opponents.
// They get the same deals, so their luck may add up in full.
func Overall(results []arena.Rate) (mean arena.Rate) {
	n := float64(len(results))
	for _, r := range results {
		mean = arena.Rate{Value: mean.Value + r.Value/n, Low: mean.Low + r.Low/n, High: mean.High + r.High/n}
	}
	return mean
}

// Mean returns the setting's mean, with Student's 95% interval. That of one seed covers only the luck of its games.
func (s Seeds) Mean() arena.Rate {
	mean, squares := s.spread()
	below, above := s.luck()
	n := float64(len(s))
	reach := student(squares, n-1, 1/n, 1)
	return arena.Rate{Value: mean, Low: mean - max(reach, below), High: mean + max(reach, above)}
}

// Lead returns by how much a is above b, where those are two of so many settings. Its interval is widened for
// the pairs that these make (Bonferroni), so it holds for whichever two came top. With one seed of each it
// covers only the luck of the games, and shows nothing about the settings.
func Lead(a, b Seeds, settings int) arena.Rate {
	meanA, squaresA := a.spread()
	meanB, squaresB := b.spread()
	na, nb, pairs := float64(len(a)), float64(len(b)), float64(settings*(settings-1)/2)
	reach := student(squaresA+squaresB, na+nb-2, 1/na+1/nb, pairs)
	luck := math.Hypot(max(a.luck()), max(b.luck()))
	reach = max(reach, luck*distuv.UnitNormal.Quantile(1-0.025/pairs)/distuv.UnitNormal.Quantile(0.975))
	return arena.Rate{Value: meanA - meanB, Low: meanA - meanB - reach, High: meanA - meanB + reach}
}

// Differ reports whether two of the results do. Else nothing shows the luck of training.
func (s Seeds) Differ() bool {
	const rounding = 1e-12
	_, squares := s.spread()
	return math.Sqrt(squares) > rounding
}

// spread returns the mean, and the sum of the squared distances from it.
func (s Seeds) spread() (mean, squares float64) {
	values := make([]float64, len(s))
	for i, r := range s {
		values[i] = r.Value
	}
	mean, variance := stat.PopMeanVariance(values, nil)
	return mean, max(0, variance) * float64(len(s))
}

// luck returns how far the interval of the mean would reach to each side if all seeds had learned alike.
func (s Seeds) luck() (below, above float64) {
	for _, r := range s {
		below = math.Hypot(below, r.Value-r.Low)
		above = math.Hypot(above, r.High-r.Value)
	}
	return below / float64(len(s)), above / float64(len(s))
}

// student returns the reach of an interval for a figure whose variance is some share of one seed's,
// so wide that this many like it all hold 95% of the time.
func student(squares, degrees, share, together float64) float64 {
	if degrees < 1 {
		return 0
	}
	t := distuv.StudentsT{Sigma: 1, Nu: degrees}
	return t.Quantile(1-0.025/together) * math.Sqrt(share*squares/degrees)
}
