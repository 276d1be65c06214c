package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// runsFolder holds the runs for which no folder was named.
const runsFolder = "runs"

// newRunFolder makes the first of runs/GAME-1, runs/GAME-2 and so on that is not there.
// Making it is what claims it, so two commands that start together get one each.
func newRunFolder(game string) (string, error) {
	const failure = "cannot make a folder for the run; name one with --out: %w"
	if err := os.MkdirAll(runsFolder, 0o755); err != nil {
		return "", fmt.Errorf(failure, err)
	}
	for n := 1; ; n++ {
		dir := filepath.Join(runsFolder, fmt.Sprint(game, "-", n))
		err := os.Mkdir(dir, 0o755)
		if err == nil {
			return dir, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", fmt.Errorf(failure, err)
		}
	}
}

// newestRun returns the run under runs/ that was last written to.
func newestRun() (dir string, _ error) {
	var newest time.Time
	entries, _ := os.ReadDir(runsFolder) // without it there is no run
	for _, entry := range entries {
		run := filepath.Join(runsFolder, entry.Name())
		for _, name := range []string{training.ConfigFile, training.MetricsFile, training.ResumeFile} {
			info, err := os.Stat(filepath.Join(run, name))
			if err == nil && info.ModTime().After(newest) {
				dir, newest = run, info.ModTime()
			}
		}
	}
	if dir == "" {
		return "", input.Errorf("there is no run under %s to resume; name its folder with --out", runsFolder)
	}
	return dir, nil
}
