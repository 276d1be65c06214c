package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
	"github.com/trashgym/trashgym/training"
)

//go:embed page.html
var pageSource string

// signature is near the start of every page, and tells one from a user's own file.
const signature = `<meta name="generator" content="trashgym report">`

// WritePage writes the report as one HTML file. It replaces an earlier report, and no other file.
func (r *Report) WritePage(path string) error {
	isReport := func(start []byte) bool { return bytes.Contains(start, []byte(signature)) }
	return atomicfile.Renew(path, "a report", isReport, r.page)
}

// pageData is what page.html shows.
type pageData struct {
	Title, Version     string
	Findings           Findings
	Runs               []runRow
	Opponents          []string
	Exact, Condensed   bool
	Seeds              bool // some runs share a line
	Strength, Learning []picture
	Settings           [][]string // a row for each key: its name, then its value in each run
	Compared           bool       // whether there are several runs, and Settings has only what differs
}

type runRow struct {
	Name                     string
	Swatch                   swatch
	Game, Steps, Time, Speed string
	Target                   string // of steps, if the run is short of that
	MeasuredAt               string // if the latest evaluation is older than the latest update
	Players                  int    // at the table of that evaluation
	Verdict                  string
	Results                  []*result // by opponent
	Exploitability           string
}

// swatch is a pen as CSS has it.
type swatch struct{ Color, Stroke string }

func (p pen) swatch() swatch {
	return swatch{fmt.Sprintf("#%06x", palette[int(p)%len(palette)]), []string{"solid", "dashed", "dotted"}[int(p)/len(palette)]}
}

type picture struct {
	Title, Caption string
	SVG            template.HTML
}

func (r *Report) page(w io.Writer) (err error) {
	data := pageData{
		Title: terminal.Safe(r.runs[0].name), Version: version.String(), Compared: len(r.runs) > 1,
		Findings: r.Findings(), Opponents: r.opponents(), Settings: settingsOf(r.runs),
	}
	if data.Compared {
		data.Title = fmt.Sprint(len(r.runs), " runs compared")
		if seed := slices.IndexFunc(data.Settings, func(row []string) bool { return row[0] == "seed" }); seed >= 0 {
			data.Settings = slices.Concat(data.Settings[:seed], data.Settings[seed+1:], data.Settings[seed:seed+1])
		}
	}
	lines := r.lines()
	data.Seeds = len(lines) < len(r.runs)
	for i, run := range r.runs {
		row := run.row(pen(slices.IndexFunc(lines, func(l line) bool { return slices.Contains(l, &r.runs[i]) })), data.Opponents)
		data.Runs, data.Exact = append(data.Runs, row), data.Exact || row.Exploitability != ""
		data.Condensed = data.Condensed || run.last.Update > mostPoints
	}
	if data.Strength, err = pictures(r.strengthCharts(), data.Compared); err != nil {
		return err
	}
	if data.Learning, err = pictures(r.learningCharts(), data.Compared); err != nil {
		return err
	}
	functions := template.FuncMap{
		"count": terminal.Count[int], "safe": terminal.Safe,
		"words": func(command string) []string { return strings.Split(command, " ") },
	}
	page, err := template.New("page").Funcs(functions).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, data)
}

func pictures(charts []chart, withLegends bool) (all []picture, _ error) {
	for _, c := range charts {
		var file strings.Builder
		if err := c.figure(withLegends).Write(&file, SVG); err != nil {
			return nil, err
		}
		_, element, _ := strings.Cut(file.String(), "<svg")
		all = append(all, picture{c.title, c.caption, template.HTML("<svg" + element)}) // vgsvg has escaped its text
	}
	return all, nil
}

// latest returns the last update that has an evaluation, or else one with an empty evaluation.
func (r run) latest() training.Metrics {
	if len(r.evaluations) == 0 {
		return training.Metrics{Steps: r.last.Steps, Evaluation: &training.Evaluation{}}
	}
	return r.evaluations[len(r.evaluations)-1]
}

func (r *Report) opponents() (names []string) {
	for _, run := range r.runs {
		for _, s := range run.latest().Evaluation.Opponents {
			if len(names) < mostRivalCharts && !slices.Contains(names, s.Opponent) {
				names = append(names, s.Opponent)
			}
		}
	}
	return names
}

func (r run) row(p pen, opponents []string) runRow {
	row := runRow{
		Name: r.name, Swatch: p.swatch(),
		Game: r.config.Game, Steps: terminal.Count(r.last.Steps), Speed: terminal.Short(float64(r.last.Steps) / max(r.last.Seconds, 1e-9)),
		Time: time.Duration(r.last.Seconds * float64(time.Second)).Round(100 * time.Millisecond).String(),
	}
	if r.last.Steps < r.config.Steps {
		row.Target = terminal.Count(r.config.Steps)
	}
	latest := r.latest()
	if latest.Steps != r.last.Steps {
		row.MeasuredAt = terminal.Count(latest.Steps)
	}
	if r.verdict != nil {
		row.Verdict = shortVerdicts[r.verdict.Finding]
	}
	row.Players, row.Results = latest.Evaluation.Players, make([]*result, len(opponents))
	for _, s := range latest.Evaluation.Opponents {
		if column := slices.Index(opponents, s.Opponent); column >= 0 {
			row.Results[column] = resultOf(s, latest.Evaluation.Points)
		}
	}
	if e := latest.Evaluation.Exploitability; e != nil {
		row.Exploitability = fmt.Sprintf("%.4f", *e)
	}
	return row
}

// settingsOf returns all of one run's, or those in which several runs differ.
func settingsOf(runs []run) (rows [][]string) {
	for i, run := range runs {
		tables := run.config.TableRules()
		var rules []string
		for _, table := range tables {
			rules = append(rules, cmp.Or(table.String(), "default"))
		}
		for k, key := range append([]training.Key{{Name: "rules", Value: strings.Join(rules, " | ")}}, run.config.Keys()...) {
			if i == 0 {
				rows = append(rows, []string{key.Name})
			}
			rows[k] = append(rows[k], strings.ReplaceAll(key.Value, "\n", ", "))
		}
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return len(runs) > 1 && slices.Min(row[1:]) == slices.Max(row[1:]) })
}
