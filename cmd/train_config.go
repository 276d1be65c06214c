package cmd

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// resolve returns the config of the run: one to resume, the repeat of one, or a new one.
func (f *trainFlags) resolve(c *cobra.Command, files []string) (training.Config, error) {
	if f.config.budget.Time > 0 && f.config.set.Has("steps") {
		return training.Config{}, input.Errorf("--budget chooses the steps, so give it or --steps, not both")
	}
	if f.resume {
		return f.resolveResumed(c, files)
	}
	if len(files) == 1 && filepath.Base(files[0]) == training.ConfigFile {
		if saved, err := training.ReadSaved(filepath.Dir(files[0])); err == nil {
			return f.resolveRepeat(c, saved, files[0])
		}
	}
	return f.config.resolve(newLogger(c), nil, files...)
}

// resolveResumed finds the run to go on with, and puts its config under the files that were typed.
//
// A run that was killed before it wrote anything has left no word of its settings. It starts over
// if the command line says what to train; without that, a mistyped --out would start a new run.
func (f *trainFlags) resolveResumed(c *cobra.Command, files []string) (config training.Config, err error) {
	if f.out == "" {
		if f.out, err = newestRun(); err != nil {
			return config, err
		}
	}
	saved, err := training.ReadSaved(f.out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, err
	}
	own := filepath.Join(f.out, training.ConfigFile)
	if _, err := os.Stat(own); !errors.Is(err, fs.ErrNotExist) {
		files = append([]string{own}, files...)
	}
	namesGame := f.config.game.game != "" || f.config.game.file != "" || os.Getenv(configs.Variable("game")) != ""
	if saved == nil && len(files) == 0 && !namesGame {
		if _, err := os.Stat(filepath.Join(f.out, training.PolicyFile)); err == nil {
			return config, input.Errorf("%s holds only the policy of a run, which cannot go on; --init starts a new one from it", f.out)
		}
		return config, input.Errorf("%s holds no run to resume: check the name, or leave out --resume to start one", f.out)
	}
	f.config.resumed = f.out
	return f.config.resolve(newLogger(c), saved, files...)
}

// resolveRepeat reads a run's config file, and warns where training on it cannot give that run again.
func (f *trainFlags) resolveRepeat(c *cobra.Command, saved *training.Saved, file string) (training.Config, error) {
	log := newLogger(c)
	f.repeated = saved
	config, err := f.config.resolve(log, saved, file)
	if err != nil {
		return config, err
	}
	return config, saved.WarnOfRepeat(config, log)
}
