package fit

import (
	"slices"

	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Returns is the part of [rollout.Targets] that gives each move its seat's final reward.
type Returns struct{}

// SeesAll is false: there is no critic.
func (Returns) SeesAll() bool { return false }

// Append appends a game's samples. A game that was cut off has no reward, so each seat's last value stands in for it.
func (Returns) Append(dst []rollout.Sample, game *rollout.Trajectory) []rollout.Sample {
	rewards := game.Rewards
	if !game.Finished {
		rewards = slices.Clone(rewards)
		for _, m := range game.Moves {
			rewards[m.Seat] = float64(m.Value)
		}
	}
	for _, m := range game.Moves {
		reward := float32(rewards[m.Seat])
		dst = append(dst, rollout.Sample{Step: m.Step, Return: reward, Reward: reward})
	}
	return dst
}
