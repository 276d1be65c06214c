// Package training teaches a neural policy a game by self-play, with masked PPO or Deep Monte Carlo, or by imitation.
//
// [Run] does it all: workers play whole games with the latest weights, the learner updates the
// weights from them, and the policy, its metrics and all that resuming needs go to a run folder.
// One seed gives the same weights, bit for bit, on any number of threads and across any
// interruption, for one build and kernel path.
package training

import (
	"log/slog"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/remote"
)

// The files of a run folder.
const (
	ConfigFile  = "config.yaml"
	MetricsFile = "metrics.jsonl"
	PolicyFile  = "policy.safetensors"
	ResumeFile  = "resume.safetensors" // only the trainer reads it
	VerdictFile = "verdict.json"

	PoliciesFolder = "policies" // holds those along the run
)

// ErrNotFinite is wrapped by the error of a run whose numbers overflowed.
// The folder keeps the last good policy.
var ErrNotFinite = nn.ErrNotFinite

// Options says where a run goes and who watches it. Only Budget and Repeat change the weights.
type Options struct {
	// Dir is the run folder.
	Dir string
	// Resume goes on with the run in Dir. Without it, a Dir that holds a run is refused.
	Resume bool
	// Budget, if it has a time, chooses the steps in place of the config.
	Budget Budget
	// Repeat is the run whose config this is, or nil. Its steps may have been changed on the way, and then change alike.
	Repeat *Saved
	// OnPlan, if set, is called with the config that the run settles on, and again whenever a budget changes that.
	OnPlan func(Config)
	// Started is the moment from which [Config.Time] and a budget count. Zero stands for the call of [Run].
	Started time.Time
	// OnStart, if set, is called before the first update with where the run stands, which is past 0 if it was resumed.
	OnStart func(Summary)
	// Open, if set, opens the agents that the config names, in place of [agents.Open].
	Open func(name string) (*agents.Ref, error)
	// Usual, if set, returns a game's own config for so many steps, to which a verdict's advice leads.
	// Nil stands for [DefaultConfig].
	Usual func(game string, steps int64) (Config, error)
	// OnUpdate, if set, is called after each update, and training waits for it.
	OnUpdate func(Metrics)
	// OnProgress, if set, is told what the run is busy with between updates. Calls may come from several
	// goroutines, but never two at once.
	OnProgress func(Progress)
	// Remote, if set, has the games played by workers, which use [Handlers].
	Remote remote.Runner
	// Log gets the warnings. Nil stands for slog.Default.
	Log *slog.Logger
}

// Progress is how far a run is in one phase of its work.
type Progress struct {
	Phase       string // like "collecting a batch"
	Unit        string // like "steps", or "" if nothing is counted
	Done, Total int    // Total is near enough, or 0 if it is unknown
}

// Summary is how a run ended.
type Summary struct {
	Run            string  `json:"run"`    // the folder
	Policy         string  `json:"policy"` // the file to play
	Steps          int64   `json:"steps"`
	Games          int64   `json:"games"`
	Seconds        float64 `json:"seconds"`          // spent training, before and after any resume
	StepsPerSecond float64 `json:"steps_per_second"` // evaluations on the way and saves included
	// Agreement is set in a run that imitates.
	Agreement Agreement `json:"agreement,omitzero"`
	// Evaluation is the final one. An interrupted run has none, nor one that had no time for it.
	Evaluation *Evaluation `json:"evaluation,omitempty"`
	// Verdict says whether it is trained yet. An interrupted run has none.
	Verdict *Verdict `json:"evidence,omitempty"`
}
