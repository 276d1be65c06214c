// Package ppo updates a network from played games, by proximal policy optimisation over the legal
// actions (Schulman et al., 2017), with a log barrier and a magnet for games of hidden information.
//
// The loss is written twice: with its derivatives by hand in loss_simd.go, which is fast, and for
// automatic differentiation in loss_gorgonia.go, which is the place to try a new one.
package ppo

import (
	"math"

	"github.com/trashgym/trashgym/internal/nn"
)

// Step is one decision to learn from.
type Step struct {
	nn.Input
	Choice                      int32   // the action taken, as an index into Legal
	Probability, LogProbability float32 // that it had then
	Value                       float32 // that the network gave then
	Advantage, Return           float32
	// Luck is the part of what followed, up to the seat's next decision, that was down to whether
	// chance ended the game. Its mean is 0.
	Luck float32

	magnet []float32 // the magnet's log-probability of each legal action
}

// EstimateAdvantages fills in Advantage and Return along one seat's own decisions in one game, by
// generalised advantage estimation without discount. The reward comes at the end. A truncated game
// has none that means anything, so the seat's last value stands in for it.
func EstimateAdvantages(steps []Step, reward float32, truncated bool, lambda float32) {
	if len(steps) == 0 {
		return
	}
	next, advantage := reward, float32(0)
	if truncated {
		next = steps[len(steps)-1].Value
	}
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		advantage = next - s.Luck - s.Value + lambda*advantage
		s.Advantage, s.Return, next = advantage, advantage+s.Value, s.Value
	}
}

// normalise gives the advantages mean 0 and variance 1, and returns the share of the variance of
// the returns that the values explained.
func normalise(batch []*Step) (explained float64) {
	var advantages, returns moments
	for _, s := range batch {
		advantages.add(float64(s.Advantage))
		returns.add(float64(s.Return))
	}
	mean, scale := float32(advantages.mean()), float32(1/(math.Sqrt(advantages.variance())+1e-8))
	for _, s := range batch {
		s.Advantage = (s.Advantage - mean) * scale
	}
	if returns.variance() == 0 {
		return 0
	}
	return 1 - advantages.variance()/returns.variance()
}

type moments struct{ n, sum, squares float64 }

func (m *moments) add(x float64)     { m.n, m.sum, m.squares = m.n+1, m.sum+x, m.squares+x*x }
func (m *moments) mean() float64     { return m.sum / m.n }
func (m *moments) variance() float64 { return max(0, m.squares/m.n-m.mean()*m.mean()) }
