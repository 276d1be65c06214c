package training

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// metricsVersion is the format version of a line of metrics.jsonl.
const metricsVersion = 1

// Metrics describes one update. It is a line of metrics.jsonl.
type Metrics struct {
	Version        int     `json:"version"`
	Update         int     `json:"update"`
	Steps          int64   `json:"steps"`            // so far
	Games          int64   `json:"games"`            // so far
	Seconds        float64 `json:"seconds"`          // spent training so far
	StepsPerSecond float64 `json:"steps_per_second"` // in this update
	LearningRate   float64 `json:"learning_rate"`

	// These are means over the update's minibatches.
	PolicyLoss   float64 `json:"policy_loss"`
	ValueLoss    float64 `json:"value_loss"`    // half the squared error
	Entropy      float64 `json:"entropy"`       // of the policy, in nats
	KL           float64 `json:"kl"`            // from the policy that played the batch
	ClipFraction float64 `json:"clip_fraction"` // steps whose ratio was outside the clip range
	GradNorm     float64 `json:"grad_norm"`     // before clipping

	// ExplainedVariance is the share of the variance of the returns that the values foresaw.
	ExplainedVariance float64 `json:"explained_variance"`

	// TruncatedShare is the share of the update's games that were cut off before their end.
	TruncatedShare float64 `json:"truncated_share"`

	// Agreement is set in a run that imitates. An agent's decisions are fresh, and are measured before they are learned from.
	Agreement Agreement `json:"agreement,omitzero"`

	// Evaluation is set for the updates after which the policy was measured.
	Evaluation *Evaluation `json:"evaluation,omitempty"`
	// Start is set for the first update. It measures the policy at step 0.
	Start *Evaluation `json:"start,omitempty"`
	// CheckpointTime is when the run was last saved.
	CheckpointTime time.Time `json:"checkpoint_time"`
}

// blend moves what a learner fills in by some share of the way to another's.
func (m *Metrics) blend(other *Metrics, share float64) {
	fields := func(m *Metrics) []*float64 {
		return []*float64{&m.LearningRate, &m.PolicyLoss, &m.ValueLoss, &m.Entropy, &m.KL, &m.ClipFraction, &m.GradNorm, &m.ExplainedVariance}
	}
	to := fields(other)
	for i, x := range fields(m) {
		*x += share * (*to[i] - *x)
	}
	m.Agreement.add(other.Agreement)
}

// Agreement says how well a policy foresees decisions that it has not learned from.
type Agreement struct {
	Share     float64 `json:"share"` // of them in which its favourite move is the teacher's
	Decisions int     `json:"decisions"`
	Loss      float64 `json:"loss"` // minus the mean log-probability of the teacher's move
}

// add pools two.
func (a *Agreement) add(o Agreement) {
	if o.Decisions == 0 {
		return
	}
	a.Decisions += o.Decisions
	weight := float64(o.Decisions) / float64(a.Decisions)
	a.Share += weight * (o.Share - a.Share)
	a.Loss += weight * (o.Loss - a.Loss)
}

// Evaluation measures the published policy at the first table that it trains on.
type Evaluation struct {
	// Players is the size of that table. One bot fills all the seats that the policy does not.
	// With one side, the policy and each bot play the same deals apart, in every seat.
	Players int `json:"players"`
	// Teams is how many teams it has, or 0 if every seat is alone. The policy plays a whole team.
	Teams     int     `json:"teams,omitempty"`
	Opponents []Score `json:"opponents"` // the game's bots, weakest first, then any fixed opponents
	// Payoff is what the games paid. A line that is older than the field has none.
	Payoff env.Payoff `json:"payoff,omitempty"`
	// Points is set if the games paid in points or scores, so that the mean reward counts, not the win rate.
	Points bool `json:"points,omitempty"`
	// Exploitability is set for games that can be solved exactly.
	Exploitability *float64 `json:"exploitability,omitempty"`
}

