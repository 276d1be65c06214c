package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupMeasure, reviewCommand) }

type reviewFlags struct {
	record recordFlags
	priceFlags
	games, worst int
}

func reviewCommand() *cobra.Command {
	const mostGames = 100_000
	f := reviewFlags{games: 100, worst: 5}
	f.options.Worlds = review.UsualWorlds
	c := &cobra.Command{
		Use:   "review RECORD...",
		Short: "Show what each agent's moves cost, and the worst of them",
		Long: `Show what each agent's moves cost, and the worst of them.

A move is played out beside the reference's own. Its cost is the chance of winning that it
gave away, or else the points. An agent's averages come from the real tables, and the verdict
on one move from worlds that fit what the mover knew, and how the others had played.`,
		Example: `  trashgym review game.jsonl --agent person
  trashgym review games.jsonl --games 20 --worst 10
  trashgym review games.jsonl --number 7 --seat 1 --reference runs/war`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.record.add(c, "review only this game", "review only the moves from this seat",
		"review only the moves of the record's agent with this `NAME`")
	countFlag(c, &f.games, "games", 1, mostGames, "review at most so many games, from the first on")
	countFlag(c, &f.options.Worlds, "worlds", 1, review.MaxWorlds,
		"worlds to try each move in; a costly one gets four times as many more")
	countFlag(c, &f.worst, "worst", 0, mostGames, "moves to show; --json lists all that surely cost something")
	f.add(c, &f.record.game)
	return c
}

func (f *reviewFlags) run(c *cobra.Command, paths []string) error {
	var games []record.Game
	summary, err := f.record.read(c.Context(), paths, func(g record.Game) error {
		if len(games) < f.games {
			games = append(games, g)
		}
		return nil
	})
	if err != nil {
		return err
	}
	report, err := f.review(c, summary.Game, games)
	if err != nil {
		return err
	}
	o := origin{version.String(), summary.Game, summary.Rules, f.options.Seed}
	heading := o.heading(fmt.Sprintf("%d of %d games", report.Games, summary.Games))
	return printResult(c, f.asJSON, struct {
		origin
		review.Report
	}{o, report}, heading+reviewText(report, f.worst))
}

func (f *reviewFlags) review(c *cobra.Command, id string, games []record.Game) (review.Report, error) {
	reference, err := f.openReference(id)
	if err != nil {
		return review.Report{}, err
	}
	if len(games) > 0 {
		warnOfAgents(c, games[0].Table, reference)
	}
	if f.reference == "" && reference.Name() == "random" {
		newLogger(c).Warn("this game has no policy or bot, so moves are priced by random play; " +
			"train a policy, and name it with --reference")
	}
	bar, stop, err := f.equip(c)
	defer stop()
	if err != nil {
		return review.Report{}, err
	}
	f.options.Cache = cacheFolder()
	f.options.Learning = func(done, total int) {
		bar.updatePhase("learning what play gives away", "tables", int64(done), int64(total))
		if done == total {
			bar.startAt(0, 0) // the playouts have a speed of their own
		}
	}
	return review.Games(c.Context(), games, reference, f.options)
}

func reviewText(r review.Report, worst int) string {
	var text strings.Builder
	unit := "chances of winning"
	if r.Points {
		unit = "points"
	}
	fmt.Fprintf(&text, "\nCosts are %s, beside the play of %s.\n\n%s", unit, r.Reference, agentCosts(r))
	switch {
	case r.Missing != "":
		fmt.Fprintf(&text, "\n%s\n", r.Missing)
	case len(r.Moves) == 0:
		text.WriteString("\nNo single move was found to cost much.\n")
	}
	for _, m := range r.Moves[:min(worst, len(r.Moves))] {
		text.WriteString(mistakeText(m))
	}
	return terminal.Lines(text.String())
}

func agentCosts(r review.Report) *terminal.Table {
	columns := []string{"Agent", ">Decisions", ">Same move", "Cost a move [95% interval]", "Cost a game [95% interval]"}
	if r.Missing == "" || len(r.Moves) > 0 {
		columns = append(columns, ">Blunders")
	}
	table := terminal.NewTable(columns...)
	for _, a := range r.Agents {
		cells := []any{
			a.Name, terminal.Count(a.Decisions), fmt.Sprintf("%.0f%%", 100*a.Agreement),
			fmt.Sprintf("%+.4f [%+.4f, %+.4f]", a.MeanCost, a.CI95[0], a.CI95[1]),
			rewardText(a.GameCost, a.GameCostCI95), a.Blunders,
		}
		table.Add(cells[:len(columns)]...)
	}
	return table
}

func mistakeText(m review.Mistake) string {
	var text strings.Builder
	kind := "Mistake"
	if m.Blunder {
		kind = "Blunder"
	}
	fmt.Fprintf(&text, "\n%s by %s in seat %d, at decision %d of game %d\n", kind, m.Agent, m.Seat, m.Decision, m.Game)
	for line := range strings.Lines(strings.TrimRight(m.Position, "\n") + "\n") {
		text.WriteString("  | " + line)
	}
	fmt.Fprintf(&text, "  Played: %s. It cost %s.\n", m.PlayedText, rewardText(m.Cost, m.CI95))
	fmt.Fprintf(&text, "  Better: %s. That gains %s.\n", m.BestText, rewardText(m.Gain, m.GainCI95))
	return text.String()
}
