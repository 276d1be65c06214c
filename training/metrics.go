package training

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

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
			return nil, input.Errorf("%s has the newer format version %d, and this program reads up to %d: upgrade trashgym", path, m.Version, metricsVersion)
		case err != nil || m.Version < 1:
			unreadable = input.Errorf("%s: line %d is not the metrics of an update", path, n)
		default:
			all = append(all, m)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return all, nil
}
