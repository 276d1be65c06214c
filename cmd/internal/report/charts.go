package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/training"
)

// measures are the figures of an update that get a chart. One that is 0 throughout is not of the run's algorithm.
var measures = []struct {
	title, note, caption string
	value                func(*training.Metrics) float64
}{
	{
		"Policy loss", "Neither way is better",
		"What the learner pushes down to improve the moves. Its target keeps moving, so it says nothing of strength.",
		func(m *training.Metrics) float64 { return m.PolicyLoss },
	},
	{
		"Value loss", "Lower is better",
		"How far off the policy's guesses at the result were. Luck keeps it above 0.",
		func(m *training.Metrics) float64 { return m.ValueLoss },
	},
	{
		"Explained variance", "Higher is better",
		"How well the policy foresees how a game will go: 1 is perfectly, and 0 not at all.",
		func(m *training.Metrics) float64 { return m.ExplainedVariance },
	},
	{
		"Entropy", "A slow fall is good",
		"How undecided the policy is among its moves. After an early drop to 0, it no longer tries anything new.",
		func(m *training.Metrics) float64 { return m.Entropy },
	},
	{
		"KL divergence", "Low and steady is good",
		"How much each update changed the policy. Above about 0.05, the learning rate may be too high.",
		func(m *training.Metrics) float64 { return m.KL },
	},
	{
		"Agreement", "Higher is better",
		"How often its favourite move is the teacher's, in decisions that it has not learned from.",
		func(m *training.Metrics) float64 { return m.Agreement.Share },
	},
	{
		"Speed", "Higher is better",
		"Steps a second. It dips while the policy is measured or saved.",
		func(m *training.Metrics) float64 { return m.StepsPerSecond },
	},
}

const (
	longestName     = 44 // in a legend
	mostRivalCharts = 24
)

// Figures returns every chart, each with its legend.
func (r *Report) Figures() []Figure {
	var figures []Figure
	for _, c := range slices.Concat(r.strengthCharts(), r.learningCharts()) {
		figures = append(figures, c.figure(true))
	}
	return figures
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

func fileName(title string) string {
	return strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(title), "-"), "-")
}

// add gives the chart each line that has points.
func (c *chart) add(r *Report, of func(*run) []point) {
	lines := r.lines()
	for i, name := range names(lines) {
		if points := lines[i].curve(of); len(points) > 0 {
			c.series = append(c.series, series{label(name, longestName), pen(i), points})
		}
	}
}

func (r *Report) learningCharts() (charts []chart) {
	for k, m := range measures {
		c := chart{name: fileName(m.title), title: m.title, note: m.note, caption: m.caption}
		c.add(r, func(run *run) []point {
			points := slices.Clone(run.curves[k])
			if !slices.ContainsFunc(points, func(p point) bool { return p.low != 0 || p.high != 0 }) {
				return nil
			}
			for j := 0; j < len(points) && len(r.runs) > 1; j++ { // the ranges of several runs would hide each other
				points[j].low, points[j].high = points[j].value, points[j].value
			}
			return points
		})
		if len(c.series) > 0 {
			charts = append(charts, c)
		}
	}
	return charts
}

// rival is an opponent at a kind of table. Only results against the same one share a chart.
type rival struct {
	game, name     string
	players, sides int
	points         bool
	zeroSum        bool
}

func (r run) rival(e *training.Evaluation, s training.Score) rival {
	return rival{r.config.Game, s.Opponent, e.Players, e.Sides(), e.Points, e.ZeroSum()}
}

// strengthCharts has one for each opponent, and one of exploitability.
func (r *Report) strengthCharts() (charts []chart) {
	var rivals []rival
	exact := chart{
		name: "exploitability", title: "Exploitability", note: "Lower is better", logScale: true,
		caption: "What a perfect opponent, who knew the policy's habits, would win from it a game. At 0 it cannot be beaten.",
	}
	for _, run := range r.runs {
		for _, m := range run.evaluations {
			for _, s := range m.Evaluation.Opponents {
				if v := run.rival(m.Evaluation, s); len(rivals) < mostRivalCharts && !slices.Contains(rivals, v) {
					rivals = append(rivals, v)
				}
			}
		}
	}
	exact.add(r, func(run *run) (points []point) {
		for _, m := range run.evaluations {
			if e := m.Evaluation.Exploitability; e != nil {
				points = append(points, point{float64(m.Steps), drawable(*e), drawable(*e), drawable(*e)})
			}
		}
		return points
	})
	for i, v := range rivals {
		c := r.resultChart(v)
		if slices.ContainsFunc(charts, func(other chart) bool { return other.name == c.name }) {
			c.name += fmt.Sprint("--", i+1)
		}
		charts = append(charts, c)
	}
	if len(exact.series) > 0 {
		charts = append(charts, exact)
	}
	return charts
}

func (r *Report) resultChart(v rival) chart {
	name, figure := label(v.name, 16), figureName(v.points)
	c := chart{
		name: fileName(figure + " " + label(v.name, 20)), title: figure + " against " + name,
		even: new(equalShare(v.sides, v.points)),
	}
	table, dashed := fmt.Sprintf("%d players", v.players), "an equal share"
	c.caption = "Above the dashed line, the policy beats " + name + "."
	if v.sides == 1 {
		c.title, table = figure+", compared with "+name, "one side"
	}
	if !v.zeroSum {
		dashed = "the other's latest"
		c.caption = "Above the dashed line, the policy gets more than " + name + "."
	}
	c.note = "Higher is better. Dashed: " + dashed
	c.caption += fmt.Sprintf(" The game is %s, with %s.", label(v.game, longestName), table)
	c.add(r, func(run *run) (points []point) {
		for _, m := range run.evaluations {
			for _, s := range m.Evaluation.Opponents {
				if v == run.rival(m.Evaluation, s) {
					value, ci := s.Figure(v.points)
					if other := s.OpponentFigure(v.points); other != nil {
						*c.even = drawable(*other)
					}
					points = append(points, point{float64(m.Steps), drawable(value), drawable(ci[0]), drawable(ci[1])})
				}
			}
		}
		return points
	})
	return c
}
