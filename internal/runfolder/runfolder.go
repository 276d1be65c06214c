// Package runfolder names the files of a run folder, for those who only read one.
package runfolder

import (
	"math"
	"path/filepath"

	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
)

// The files.
const (
	Config  = "config.yaml"
	Metrics = "metrics.jsonl"
	Policy  = "policy.safetensors"
	Resume  = "resume.safetensors"
)

// PlannedSteps returns the steps that the run's config asks for, or 0 if that cannot be told.
// A run of format version 1 has them nowhere else.
func PlannedSteps(dir string) (steps int64) {
	root, err := datafile.Read(filepath.Join(dir, Config))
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
