// Package sweep searches over config keys and seeds, and ranks the settings that it tried.
//
// A setting is one choice of the values that vary, and a trial is one setting trained with one seed.
// docs/sweeps.md gives the file that describes them.
package sweep

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// Options says where a sweep is kept and how its work is shared. None of it changes the result.
type Options struct {
	// Dir is the sweep's folder, and is required. A sweep that has begun there goes on, with the
	// defaults and the agents that it began with.
	Dir string
	// OnlyResume refuses a folder in which no sweep has begun.
	OnlyResume bool

	// Threads is the number of cores to use here; 0 is all.
	Threads int
	// Parallel is the number of trials at once; 0 is one for each thread, or all that a Remote takes.
	Parallel int
	// Remote, if set, has the trials trained by workers, which use [Handlers]. Trials are still
	// measured here, and one that was begun here is finished here.
	Remote remote.Runner

	// Log, if set, gets warnings, and a line for each trial that ends.
	Log *slog.Logger
	// Progress, if set, is told the steps done in all trials, and of how many, first at the start.
	// Its calls come one at a time.
	Progress func(done, total int64)
}

// Run does the sweep that a file describes, in YAML, JSON or TOML, and ranks its settings.
// All that can be checked without training is checked first. When ctx ends, every trial is saved,
// and the same call goes on from there.
func Run(ctx context.Context, file string, o Options) (Result, error) {
	switch {
	case o.Dir == "":
		return Result{}, input.Errorf("a sweep needs a folder, and Options.Dir names none")
	case o.OnlyResume && !hasBegun(o.Dir):
		return Result{}, input.Errorf("%s holds no sweep to resume; leave out --resume to start one", o.Dir)
	}
	p, err := readPlan(ctx, file, o.Dir, cmp.Or(o.Log, slog.New(slog.DiscardHandler)))
	if err != nil {
		return Result{}, err
	}
	result, err := p.run(ctx, o)
	return result, p.engine.Stop(err)
}
