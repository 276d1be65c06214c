package training

import "time"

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

	// Evaluation is set for the updates after which the policy was measured.
	Evaluation *Evaluation `json:"evaluation,omitempty"`
	// CheckpointTime is when the run was last saved.
	CheckpointTime time.Time `json:"checkpoint_time"`
}

// Evaluation measures the published policy at the first table that it trains on.
type Evaluation struct {
	// Players is the size of that table. One bot fills all its other seats.
	Players   int     `json:"players"`
	Opponents []Score `json:"opponents"` // the game's bots, weakest first, then any fixed opponents
	// Exploitability is set for games that can be solved exactly.
	Exploitability *float64 `json:"exploitability,omitempty"`
}

// Score is how the policy did against one opponent.
type Score struct {
	Opponent   string     `json:"opponent"`
	Games      int        `json:"games"`
	WinRate    float64    `json:"win_rate"`
	CI95       [2]float64 `json:"ci95"`
	MeanReward float64    `json:"mean_reward"`
}
