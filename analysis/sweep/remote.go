package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/training"
)

// runFiles make up a run folder. In this order, whatever part of them is written can be resumed.
var runFiles = []string{training.MetricsFile, training.ResumeFile, training.PolicyFile, training.ConfigFile}

const trialKind = "trial"

// trialJob is a whole training run. Its result is an outcome as JSON.
type trialJob struct {
	env.Version
	Config string `json:"config"` // as YAML
}

// outcome is what training a trial gives.
type outcome struct {
	Files      map[string][]byte `json:"files"` // of the run folder, by name
	Overflowed bool              `json:"overflowed"`
}

// send has a trial trained by r.Remote, and makes dir its run folder.
func (r *runner) send(ctx context.Context, c training.Config, dir string) (overflowed bool, _ error) {
	c.Threads = 0
	job := remote.Job{Kind: trialKind, Body: trialJob{r.table.Spec().Version(), string(c.YAML())}}
	o, err := remote.RunJSON[outcome](ctx, r.Remote, job)
	if err != nil {
		return false, err
	}
	return o.Overflowed, o.write(dir)
}

// Handlers returns a worker's side of [Options.Remote].
func Handlers() remote.Handlers { return remote.Handlers{trialKind: remote.Handle(trainTrial)} }

// trainTrial trains on one thread, since the worker's others have jobs of their own.
func trainTrial(ctx context.Context, _ *remote.Thread, j trialJob) ([]byte, error) {
	if _, err := j.New(nil); err != nil {
		return nil, err
	}
	c, err := configs.Parse(training.ConfigFile, []byte(j.Config), configs.For)
	if err != nil {
		return nil, err
	}
	if err := sealed(c); err != nil {
		return nil, err
	}
	dir, err := scratch.Folder("trial")
	if err != nil {
		return nil, err
	}
	defer dir.Remove() //nolint:errcheck // The next command tries again.
	c.Threads = 1
	o := outcome{Files: map[string][]byte{}}
	o.Overflowed, err = trainIn(ctx, c, training.Options{Dir: dir.Path})
	if err != nil {
		return nil, err
	}
	for _, name := range runFiles {
		o.Files[name], err = os.ReadFile(filepath.Join(dir.Path, name))
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(o)
}

// trainIn is training.Run, with an overflow as a result in place of an error.
func trainIn(ctx context.Context, c training.Config, o training.Options) (overflowed bool, err error) {
	_, err = training.Run(ctx, c, o)
	if errors.Is(err, training.ErrNotFinite) {
		return true, nil
	}
	return false, err
}

// sealed refuses a config that needs a file or a command of this machine.
func sealed(c training.Config) error {
	for _, name := range c.Agents() {
		if _, err := agents.OpenSealed(name, nil); err != nil {
			return fmt.Errorf(
				"a trial on a worker takes only built-in agents in init, imitate and league.opponents: %w", err)
		}
	}
	if c.DecisionFiles() != nil || c.Keep > 0 {
		return errors.New("a trial on a worker cannot imitate a file, nor keep policies along the way")
	}
	return nil
}

// write makes a run folder of the files that a run has. It ignores any others.
func (o outcome) write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range runFiles {
		if _, sent := o.Files[name]; !sent {
			return fmt.Errorf("it came back without its %s", name)
		}
		if err := atomicfile.Write(filepath.Join(dir, name), o.Files[name]); err != nil {
			return err
		}
	}
	return nil
}
