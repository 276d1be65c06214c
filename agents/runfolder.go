package agents

import (
	"math"
	"path/filepath"

	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
)

// The files of a run folder that say what its agent is.
const (
	runConfig = "config.yaml"
	runPolicy = "policy.safetensors"
)

// PlannedSteps returns the steps that the run's config asks for, or 0 if that cannot be told.
// A run of format version 1 has them nowhere else.
func PlannedSteps(dir string) (steps int64) {
	root, err := datafile.Read(filepath.Join(dir, runConfig))
	if err != nil {
		return 0
	}
	for _, n := range root.Children {
		if n.Key == "steps" {
			steps, _ = input.Int[int64](n.Text, 1, math.MaxInt64)
		}
	}
	return steps
}
