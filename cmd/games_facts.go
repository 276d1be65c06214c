package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/terminal"
)

// findFacts returns those that a run would start with, or nil if the game has an encoder.
func findFacts(ctx context.Context, g env.Game) (*facts.Summary, error) {
	if !g.Spec().SendsJSON() {
		return nil, nil
	}
	decisions, err := facts.Sample(ctx, []env.Game{g}, facts.SurveyGames)
	if err != nil {
		return nil, err
	}
	vocabulary, _, err := facts.Survey(decisions, nil) // the summary has what the warnings say
	if err != nil {
		return nil, err
	}
	return new(vocabulary.Summary()), nil
}

func printFacts(w io.Writer, s *facts.Summary) {
	fmt.Fprintf(w, "\nA policy sees these facts of a view, as %d games of random play show them.\n", facts.SurveyGames)
	fmt.Fprintln(w, "If a player may not know one of them, take it out of the view: the policy would learn to cheat.")
	fmt.Fprintf(w, "%s\nIt tells moves apart by these facts.\n%s", factsTable(s.View), factsTable(s.Moves))
	fmt.Fprintln(w, "\nIn a path, [] is any item of a list, and [i] an item by its place. A list's amount is its length.")
}

func factsTable(entries []facts.Entry) *terminal.Table {
	table := terminal.NewTable("path", "what it gives")
	for _, e := range entries {
		table.Add(terminal.Safe(cmp.Or(e.Path, "(the whole)")), terminal.Safe(entryText(e)))
	}
	return table
}

func entryText(e facts.Entry) string {
	const shown = 12
	var parts []string
	if e.LeftOut != "" {
		parts = append(parts, "nothing, since "+e.LeftOut)
	}
	if e.Amount {
		parts = append(parts, "an amount")
	}
	var values []string
	for _, value := range e.Values[:min(shown, len(e.Values))] {
		values = append(values, fmt.Sprintf("%.40s", value))
	}
	if len(e.Values) > shown {
		values = append(values, fmt.Sprintf("and %d more", len(e.Values)-shown))
	}
	if len(values) > 0 {
		parts = append(parts, strings.Join(values, ", "))
	}
	return strings.Join(parts, "; ")
}
