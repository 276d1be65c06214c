package ppo

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Targets estimates advantages along each seat's own decisions, by generalised advantage estimation
// without discount.
type Targets struct {
	Lambda float32
}

// Append appends a game's samples, seat by seat. The reward comes at the end, whether or not the
// seat moved last. A game that was cut off has none, so the seat's last value stands in for it.
func (t Targets) Append(dst []rollout.Sample, game *rollout.Trajectory) []rollout.Sample {
	for seat, reward := range game.Rewards {
		first := len(dst)
		next, nextLuck, advantage := float32(reward), game.Luck[seat], float32(0)
		for i := len(game.Moves) - 1; i >= 0; i-- {
			m := &game.Moves[i]
			if m.Seat != seat {
				continue
			}
			if len(dst) == first && !game.Finished {
				next = m.Value
			}
			advantage = next - luckSince(m.Luck, nextLuck, m.Value) - m.Value + t.Lambda*advantage
			dst = append(dst, rollout.Sample{Step: m.Step, Advantage: advantage, Return: advantage + m.Value})
			next, nextLuck = m.Value, m.Luck
		}
		slices.Reverse(dst[first:])
	}
	return dst
}

// luckSince returns the part of what happened that was down to whether chance ended the game. Its mean
// is 0. An ending was worth its reward less the value of playing on, for which value stands in.
func luckSince(before, now env.Luck, value float32) float32 {
	return float32(now.Reward - before.Reward - float64(value)*(now.Surprise-before.Surprise))
}

// normalise gives the advantages mean 0 and variance 1, and returns the share of the variance of
// the returns that the values explained.
func normalise(batch []sample) (explained float64) {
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
