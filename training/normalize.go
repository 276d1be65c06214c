package training

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// normalizer makes a learner indifferent to the unit and the offset of the rewards. For the length of an update
// it turns the batch and the networks' values into standard scores, much as PopArt does (van Hasselt and others,
// 2016). At all other times values are in the game's own units, so no job, file or policy need know of it.
type normalizer struct {
	learner
	nets    []*nn.Net  // that have a value
	spread  [2]float32 // the number of batches so far, and the root of the mean variance of their rewards
	rewards []float64
}

func (n *normalizer) memory() []nn.Tensor {
	return append(n.learner.memory(), nn.Vector("reward_spread", n.spread[:]))
}

func (n *normalizer) rewardUnit() float64 { return cmp.Or(float64(n.spread[1]), 1) }

func (n *normalizer) update(batch []*rollout.Sample, done float64, seed uint64, m *Metrics) error {
	mean, unit := n.measure(batch)
	standard := func(x float32) float32 { return float32((float64(x) - mean) / unit) }
	for _, s := range batch {
		s.Return, s.Value = standard(s.Return), standard(s.Value)
		s.Advantage = float32(float64(s.Advantage) / unit)
	}
	for _, net := range n.nets {
		net.RescaleValue(1/unit, -mean/unit)
	}
	err := n.learner.update(batch, done, seed, m)
	for _, net := range n.nets {
		net.RescaleValue(unit, mean)
	}
	m.ValueLoss *= unit * unit
	return err
}

// measure adds a batch to the spread, and returns its mean reward and the unit to learn it in.
func (n *normalizer) measure(batch []*rollout.Sample) (mean, unit float64) {
	n.rewards = n.rewards[:0]
	for _, s := range batch {
		if reward := float64(s.Reward); !math.IsNaN(reward) {
			n.rewards = append(n.rewards, reward)
		}
	}
	if len(n.rewards) == 0 {
		return 0, n.rewardUnit()
	}
	mean, variance := stat.PopMeanVariance(n.rewards, nil)
	batches, spread := float64(n.spread[0])+1, float64(n.spread[1])
	spread = math.Sqrt((spread*spread*(batches-1) + max(0, variance)) / batches)
	n.spread = [2]float32{float32(batches), float32(spread)}
	return mean, cmp.Or(spread, math.Abs(mean), 1)
}
