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
	title, note string
	value       func(*training.Metrics) float64
}{
	{"Policy loss", "The algorithm's loss on the moves", func(m *training.Metrics) float64 { return m.PolicyLoss }},
	{"Value loss", "Half the squared error of the values", func(m *training.Metrics) float64 { return m.ValueLoss }},
	{"Explained variance", "The share of the returns' variance that the values foresaw", func(m *training.Metrics) float64 { return m.ExplainedVariance }},
	{"Entropy", "Of the policy, in nats", func(m *training.Metrics) float64 { return m.Entropy }},
	{"KL divergence", "From the policy that played the batch, in nats", func(m *training.Metrics) float64 { return m.KL }},
	{"Agreement", "How often its favourite move is the teacher's, held out", func(m *training.Metrics) float64 { return m.Agreement.Share }},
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

// add gives the chart each line that has points.
func (c *chart) add(r *Report, of func(*run) []point) {
	for i, l := range r.lines() {
		if points := l.curve(of); len(points) > 0 {
			c.series = append(c.series, series{l.name(), pen(i), points})
		}
	}
}

func (r *Report) learningCharts() (charts []chart) {
	for k, m := range measures {
		c := chart{name: fileName(m.title), title: m.title, note: m.note}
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
	exact := chart{name: "exploitability", title: "Exploitability", note: "Exact: what a best response wins a game", logScale: true}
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
	name, figure, bands := label(v.name, 20), figureName(v.points), "95% bands"
	if len(r.lines()) < len(r.runs) {
		bands = "Seeds' range or 95%"
	}
	c := chart{
		name: fileName(figure + " " + name), title: figure + " against " + name, even: new(equalShare(v.sides, v.points)),
	}
	table, dashed := fmt.Sprintf("%d players", v.players), "equal share"
	if v.sides == 1 {
		c.title, table = figure+", compared with "+name, "one side"
	}
	if !v.zeroSum {
		dashed = "the other's latest"
	}
	c.note = fmt.Sprintf("%s, %s. %s; dashed: %s", label(v.game, 12), table, bands, dashed)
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
