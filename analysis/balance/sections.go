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
	Findings []string
	Headings []string // of the names and the cells
	Rows     []row
}

type row struct {
	Name  string
	Cells []string
	lead  *estimate // over an even figure, if the page is to draw that
	clear bool      // the lead is more than luck
}

// sections puts the long lists of actions last.
func (r Report) sections() []section {
	all := append(r.cardSections("Cards, strongest first"), r.seatSection("Seats"))
	for _, v := range r.Variants {
		if !v.repeats(r.Table) {
			all = append(all, r.variantSection(v))
			all = append(all, v.cardSections("Cards under "+v.Name)...)
			all = append(all, v.seatSection("Seats under "+v.Name))
		}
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
	s := section{Title: title, Headings: []string{"Seat", "Wins", rangeHeading}}
	if t.Points {
		s.Headings[1] = "Points a game"
	}
	s.Notes = []string{fmt.Sprintf("In every seat is %s, for %s games.", t.Agent, terminal.Count(t.Games))}
	if t.sides() == 1 {
		s.Notes[0] += " The game has one side."
		s.Rows = []row{{Name: "All", Cells: t.unit().plainCells(t.seat(0))}}
		return s
	}
	s.Notes[0] += fmt.Sprintf(" Seats are numbered from 0. An even game would give each %s.", t.evenText())
	for seat := range t.SeatWinRate {
		name := fmt.Sprint("Seat ", seat)
		if t.Teams != nil {
			name += fmt.Sprint(", of team ", t.Teams[seat])
		}
		lead := t.seat(seat).minus(exactly(t.even()))
		s.Rows = append(s.Rows, row{name, t.unit().plainCells(t.seat(seat)), &lead, lead.clear()})
	}
	return s
}

// variantSection lists the figures that changed, and those of the whole game that did not.
func (r Report) variantSection(v Comparison) section {
	s := section{
		Title: "Variant " + v.Name, Findings: v.ownFindings(),
		Notes:    []string{"Its rules: " + strings.Join(ruleChanges(r.spec.Rules, v.Rules), "; ") + "."},
		Headings: []string{"Figure", "Before", "With it", "Change", rangeHeading},
	}
	if !paysAlike(r.Table, v.Table) {
		s.Notes = append(s.Notes, "Seats, skill and worths are on another scale here, so they are not compared.")
	}
	for _, c := range v.Changes {
		if !c.Clear && (c.Action != "" || c.Card != "") {
			continue
		}
		name := c.Figure
		if c.Clear {
			name += " (clear)"
		}
		change := c.unit.signedCells(estimate{c.Change, c.CI95})
		ends := []string{c.unit.plain(c.From), c.unit.plain(c.To)}
		s.Rows = append(s.Rows, row{Name: name, Cells: slices.Concat(ends, change)})
	}
	return s
}

func (t Table) actionSection(title string, actions []Action) section {
	s := section{Title: title, Headings: []string{"Action", "Offered a game", "Then chosen"}}
	s.Notes = []string{t.Missing}
	if t.Missing == "" {
		gain := "the chance of winning"
		if t.Points {
			gain = "the points"
		}
		s.Notes = []string{
			"An action's worth is " + gain + " that it adds, beside the other moves that were open then.",
			"That tells a player what to do, and not which card is strong: " +
				"playing a weak card is often best, because it saves a strong one.",
		}
		s.Headings = append(s.Headings, "Worth", rangeHeading)
	}
	s.Notes = append(s.Notes, fmt.Sprintf("These figures are from %s games.", terminal.Count(t.Sample)))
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
		r.clear = r.lead.clear()
		r.Cells = append(r.Cells, t.unit().signedCells(*r.lead)...)
	} else if t.Missing == "" {
		r.Cells = append(r.Cells, "", "too rare to tell")
	}
	return r
}
