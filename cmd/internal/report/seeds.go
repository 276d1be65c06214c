package report

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// line is the runs that share a line in every chart: those that differ only in their seeds.
type line []*run

func (r *Report) lines() (lines []line) {
	for i := range r.runs {
		run := &r.runs[i]
		if at := slices.IndexFunc(lines, func(l line) bool { return l.takes(run) }); at >= 0 {
			lines[at] = append(lines[at], run)
		} else {
			lines = append(lines, line{run})
		}
	}
	return lines
}

func (l line) takes(r *run) bool {
	c, first := r.config, l[0].config
	c.Seed, c.Threads, c.CheckpointEvery, c.Keep, c.Eval = first.Seed, first.Threads, first.CheckpointEvery, first.Keep, first.Eval // of these, only the seed changes the weights
	if aboutAsLong(r, l[0]) {
		c.Steps = first.Steps
	}
	return reflect.DeepEqual(c, first) && !slices.ContainsFunc(l, func(other *run) bool { return other.config.Seed == r.config.Seed })
}

// aboutAsLong reports whether two runs' steps differ by no more than those that one budget settles on.
func aboutAsLong(a, b *run) bool {
	const slack = 1.15
	return float64(max(a.config.Steps, b.config.Steps)) <= slack*float64(min(a.config.Steps, b.config.Steps))
}

// differences returns a row for each setting in which lines differ: its name, then its value in each.
func differences(lines []line) [][]string {
	var firsts []run
	alike := true
	for _, l := range lines {
		firsts = append(firsts, *l[0])
		alike = alike && aboutAsLong(l[0], lines[0][0])
	}
	return slices.DeleteFunc(settingsOf(firsts), func(row []string) bool {
		return len(lines) == 1 || row[0] == "seed" || row[0] == "threads" || row[0] == "steps" && alike
	})
}

// names calls each line by the settings that set it apart, or if those are many by its first run.
func names(lines []line) []string {
	const mostKeys = 2
	rows := differences(lines)
	var bySetting, byRun []string
	for i, l := range lines {
		var pairs []string
		for _, row := range rows {
			pairs = append(pairs, row[0]+" = "+cmp.Or(row[1+i], "none"))
		}
		bySetting = append(bySetting, strings.Join(pairs, ", "))
		byRun = append(byRun, l[0].name)
		if len(l) > 1 {
			byRun[i] += fmt.Sprintf(" and %d like it", len(l)-1)
		}
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(bySetting)))) == len(lines)
	if len(rows) == 0 || len(rows) > mostKeys || !distinct {
		return byRun
	}
	return bySetting
}

// curve returns that of its one run, or else the mean of those that have got so far, with a band over all their bands.
func (l line) curve(of func(*run) []point) (mean []point) {
	var curves [][]point
	for _, run := range l {
		if points := of(run); len(points) > 0 {
			curves = append(curves, points)
		}
	}
	if len(l) == 1 || len(curves) == 0 {
		return slices.Concat(curves...)
	}
	const slack = 1.02 // batches end near a number of steps, and not on it
	end := func(c []point) float64 { return c[len(c)-1].steps }
	for _, at := range slices.MaxFunc(curves, func(a, b []point) int { return cmp.Compare(end(a), end(b)) }) {
		var values, bounds []float64
		for _, c := range curves {
			if at.steps <= slack*end(c) {
				p := pointAt(c, at.steps)
				values = append(values, p.value)
				bounds = append(bounds, p.low, p.high)
			}
		}
		mean = append(mean, point{at.steps, stat.Mean(values, nil), slices.Min(bounds), slices.Max(bounds)})
	}
	return mean
}

// pointAt reads a curve between its points.
func pointAt(c []point, steps float64) point {
	i, _ := slices.BinarySearchFunc(c, steps, func(p point, steps float64) int { return cmp.Compare(p.steps, steps) })
	if i == 0 || i == len(c) {
		return c[min(i, len(c)-1)]
	}
	before, after := c[i-1], c[i]
	between := func(from, to float64) float64 {
		return from + (to-from)*(steps-before.steps)/(after.steps-before.steps)
	}
	return point{steps, between(before.value, after.value), between(before.low, after.low), between(before.high, after.high)}
}