// games returns how many were played in all. A nil Evaluation has none.
func (e *Evaluation) games() (games int) {
	if e == nil {
		return 0
	}
	for _, s := range e.Opponents {
		games += s.Games
	}
	return games
}

// Sides returns how many agents share the wins.
func (e *Evaluation) Sides() int { return cmp.Or(e.Teams, e.Players) }

// ZeroSum is as for [env.Spec.ZeroSum].
func (e *Evaluation) ZeroSum() bool { return e.Sides() > 1 && e.Payoff != env.Scores }

// Lead returns 1 if one of its scores shows the policy ahead at the 5% level, -1 if behind, and else 0.
func (e *Evaluation) Lead(s Score) int {
	gain := e.Gain(s)
	switch {
	case gain.Low > 0:
		return 1
	case gain.High < 0:
		return -1
	}
	return 0
}

// Score is how the policy did against one opponent.
type Score struct {
	Opponent   string     `json:"opponent"`
	Games      int        `json:"games"`
	WinRate    float64    `json:"win_rate"`
	CI95       [2]float64 `json:"ci95"`
	MeanReward float64    `json:"mean_reward"`
	RewardCI95 [2]float64 `json:"reward_ci95"`
	Truncated  int        `json:"truncated"` // games cut off at the limit on their length

	// Where the game is not zero-sum, no number stands for an even result. These are then the opponent's
	// own figures, and by how much the policy is ahead of it on the same deals, in the figure that counts.
	OpponentWinRate    *float64    `json:"opponent_win_rate,omitempty"`
	OpponentMeanReward *float64    `json:"opponent_mean_reward,omitempty"`
	Margin             *arena.Rate `json:"margin,omitempty"`
}

// OpponentFigure returns the opponent's own [Score.Figure], or nil in a zero-sum game.
func (s Score) OpponentFigure(points bool) *float64 {
	if points {
		return s.OpponentMeanReward
	}
	return s.OpponentWinRate
}

// Figure returns what counts, with its interval: the mean reward in a game that pays in points, or
// else the win rate.
func (s Score) Figure(points bool) (float64, [2]float64) {
	if points {
		return s.MeanReward, s.RewardCI95
	}
	return s.WinRate, s.CI95
}

// ScoreOf returns how the first agent of a match did against the second.
func ScoreOf(match arena.Result) Score {
	s := match.Agents[0]
	score := Score{
		Opponent: match.Agents[1].Name, Games: match.Games, WinRate: s.WinRate.Value, CI95: [2]float64{s.WinRate.Low, s.WinRate.High},
		MeanReward: s.MeanReward, RewardCI95: s.RewardCI95, Truncated: match.Truncated,
	}
	if match.Margin != nil {
		rival := match.Agents[1]
		score.OpponentWinRate, score.OpponentMeanReward = &rival.WinRate.Value, &rival.MeanReward
		score.Margin = match.Margin
	}
	return score
}

// ReadMetrics returns the metrics of the run in a folder. The run may be going on, or have been
// killed, so a last line that is not whole is left out.
func ReadMetrics(dir string) ([]Metrics, error) {
	const maxLine = 1 << 20
	path := filepath.Join(dir, MetricsFile)
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	var all []Metrics
	var unreadable error
	lines := textfile.Lines(file, maxLine)
	for n := 1; lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if unreadable != nil {
			return nil, unreadable
		}
		var m Metrics
		err := json.Unmarshal(lines.Bytes(), &m)
		switch {
		case m.Version > metricsVersion:
			return nil, input.Newer(path, m.Version, metricsVersion)
		case err != nil || m.Version < 1:
			unreadable = input.Errorf("%s: line %d: %w", path, n, cmp.Or(textfile.Flaw(lines.Bytes()), errors.New("it is not the metrics of an update")))
		default:
			all = append(all, m)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return all, nil
}
