package balance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/internal/terminal"
)

// section is a part of the report, as both the text and the page show it.
type section struct {
	Title    string
	Notes    []string
	Headings []string // of the names and the cells
	Rows     []row
}

type row struct {
	Name  string
	Cells []string
	lead  *estimate // over an even figure, if the page is to draw that
}

// The formats of a figure.
const (
	unsigned = "%.3f"
	signed   = "%+.3f"
)

func (e estimate) text(format string) string {
	return fmt.Sprintf(format+" ["+format+", "+format+"]", e.value, e.ci95[0], e.ci95[1])
}

// sections puts the long list of actions last.
func (r Report) sections() []section {
	all := []section{r.seatSection("Seats")}
	for _, v := range r.Variants {
		if v.repeats(r.Table) {
			continue
		}
		seats := v.seatSection("Seats under " + v.Name)
		seats.Notes = append(seats.Notes, v.skillFinding(), v.lengthFinding())
		all = append(all, r.changeSection(v), seats)
	}
	all = append(all, r.actionSection("Actions", r.Actions))
	for _, v := range r.Variants {
		if !paysAlike(r.Table, v.Table) {
			all = append(all, v.actionSection("Actions under "+v.Name, v.Actions))
			continue
		}
		added := slices.DeleteFunc(slices.Clone(v.Actions), r.offers)
		if len(added) > 0 {
			all = append(all, v.actionSection("Actions offered only under "+v.Name, added))
		}
	}
	return all
}

func (t Table) offers(action Action) bool {
	return slices.ContainsFunc(t.Actions, func(a Action) bool { return a.Name == action.Name })
}

func (t Table) seatSection(title string) section {
	heading, format := "Win rate [95% interval]", unsigned
	if t.Points {
		heading, format = "Points a game [95% interval]", signed
	}
	s := section{Title: title, Headings: []string{"Seat", heading}}
	if t.sides() == 1 {
		s.Notes = []string{fmt.Sprintf("In every seat is %s. The game has one side.", t.Agent)}
		s.Rows = []row{{Name: "All", Cells: []string{t.seat(0).text(format)}}}
		return s
	}
	s.Notes = []string{fmt.Sprintf("In every seat is %s. An even game would give each %s.", t.Agent, t.evenText())}
	for seat := range t.SeatWinRate {
		name := fmt.Sprint("Seat ", seat)
		if t.Teams != nil {
			name += fmt.Sprint(", of team ", t.Teams[seat])
		}
		lead := t.seat(seat).minus(exactly(t.even()))
		s.Rows = append(s.Rows, row{name, []string{t.seat(seat).text(format)}, &lead})
	}
	return s
}

func (r Report) changeSection(v Comparison) section {
	s := section{Title: "Variant " + v.Name, Headings: []string{"Figure", "From", "To", "Change [95% interval]", ""}}
	scope := "Skill is what the agent gets against random play. An action is listed if its worth clearly changed."
	if r.SkillMargin != nil {
		scope = strings.Replace(scope, "against random play", "beyond what random play does", 1)
	}
	if !paysAlike(r.Table, v.Table) {
		scope = "Seats, skill and worths are on another scale at this table, so they are not compared."
	}
	s.Notes = []string{
		"Its rules: " + strings.Join(ruleChanges(r.spec.Rules, v.Rules), "; ") + ".",
		"A change is clear if it is over three standard errors, which the luck of the cards seldom gives.",
		scope,
	}
	for _, c := range v.Changes {
		verdict := ""
		if c.Clear {
			verdict = "clear"
		} else if c.Action != "" {
			continue
		}
		change := estimate{c.Change, c.CI95}
		cells := []string{fmt.Sprintf(unsigned, c.From), fmt.Sprintf(unsigned, c.To), change.text(signed), verdict}
		s.Rows = append(s.Rows, row{Name: c.Figure, Cells: cells})
	}
	return s
}

func (t Table) actionSection(title string, actions []Action) section {
	s := section{Title: title, Headings: []string{"Action", "Offered a game", "Then chosen"}}
	unit := "the chance of winning"
	if t.Points {
		unit = "the points"
	}
	note := t.Missing
	if t.Missing == "" {
		note = "An action's worth is " + unit + " that it adds, where it is offered, " +
			"over the mean of the other legal ones."
		s.Headings = append(s.Headings, "Worth [95% interval]")
	}
	s.Notes = []string{note, fmt.Sprintf("These figures are from %s games.", terminal.Count(t.Sample))}
	for _, a := range actions {
		s.Rows = append(s.Rows, t.actionRow(a))
	}
	return s
}

func (t Table) actionRow(a Action) row {
	offered := float64(a.Offered) / float64(t.Sample)
	chosen := float64(a.Chosen) / float64(a.Offered)
	r := row{Name: a.Name, Cells: []string{fmt.Sprintf("%.2f", offered), fmt.Sprintf("%.0f%%", 100*chosen)}}
	if a.Worth != nil {
		r.lead = &estimate{*a.Worth, *a.CI95}
		r.Cells = append(r.Cells, r.lead.text(signed))
	} else if t.Missing == "" {
		r.Cells = append(r.Cells, "too rare to tell")
	}
	return r
}
