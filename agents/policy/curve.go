package policy

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
)

// A ladder of slacks has so many rungs, and doubles in so many. The top one plays as good as at random.
const (
	rungs            = 96
	rungsPerDoubling = 8
	topRung          = rungs - 1
)

// curve tells how much a policy gives away at each slack, as a share of what random play gives away.
type curve struct {
	topSlack float64
	shares   [rungs]float64 // they rise from 0 to 1
}

// slack returns the slack at a rung, or between two.
func (c *curve) slack(rung float64) float64 {
	return c.topSlack * math.Exp2((rung-topRung)/rungsPerDoubling)
}

// rung returns where on the ladder the policy gives away this share.
func (c *curve) rung(share float64) float64 {
	above, _ := slices.BinarySearch(c.shares[:], share)
	if above == 0 || above == rungs {
		return float64(min(above, topRung))
	}
	low, high := c.shares[above-1], c.shares[above]
	return float64(above-1) + (share-low)/(high-low)
}

// guessCurve takes a move to cost as much as its logit is below the largest. The sample has the logits of some
// decisions. It returns false if no slack changes anything there.
func guessCurve(sample [][]float32) (c curve, ok bool) {
	c.topSlack = 1
	for _, logits := range sample {
		c.topSlack = max(c.topSlack, 2*float64(slices.Max(logits)-slices.Min(logits)))
	}
	var costs [rungs]float64
	var loose []float32
	var chances []float64
	for _, logits := range sample {
		top := slices.Max(logits)
		for rung := range costs {
			loose = append(loose[:0], logits...)
			loosen(loose, 1, c.slack(float64(rung)))
			chances, _ = nn.Softmax(chances[:0], loose, 1)
			for i, chance := range chances {
				costs[rung] += chance * float64(top-logits[i])
			}
		}
	}
	for rung := 1; rung < rungs; rung++ {
		c.shares[rung] = max(c.shares[rung-1], costs[rung]-costs[0])
	}
	return c, c.normalize()
}

// normalize makes the last share 1, or reports that it is 0.
func (c *curve) normalize() bool {
	whole := c.shares[topRung]
	if whole == 0 {
		return false
	}
	for rung := range c.shares {
		c.shares[rung] /= whole
	}
	return true
}

// drawPrior returns curves that could be the true one. Logits are a fair guide in some games and a poor one in
// others, so along each curve the cost of a unit of logit takes a random walk, with a step of its own.
func drawPrior(guess curve) []curve {
	const draws, longestStep = 4096, 1.5
	rng := rand.New(rand.NewPCG(0, 0))
	prior := make([]curve, draws)
	for i := range prior {
		c := &prior[i]
		c.topSlack = guess.topSlack
		step, logCost := longestStep*rng.Float64(), 0.0
		for rung := 1; rung < rungs; rung++ {
			logCost += step * rng.NormFloat64()
			c.shares[rung] = c.shares[rung-1] + math.Exp(logCost)*(guess.shares[rung]-guess.shares[rung-1])
		}
		c.normalize()
	}
	return prior
}

// losses sums up what was given away in the deals that were played at each rung, in the game's own unit.
type losses [rungs]struct{ count, sum, squares float64 }

func (l *losses) add(rung int, loss float64) {
	l[rung].count++
	l[rung].sum += loss
	l[rung].squares += loss * loss
}

// variance is that of one deal's loss about its rung's mean. It is above 0 even in a game without chance.
func (l *losses) variance() float64 {
	var within, total, freedom float64
	for _, at := range l {
		if at.count > 0 {
			within += at.squares - at.sum*at.sum/at.count
			total += at.squares
			freedom += at.count - 1
		}
	}
	return max(within/freedom, 1e-6*total/freedom, math.SmallestNonzeroFloat64)
}

// explained returns how much of the losses' sum of squares c accounts for, at the scale that fits best.
func (l *losses) explained(c *curve) float64 {
	var product, norm float64
	for rung, at := range l {
		product += c.shares[rung] * at.sum
		norm += c.shares[rung] * c.shares[rung] * at.count
	}
	return product * product / norm
}

// posterior returns the mean of the curves, each weighted by the likelihood of the losses, and the largest standard
// deviation of a share. If the losses are all noise, that is about the mean of the prior. In any case it rises.
func (l *losses) posterior(prior []curve) (mean curve, deviation float64) {
	fits := make([]float64, len(prior))
	for i := range prior {
		fits[i] = l.explained(&prior[i])
	}
	best, variance := slices.Max(fits), l.variance()
	var squares [rungs]float64
	for i := range prior {
		weight := math.Exp((fits[i] - best) / (2 * variance))
		for rung, share := range &prior[i].shares {
			mean.shares[rung] += weight * share
			squares[rung] += weight * share * share
		}
	}
	weights := mean.shares[topRung]
	mean.topSlack = prior[0].topSlack
	mean.normalize()
	widest := 0.0
	for rung, share := range mean.shares {
		widest = max(widest, squares[rung]/weights-share*share)
	}
	return mean, math.Sqrt(widest)
}
