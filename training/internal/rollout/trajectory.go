package rollout

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Step is a decision of the learner's.
type Step struct {
	Choice                      int32   // the action taken, or the teacher's, as an index into Legal
	Probability, LogProbability float32 // that it had then
	Value                       float32 // that the network gave then
	nn.Input
	// All is empty unless the targets see all. Then it has the seat's features, and after them
	// a blend of the other seats' observations. No move depends on those.
	All simd.Sparse
}

// Trajectory is what happened in one game.
type Trajectory struct {
	Moves []Move // the learner's, in order over all its seats
	// Finished is false if the game was cut off, and has no rewards that mean anything.
	Finished bool
	ZeroSum  bool       // whether what one side gains the others lose
	Teams    []int      // by seat, or nil
	Rewards  []float64  // by seat
	Luck     []env.Luck // by seat, at the end
}

// Move is a step in its game.
type Move struct {
	Step
	Seat int
	Luck env.Luck // the seat's until then, in a game that has [env.SuddenDeath]
}

// Sample is a step to learn from.
type Sample struct {
	Return    float32 // the reward to be expected from there
	Reward    float32 // that the seat got in the end, or what stands in for that
	Advantage float32 // by how much the choice raised that
	Step              // last, so that all that a policy's loss reads lies together
}

// Targets is an algorithm's part in a job. It is safe for concurrent use.
type Targets interface {
	// SeesAll reports whether it needs [Step.All].
	SeesAll() bool
	// Chances appends how likely each legal action is to be played, and reports whether their logits were finite.
	Chances(dst []float64, logits []float32) (_ []float64, finite bool)
	// Append appends the samples that a game gives.
	Append(dst []Sample, game *Trajectory) []Sample
}
