package balance

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"github.com/trashgym/trashgym/analysis/price"
	"github.com/trashgym/trashgym/internal/terminal"
)

// section is a part of the report, as both the text and the page show it.
type section struct {
	Title, Note string
	Headings    []string // of the names and the cells
	Rows        []row
}

type row struct {
	Name  string
	Cells []string
	mark  *mark
}

// mark is a figure to be drawn, as its distance from an even one.
type mark struct{ value, low, high float64 }

func interval(format string, value float64, ci [2]float64) string {
	return fmt.Sprintf(format+" ["+format+", "+format+"]", value, ci[0], ci[1])
}

func (r Report) sections() []section {
	all := []section{r.seats(), r.actions()}
	for _, v := range r.Variants {
		s := section{
			Title: "Variant " + v.Name, Headings: []string{"Figure", "From", "To", "Change [95% interval]", ""},
			Note: "Played by " + v.Agent + ". Of the actions, only those whose worth clearly changed are listed.",
		}
		for _, c := range v.Notable() {
			verdict := ""
			if c.Clear {
				verdict = "clear"
			}
			s.Rows = append(s.Rows, row{Name: c.Figure, Cells: []string{fmt.Sprintf("%.3f", c.From), fmt.Sprintf("%.3f", c.To), interval("%+.3f", c.Change, c.CI95), verdict}})
		}
		all = append(all, s)
	}
	return all
}

func (t Table) seats() section {
	even := 1 / float64(t.sides)
	s := section{Title: "Seats", Headings: []string{"Seat", "Win rate [95% interval]"}, Note: fmt.Sprintf(
		"In every seat is %s. Against random play it wins %s, where a game of pure luck would give %.3f.\n"+
			"A game takes %.1f turns, 90%% of them from %d to %d, and %.1f decisions. Of %s games, %s were tied and %s cut off.",
		t.Agent, interval("%.3f", t.Skill, t.SkillCI95), even,
		t.Turns.Mean, t.Turns.P5, t.Turns.P95, t.Decisions, terminal.Count(t.Games), terminal.Count(t.Ties), terminal.Count(t.Truncated))}
	for seat, rate := range t.SeatWinRate {
		name, ci := fmt.Sprint(seat), t.SeatCI95[seat]
		if t.Teams != nil {
			name += fmt.Sprint(", of team ", t.Teams[seat])
		}
		s.Rows = append(s.Rows, row{name, []string{interval("%.3f", rate, ci)}, &mark{rate - even, ci[0] - even, ci[1] - even}})
	}
	return s
}

func (t Table) actions() section {
	s := section{Title: "Actions", Headings: []string{"Action", "Offered a game", "Then chosen", "Worth [95% interval]"}}
	unit := "the chance of winning"
	if t.Points {
		unit = "the points"
	}
	s.Note = fmt.Sprintf("An action's worth is %s that it adds, where it is offered, over the mean of the other legal ones.", unit)
	if t.Missing != "" {
		s.Note, s.Headings = t.Missing, s.Headings[:3]
	}
	s.Note += fmt.Sprintf("\nThese figures are from %s games.", terminal.Count(t.Sample))
	for _, a := range t.Actions {
		s.Rows = append(s.Rows, t.actionRow(a))
	}
	return s
}

func (t Table) actionRow(a price.Action) row {
	r := row{Name: a.Name, Cells: []string{fmt.Sprintf("%.2f", float64(a.Offered)/float64(t.Sample)), fmt.Sprintf("%.0f%%", 100*float64(a.Chosen)/float64(a.Offered))}}
	if a.Worth != nil {
		r.Cells, r.mark = append(r.Cells, interval("%+.3f", *a.Worth, *a.CI95)), &mark{*a.Worth, a.CI95[0], a.CI95[1]}
	} else if t.Missing == "" {
		r.Cells = append(r.Cells, "too rare to tell")
	}
	return r
}

// Text returns the report for a terminal.
func (r Report) Text() string {
	var text strings.Builder
	for _, s := range r.sections() {
		headings := []string{s.Headings[0]}
		for _, heading := range s.Headings[1:] {
			headings = append(headings, ">"+heading)
		}
		table := terminal.NewTable(headings...)
		for _, r := range s.Rows {
			cells := []any{r.Name}
			for _, cell := range r.Cells {
				cells = append(cells, cell)
			}
			table.Add(cells...)
		}
		fmt.Fprintf(&text, "\n%s\n%s\n\n%s", s.Title, s.Note, table)
	}
	return terminal.Lines(text.String())
}

// drawing is a mark's place across a cell, in percent.
type drawing struct{ Value, Low, High float64 }

// Draw returns nil for a row without a mark. The scale fits the section's values, and cuts off wider intervals.
func (s section) Draw(r row) *drawing {
	if r.mark == nil {
		return nil
	}
	reach := 0.01
	for _, other := range s.Rows {
		if other.mark != nil {
			reach = max(reach, 1.3*math.Abs(other.mark.value))
		}
	}
	place := func(x float64) float64 { return math.Round(500+500*min(max(x/reach, -1), 1)) / 10 }
	return &drawing{place(r.mark.value), place(r.mark.low), place(r.mark.high)}
}

//go:embed page.html
var pageText string

// WritePage writes the report as one HTML page. The heading is some lines of plain text.
func (r Report) WritePage(w io.Writer, title, heading string) error {
	page, err := template.New("page").Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Title": title, "Heading": heading, "Sections": r.sections()})
}
