//go:build bindings

package cmd

import (
	"regexp"
	"strings"
	"testing"
)

// resultRows returns the cells of the rows of win rates under a heading of the page of results, without backquotes.
func resultRows(t *testing.T, heading string) (rows [][]string) {
	_, section, _ := strings.Cut(string(runFile(t, "../docs", "results.md")), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if strings.HasPrefix(line, "| `") {
			cells := regexp.MustCompile(` *\| *`).Split(strings.ReplaceAll(line, "`", ""), -1)
			rows = append(rows, cells[1:len(cells)-1])
		}
	}
	if len(rows) == 0 {
		t.Fatalf("there are no rows under %q", heading)
	}
	return rows
}

func TestEveryShippedWinRateHolds(t *testing.T) {
	for _, row := range resultRows(t, "War and Traders") {
		botAndRules := strings.Split(row[0], ", ")
		for i, game := range []string{"war", "traders"} {
			if rate, _, ok := strings.Cut(row[3+i], " "); ok {
				holdWinRate(t, rate, game, botAndRules[0], append(botAndRules[1:], "players="+row[1])...)
			}
		}
	}
	asRules := strings.NewReplacer(", ladder", " match=ladder", ", 4 players", " players=4")
	for _, row := range resultRows(t, "Trash") {
		rate, _, _ := strings.Cut(row[3], " ")
		holdWinRate(t, rate, "trash", row[1], strings.Fields("preset="+asRules.Replace(row[0]))...)
	}
}
