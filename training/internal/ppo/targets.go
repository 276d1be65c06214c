package ppo

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Targets estimates advantages by generalised advantage estimation, without discount.
type Targets struct {
	Lambda float32
	Critic *Critic // if set, its values replace the policy's
}

// SeesAll reports whether there is a critic.
func (t Targets) SeesAll() bool { return t.Critic != nil }

// Chances appends the policy's own.
func (Targets) Chances(dst []float64, logits []float32) ([]float64, bool) {
	return nn.Softmax(dst, logits, 1)
}

// Append appends a game's samples. A seat's return runs along its own decisions. With a critic it
// runs along those of its whole side, who are paid alike. With two sides of which the one's loss
// is the other's gain, it runs along those of both: so a move is judged by the very next position, before
// another seat's luck is added to it.
func (t Targets) Append(dst []rollout.Sample, game *rollout.Trajectory) []rollout.Sample {
	table := env.Spec{Players: len(game.Rewards)}
	if t.Critic != nil {
		t.Critic.revalue(game.Moves)
		table.Teams = game.Teams
	}
	var room [8]float32
	for side := range table.Sides() {
		worth, own := room[:0], 0
		for seat := range table.Players {
			if worth = append(worth, 0); table.Side(seat) == side {
				worth[seat] = 1
				own++
			}
		}
		first := slices.Index(worth, 1)
		if t.Critic != nil && game.ZeroSum && table.Sides() == 2 {
			for seat := range worth {
				if worth[seat] == 0 { // all the seats' rewards sum to 0
					worth[seat] = -float32(table.Players-own) / float32(own)
				}
			}
			return t.appendChain(dst, game, first, worth)
		}
		dst = t.appendChain(dst, game, first, worth)
	}
	return dst
}

// appendChain works backward from a seat's reward. Worth gives, by seat, the factor that turns that
// seat's reward into this one's; the moves of a seat that has 0 are passed over. A game that was cut
// off has no reward, so the last value stands in for it.
func (t Targets) appendChain(dst []rollout.Sample, game *rollout.Trajectory, seat int, worth []float32) []rollout.Sample {
	first := len(dst)
	next, nextLuck, advantage := float32(game.Rewards[seat]), game.Luck[seat], float32(0)
	reward := next
	for i := len(game.Moves) - 1; i >= 0; i-- {
		m := &game.Moves[i]
		factor := worth[m.Seat]
		if factor == 0 {
			continue
		}
		value, luck := factor*m.Value, env.Luck{Surprise: m.Luck.Surprise, Reward: float64(factor) * m.Luck.Reward}
		if len(dst) == first && !game.Finished {
			next, reward = value, value
		}
		advantage = next - luckSince(luck, nextLuck, value) - value + t.Lambda*advantage
		dst = append(dst, rollout.Sample{
			Step: m.Step, Advantage: advantage / factor, Return: (advantage + value) / factor, Reward: reward / factor,
		})
		next, nextLuck = value, luck
	}
	slices.Reverse(dst[first:])
	return dst
}

// luckSince returns the part of what happened that was down to whether chance ended the game. Its mean
// is 0. An ending was worth its reward less the value of playing on, for which value stands in.
func luckSince(before, now env.Luck, value float32) float32 {
	return float32(now.Reward - before.Reward - float64(value)*(now.Surprise-before.Surprise))
}

// normalise takes a share, the optimism, off each advantage below 0, and raises its return by as much: so the
// values count on the later moves being good ones. Then it gives the advantages mean 0 and variance 1.
// It returns the share of the variance of the returns that the values explained.
func normalise(batch []sample, optimism float32) (explained float64) {
	var misses, advantages, returns moments
	for _, s := range batch {
		misses.add(float64(s.Advantage))
		returns.add(float64(s.Return))
		if s.Advantage < 0 {
			s.Return -= optimism * s.Advantage
			s.Advantage *= 1 - optimism
		}
		advantages.add(float64(s.Advantage))
	}
	mean, scale := float32(advantages.mean()), float32(1/(math.Sqrt(advantages.variance())+1e-8))
	for _, s := range batch {
		s.Advantage = (s.Advantage - mean) * scale
	}
	if returns.variance() == 0 {
		return 0
	}
	return 1 - misses.variance()/returns.variance()
}

type moments struct{ n, sum, squares float64 }

func (m *moments) add(x float64)     { m.n, m.sum, m.squares = m.n+1, m.sum+x, m.squares+x*x }
func (m *moments) mean() float64     { return m.sum / m.n }
func (m *moments) variance() float64 { return max(0, m.squares/m.n-m.mean()*m.mean()) }
