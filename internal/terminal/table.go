package terminal

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Table aligns rows in columns, by the width that their text has on screen.
type Table struct {
	rows  [][]string
	right []bool
}

// NewTable starts a table. A heading that begins with ">" is of a column set flush right.
func NewTable(headings ...string) *Table {
	t := &Table{rows: [][]string{nil}}
	for _, heading := range headings {
		heading, right := strings.CutPrefix(heading, ">")
		t.rows[0], t.right = append(t.rows[0], Safe(heading)), append(t.right, right)
	}
	return t
}

// Add appends a row, with at most a cell for each heading. Cells are printed by fmt, and made [Safe].
func (t *Table) Add(cells ...any) {
	row := make([]string, len(t.right))
	for i, cell := range cells {
		row[i] = Safe(fmt.Sprint(cell))
	}
	t.rows = append(t.rows, row)
}

// String returns the table, each line ended by a newline.
func (t *Table) String() string {
	widths := make([]int, len(t.right))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	var text strings.Builder
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if t.right[i] {
				cells[i] = runewidth.FillLeft(cell, widths[i])
			} else {
				cells[i] = runewidth.FillRight(cell, widths[i])
			}
		}
		text.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return text.String()
}
