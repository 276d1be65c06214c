package balance

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/internal/terminal"
)

// Text returns the report for a terminal.
func (r Report) Text() string {
	var text strings.Builder
	writeList(&text, "Findings", r.findings())
	writeList(&text, "Warnings", r.warnings())
	writeList(&text, "How to read this", r.terms())
	for _, s := range r.sections() {
		fmt.Fprintf(&text, "\n%s\n%s\n", s.Title, strings.Join(s.Notes, "\n"))
		writeList(&text, "With these rules", s.Findings)
		fmt.Fprintf(&text, "\n%s", s.table())
	}
	return terminal.Lines(text.String())
}

func writeList(text *strings.Builder, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(text, "\n%s\n- %s\n", title, strings.Join(items, "\n- "))
	}
}

func (s section) table() *terminal.Table {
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
	return table
}
