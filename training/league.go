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
	// Margin is the learner's mean reward against it of late.
	Margin float64 `json:"margin"`
}

// weight is large for a snapshot that the learner loses to, and never 0. No margin is beyond the stake.
func (s snapshot) weight(stake float64) float64 {
	const floor = 0.01
	losses := (1 - s.Margin/stake) / 2
	return losses*losses + floor
}

// chooseOpponent gives the job a fixed opponent, a snapshot or neither.
func (t *trainer) chooseOpponent(job *rollout.Job, chance *env.Rand) {
	c := t.config.League
	switch {
	case len(c.Opponents) > 0 && chance.Float64() < c.OpponentShare:
		job.Opponent = c.Opponents[chance.IntN(len(c.Opponents))]
	case len(t.Snapshots) > 0 && chance.Float64() < c.Past:
		weights, total, stake := make([]float64, len(t.Snapshots)), 0.0, 1.0
		for _, s := range t.Snapshots {
			stake = max(stake, math.Abs(s.Margin))
		}
		for i, s := range t.Snapshots {
			weights[i], total = s.weight(stake), total+s.weight(stake)
		}
		job.Past = t.Snapshots[nn.Sample(weights, total*chance.Float64())].net
	}
}

func (t *trainer) scoreSnapshots(jobs []rollout.Job, played []tally) {
	const memory = 500 // games
	for i, job := range jobs {
		for j := range t.Snapshots {
			if s := &t.Snapshots[j]; s.net == job.Past {
				s.Margin = (memory*s.Margin + played[i].Margin) / (memory + float64(played[i].Games))
			}
		}
	}
}

// takeSnapshot adds the learner to the league, if there is one. A run that was resumed with more
// steps forgets its oldest.
func (t *trainer) takeSnapshot() {
	if c := t.config.League; c.Past > 0 {
		t.Snapshots = append(t.Snapshots, snapshot{net: t.Net.Clone()})
		t.Snapshots = t.Snapshots[max(0, len(t.Snapshots)-c.Snapshots):]
	}
}
