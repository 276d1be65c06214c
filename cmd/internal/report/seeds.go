package report

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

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
	return reflect.DeepEqual(c, first) && !slices.ContainsFunc(l, func(other *run) bool { return other.config.Seed == r.config.Seed })
}

func (l line) name() string {
	if len(l) == 1 {
		return label(l[0].name, longestName)
	}
	return fmt.Sprintf("%s, mean of %d seeds", label(l[0].name, longestName/2), len(l))
}

// curve returns that of its one run, or else the mean of those that have got so far, with a band over their range.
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
		var values []float64
		for _, c := range curves {
			if at.steps <= slack*end(c) {
				values = append(values, valueAt(c, at.steps))
			}
		}
		mean = append(mean, point{at.steps, stat.Mean(values, nil), slices.Min(values), slices.Max(values)})
	}
	return mean
}

// valueAt reads a curve between its points.
func valueAt(c []point, steps float64) float64 {
	i, _ := slices.BinarySearchFunc(c, steps, func(p point, steps float64) int { return cmp.Compare(p.steps, steps) })
	if i == 0 || i == len(c) {
		return c[min(i, len(c)-1)].value
	}
	before, after := c[i-1], c[i]
	return before.value + (after.value-before.value)*(steps-before.steps)/(after.steps-before.steps)
}
