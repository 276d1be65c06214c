package training

import (
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// snapshot is a past self of the learner.
type snapshot struct {
	net *nn.Net
	// Margin is the learner's mean lead over it of late, in the learner's unit of reward.
	Margin float64 `json:"margin"`
}

// weight is large for a snapshot that the learner loses to, and never 0. No margin is beyond the stake.
func (s snapshot) weight(stake float64) float64 {
	const floor = 0.01
	losses := (1 - s.Margin/stake) / 2
	return losses*losses + floor
}

// chooseOpponent gives the job a fixed opponent, a snapshot or neither.
func (s *state) chooseOpponent(job *rollout.Job, c LeagueConfig, chance *env.Rand) {
	switch {
	case len(c.Opponents) > 0 && chance.Float64() < c.OpponentShare:
		job.Opponent = c.Opponents[chance.IntN(len(c.Opponents))]
	case len(s.Snapshots) > 0 && chance.Float64() < c.Past:
		job.Past = s.drawSnapshot(chance)
	}
}

func (s *state) drawSnapshot(chance *env.Rand) *nn.Net {
	stake := 1.0
	for _, past := range s.Snapshots {
		stake = max(stake, math.Abs(past.Margin))
	}
	weights := make([]float64, len(s.Snapshots))
	total := 0.0
	for i, past := range s.Snapshots {
		weights[i] = past.weight(stake)
		total += weights[i]
	}
	return s.Snapshots[nn.Sample(weights, total*chance.Float64())].net
}

// scoreSnapshot notes how the learner did in a job, if that was against a snapshot.
func (s *state) scoreSnapshot(job *rollout.Job, played jobCounts) {
	const memory = 500 // games
	for i := range s.Snapshots {
		past := &s.Snapshots[i]
		if past.net == job.Past {
			past.Margin = (memory*past.Margin + played.Margin) / (memory + float64(played.Games))
		}
	}
}

// takeSnapshot adds the learner to the league, if there is one. A run that was resumed with more
// steps forgets its oldest.
func (s *state) takeSnapshot(c LeagueConfig) {
	if c.Past > 0 {
		s.Snapshots = append(s.Snapshots, snapshot{net: s.Net.Clone()})
		s.Snapshots = s.Snapshots[max(0, len(s.Snapshots)-c.Snapshots):]
	}
}
