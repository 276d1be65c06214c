package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/training"
)

// measures are the figures of an update that get a chart.
var measures = []struct {
	title, note string
	value       func(*training.Metrics) float64
}{
	{"Policy loss", "The clipped PPO loss", func(m *training.Metrics) float64 { return m.PolicyLoss }},
	{"Value loss", "Half the squared error of the values", func(m *training.Metrics) float64 { return m.ValueLoss }},
	{"Explained variance", "The share of the returns' variance that the values foresaw", func(m *training.Metrics) float64 { return m.ExplainedVariance }},
	{"Entropy", "Of the policy, in nats", func(m *training.Metrics) float64 { return m.Entropy }},
	{"KL divergence", "From the policy that played the batch, in nats", func(m *training.Metrics) float64 { return m.KL }},
	{"Speed", "Steps a second, evaluations and saves included", func(m *training.Metrics) float64 { return m.StepsPerSecond }},
}

const (
	longestName     = 40 // in a legend
	mostRivalCharts = 24
)

// Figures returns every chart, each with its legend.
func (r *Report) Figures() []Figure {
	var figures []Figure
	for _, c := range slices.Concat(r.strengthCharts(), r.learningCharts()) {
		figures = append(figures, c.figure(chartWidth, true))
	}
	return figures
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

func fileName(title string) string {
	return strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(title), "-"), "-")
}

// add gives the chart a line for a run, if that has points.
func (c *chart) add(r *Report, i int, points []point) {
	if len(points) > 0 {
		c.series = append(c.series, series{label(r.runs[i].name, longestName), pen(i), points})
	}
}

func (r *Report) learningCharts() (charts []chart) {
	for k, m := range measures {
		c := chart{name: fileName(m.title), title: m.title, note: m.note}
		for i, run := range r.runs {
			points := slices.Clone(run.curves[k])
			if len(r.runs) > 1 { // the ranges of several runs would hide each other
				for j, p := range points {
					points[j].low, points[j].high = p.value, p.value
				}
			}
			c.add(r, i, points)
		}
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
}

func (r run) rival(e *training.Evaluation, s training.Score) rival {
	return rival{r.config.Game, s.Opponent, e.Players, e.Sides(), e.Points}
}

// strengthCharts has one for each opponent, and one of exploitability.
func (r *Report) strengthCharts() (charts []chart) {
	var rivals []rival
	exact := chart{name: "exploitability", title: "Exploitability", note: "Exact: what a best response wins a game", logScale: true}
	for i, run := range r.runs {
		var points []point
		for _, m := range run.evaluations {
			for _, s := range m.Evaluation.Opponents {
				if v := run.rival(m.Evaluation, s); len(rivals) < mostRivalCharts && !slices.Contains(rivals, v) {
					rivals = append(rivals, v)
				}
			}
			if e := m.Evaluation.Exploitability; e != nil {
				points = append(points, point{float64(m.Steps), drawable(*e), drawable(*e), drawable(*e)})
			}
		}
		exact.add(r, i, points)
	}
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
	name, figure := label(v.name, 20), figureName(v.points)
	c := chart{
		name: fileName(figure + " " + name), title: figure + " against " + name, even: new(equalShare(v.sides, v.points)),
		note: fmt.Sprintf("%s, %d players. 95%% bands; dashed: equal share", label(v.game, 12), v.players),
	}
	for i, run := range r.runs {
		var points []point
		for _, m := range run.evaluations {
			for _, s := range m.Evaluation.Opponents {
				if v == run.rival(m.Evaluation, s) {
					value, ci := s.Figure(v.points)
					points = append(points, point{float64(m.Steps), drawable(value), drawable(ci[0]), drawable(ci[1])})
				}
			}
		}
		c.add(r, i, points)
	}
	return c
}
