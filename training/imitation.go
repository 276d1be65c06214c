package training

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/input"
)

// The key imitate names one agent, or files of decisions, one on each line. Their endings tell which.
// A folder is replaced by its files before a run starts, so the run keeps its data when more files arrive.

// isDecisionFile reports whether a name has one of those endings.
func isDecisionFile(name string) bool {
	ending := strings.ToLower(filepath.Ext(name))
	return slices.Contains([]string{".jsonl", ".ndjson", ".json", ".log", ".txt"}, ending)
}

// DecisionFiles returns the files that Imitate names, or nil if it names an agent or nothing.
func (c *Config) DecisionFiles() []string {
	names := parseLines(c.Imitate)
	if input.IsCommand(c.Imitate) || len(names) == 1 && !isDecisionFile(names[0]) {
		return nil
	}
	return names
}

func (c *Config) imitatesFiles() bool { return c.DecisionFiles() != nil }

// teacher returns Imitate if that names an agent.
func (c *Config) teacher() string {
	if c.imitatesFiles() {
		return ""
	}
	return c.Imitate
}

// checkImitate refuses an agent among several names.
func (c *Config) checkImitate() error {
	names := parseLines(c.Imitate)
	if len(names) < 2 || input.IsCommand(c.Imitate) { // a command may run over several lines
		return nil
	}
	for _, name := range names {
		if input.IsCommand(name) || !isDecisionFile(name) {
			return input.Errorf("imitate takes one agent, or else files of decisions and folders of them: "+
				"%s is no such file or folder", input.Quote(name))
		}
	}
	return nil
}

// ListDecisionFolders replaces each folder of decisions in Imitate with its files, in order of name.
// [Run] does so itself.
func (c *Config) ListDecisionFolders() {
	if input.IsCommand(c.Imitate) {
		return
	}
	var names []string
	for _, name := range parseLines(c.Imitate) {
		files := decisionFilesIn(name)
		if files == nil {
			files = []string{name}
		}
		names = append(names, files...)
	}
	c.Imitate = strings.Join(names, "\n")
}

// decisionFilesIn returns nil for all but a folder that has some. A run's folder and a built-in name are agents.
func decisionFilesIn(dir string) (files []string) {
	if _, err := agents.OpenSealed(dir, nil); err == nil {
		return nil
	}
	entries, _ := os.ReadDir(dir) // whoever opens the name next reports what is wrong with it
	for _, e := range entries {
		if slices.Contains([]string{PolicyFile, ResumeFile, MetricsFile}, e.Name()) {
			return nil
		}
		if !e.IsDir() && isDecisionFile(e.Name()) && !strings.HasPrefix(e.Name(), ".") {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	return files
}

// pinDecisionFiles gives each file by its whole path, so that the run can go on from any working folder.
// One that is named twice counts once, or else it would be both learned from and held out.
func (c *Config) pinDecisionFiles() error {
	const mostBytes = 256 << 10 // which leaves the run's config.yaml within the limit on a config
	var paths []string
	for _, name := range c.DecisionFiles() {
		path, err := filepath.Abs(name)
		if err != nil {
			return err
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	c.Imitate = strings.Join(paths, "\n")
	if len(c.Imitate) > mostBytes {
		return input.Errorf("imitate has %d files, whose paths take over %d KiB: join them into fewer",
			len(paths), mostBytes>>10)
	}
	return nil
}
