// Package report draws training runs and tournaments, as an HTML page or as pictures.
package report

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// File is the name of the page in a run folder.
const File = "report.html"

// MaxRuns is the most runs in a report: as many as there are unlike lines.
const MaxRuns = 30

// Report is one run, or several to compare.
type Report struct {
	runs    []run
	command CommandLine
}

// run is what is shown of a run. Its size does not grow with the run's length.
type run struct {
	name    string
	dir     string // as it was typed
	config  training.Config
	verdict *training.Verdict // nil if it has none
	last    training.Metrics  // zero before the first update
	curves  [][]point         // by entry of measures
	// evaluations are that of step 0 and some of the updates that have one, the latest among them.
	evaluations []training.Metrics
}

// Read reads run folders, whose runs may still be going on. A file stands for its folder.
func Read(command CommandLine, paths ...string) (*Report, error) {
	var dirs, typed []string
	for _, path := range paths {
		dir, err := folderOf(path)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
			typed = append(typed, Folder(path))
		}
	}
	if len(dirs) == 0 || len(dirs) > MaxRuns {
		return nil, input.Errorf("a report shows 1 to %d runs, not %d", MaxRuns, len(dirs))
	}
	r := &Report{command: command}
	for i, name := range shortNames(dirs) {
		config, err := configs.Load(filepath.Join(dirs[i], training.ConfigFile))
		if err != nil {
			return nil, err
		}
		all, err := training.ReadMetrics(dirs[i])
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a run writes its config first
			return nil, err
		}
		run := newRun(name, config, all)
		run.dir = typed[i]
		if run.verdict, err = training.ReadVerdict(dirs[i], run.last.Steps); err != nil {
			return nil, err
		}
		r.runs = append(r.runs, run)
	}
	return r, nil
}

// Folder returns the folder of a run that was named by that or by one of its files.
func Folder(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

func folderOf(path string) (string, error) {
	dir := Folder(path)
	if _, err := os.Stat(filepath.Join(dir, training.ConfigFile)); err == nil {
		return filepath.Abs(dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", input.Errorf("cannot read the run: %w", err)
	}
	for _, e := range entries {
		if _, err := os.Stat(filepath.Join(dir, e.Name(), training.ConfigFile)); err == nil {
			return "", input.Errorf("%s is not a run, but holds runs: name those, like %s", path, filepath.Join(dir, e.Name()))
		}
	}
	return "", input.Errorf("%s is not a run folder: it has no %s", path, training.ConfigFile)
}

// shortNames drops the folders that all the paths are in.
func shortNames(paths []string) []string {
	shared := filepath.Dir(paths[0])
	under := func() string {
		return strings.TrimSuffix(shared, string(filepath.Separator)) + string(filepath.Separator)
	}
	for shared != filepath.Dir(shared) && slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, under()) }) {
		shared = filepath.Dir(shared)
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.TrimPrefix(path, under())
	}
	return names
}

// mostPoints is about as many as a chart has room for.
const mostPoints = 250

func newRun(name string, config training.Config, all []training.Metrics) run {
	r := run{name: name, config: config}
	if len(all) > 0 {
		r.last = all[len(all)-1]
		if start := all[0].Start; start != nil {
			r.evaluations = []training.Metrics{{Evaluation: start}}
		}
	}
	for _, m := range measures {
		r.curves = append(r.curves, condense(all, m.value))
	}
	// Evaluations are picked and not averaged, so that each keeps its own interval.
	all = slices.DeleteFunc(all, func(m training.Metrics) bool { return m.Evaluation == nil })
	for group := range slices.Chunk(all, groupSize(len(all))) {
		r.evaluations = append(r.evaluations, group[len(group)-1])
	}
	return r
}

func groupSize(n int) int { return max(1, (n+mostPoints-1)/mostPoints) }

// condense returns the mean of each group of updates, with a band over their range, so that a
// single spike still shows.
func condense(all []training.Metrics, value func(*training.Metrics) float64) (points []point) {
	for group := range slices.Chunk(all, groupSize(len(all))) {
		first, n := drawable(value(&group[0])), float64(len(group))
		p := point{low: first, high: first}
		for i := range group {
			v := drawable(value(&group[i]))
			p = point{p.steps + float64(group[i].Steps)/n, p.value + v/n, min(p.low, v), max(p.high, v)}
		}
		points = append(points, p)
	}
	return points
}

// drawable keeps the arithmetic of an axis from overflowing.
func drawable(v float64) float64 { return min(max(v, -1e100), 1e100) }
