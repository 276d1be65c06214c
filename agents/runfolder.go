package agents

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

// The files of a run folder that say what its agent is.
const (
	runConfig = "config.yaml"
	runPolicy = "policy.safetensors"
)

// PlannedSteps returns the steps that the run's config asks for, or 0 if that cannot be told.
// A run of format version 1 has them nowhere else.
func PlannedSteps(dir string) int64 {
	steps, _ := input.Int[int64](runSetting(dir, "steps"), 1, math.MaxInt64)
	return steps
}

// Unfold returns the names, with each folder of policies replaced by them in order of name.
// A run folder is one agent, and so is a name like expert, whatever folders there are.
func Unfold(names []string) (all []string) {
	for _, name := range names {
		entries, _ := os.ReadDir(name) // Open says what is wrong with a name
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			return !strings.EqualFold(filepath.Ext(e.Name()), filepath.Ext(runPolicy)) || strings.HasPrefix(e.Name(), ".")
		})
		if len(entries) == 0 || opens(name) {
			all = append(all, name)
			continue
		}
		for _, e := range entries {
			all = append(all, filepath.Join(name, e.Name()))
		}
	}
	return all
}

func opens(name string) bool {
	_, err := Open(name)
	return err == nil
}

// explainUnknownGame adds what to type if another program runs the game of a policy in this folder.
func explainUnknownGame(err error, dir string) error {
	if game := runSetting(dir, "game"); IsCommand(game) {
		return fmt.Errorf("%w. A policy starts no program, so add the game that its run had: %s", err, terminal.Command("--game", game))
	}
	return fmt.Errorf("%w. If another program runs that game, add --game exec:COMMAND", err)
}

// runSetting returns a key at the top of the run's config, or "".
func runSetting(dir, key string) (text string) {
	root, err := datafile.Read(filepath.Join(dir, runConfig))
	if err != nil {
		return ""
	}
	for _, n := range root.Children {
		if n.Key == key {
			text = n.Text
		}
	}
	return text
}
