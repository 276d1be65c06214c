package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/analysis/price"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupMeasure, reviewCommand) }

type reviewFlags struct {
	record recordFlags
	priceFlags
	games, worlds, worst int
}

func reviewCommand() *cobra.Command {
	const mostGames = 100_000
	f := reviewFlags{games: 100, worlds: price.UsualWorlds, worst: 5}
	c := &cobra.Command{
		Use:   "review RECORD...",
		Short: "Show what each agent's moves cost, and the worst of them",
		Long: `Show what each agent's moves cost, and the worst of them.

A move is played out beside the reference's own, in worlds that are dealt from what the
mover knew. Its cost is the chance of winning that it gave away, or else the points.`,
		Example: `  trashgym review game.jsonl --agent person
  trashgym review games.jsonl --games 20 --worst 10
  trashgym review games.jsonl --number 7 --seat 1 --reference runs/war`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.record.add(c, "review only this game", "review only the moves from this seat",
		"review only the moves of the record's agent with this `NAME`")
	countFlag(c, &f.games, "games", 1, mostGames, "review at most so many games, from the first on")
	countFlag(c, &f.worlds, "worlds", 1, price.MaxWorlds, "worlds to try each move in; a costly one gets four times as many more")
	countFlag(c, &f.worst, "worst", 0, mostGames, "moves to show; --json lists all that surely cost something")
	f.add(c, &f.record.game)
	return c
}

func (f *reviewFlags) run(c *cobra.Command, paths []string) error {
	var games []record.Game
	r, err := f.record.read(c.Context(), paths, func(g record.Game) error {
		if len(games) > 0 && g.Table != games[0].Table {
			return input.Errorf("game %d has other rules than game %d", g.Number, games[0].Number)
		}
		if len(games) < f.games {
			games = append(games, g)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(games) == 0 {
		return input.Errorf("the record has no games")
	}
	review, err := f.review(c, r, games)
	if err != nil {
		return err
	}
	o := origin{version.String(), r.Game, r.Rules, f.options.Seed}
	return printResult(c, f.asJSON, struct {
		origin
		price.Review
	}{o, review}, o.heading(fmt.Sprintf("%d of %d games", review.Games, r.Games))+reviewText(review, f.worst))
}

func (f *reviewFlags) review(c *cobra.Command, r record.Summary, recorded []record.Game) (review price.Review, _ error) {
	table := recorded[0].Table
	var games []price.Game
	for _, g := range recorded {
		agents := slices.Repeat([]int{price.Skipped}, len(g.Agents))
		for seat, name := range g.Agents {
			if g.Selected[seat] {
				agents[seat] = slices.Index(r.Agents, name)
			}
		}
		games = append(games, price.Game{Number: g.Number, Deal: g.Deal, Actions: g.Actions, Agents: agents})
	}
	ref, err := f.openReference(r.Game)
	if err != nil {
		return review, err
	}
	f.options.Game = table
	if f.options.Reference, err = ref.Entrant(table); err != nil {
		return review, err
	}
	if warnOfAgents(c, table, ref); f.reference == "" && ref.Name() == "random" {
		newLogger(c).Warn("this game has no policy or bot, so moves are priced by random play; train a policy, and name it with --reference")
	}
	_, stop, err := f.equip(c)
	defer stop()
	if err != nil {
		return review, err
	}
	return f.options.Review(c.Context(), r.Agents, games, f.worlds)
}

func reviewText(r price.Review, worst int) string {
	agents := terminal.NewTable("Agent", ">Decisions", ">Same move", "Cost a move [95% interval]", "Cost a game [95% interval]", ">Blunders")
	legend := "Costs are chances of winning, beside the play of %s."
	if r.Missing != "" {
		agents, legend = terminal.NewTable("Agent", ">Decisions", ">Same move"), r.Missing+"\nThis shows only how often %s would have made the same move."
	} else if r.Points {
		legend = "Costs are points, beside the play of %s."
	}
	for _, a := range r.Agents {
		cells := []any{a.Name, terminal.Count(a.Decisions), fmt.Sprintf("%.0f%%", 100*a.Agreement)}
		if a.Costs != nil {
			cells = append(cells, fmt.Sprintf("%+.4f [%+.4f, %+.4f]", a.MeanCost, a.CI95[0], a.CI95[1]), rewardText(a.GameCost, a.GameCostCI95), a.Blunders)
		}
		agents.Add(cells...)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n"+legend+"\n\n%s", r.Reference, agents)
	if r.Missing == "" && len(r.Moves) == 0 {
		text.WriteString("\nNo move was found to cost much.\n")
	}
	for _, m := range r.Moves[:min(worst, len(r.Moves))] {
		kind := "Mistake"
		if m.Blunder {
			kind = "Blunder"
		}
		fmt.Fprintf(&text, "\n%s by %s in seat %d, at decision %d of game %d\n", kind, m.Agent, m.Seat, m.Decision, m.Game)
		for line := range strings.Lines(strings.TrimRight(m.Position, "\n") + "\n") {
			text.WriteString("  | " + line)
		}
		fmt.Fprintf(&text, "  Played: %s. It cost %s.\n  Better: %s. That gains %s.\n", m.PlayedText, rewardText(m.Cost, m.CI95), m.BestText, rewardText(m.Gain, m.GainCI95))
	}
	return terminal.Lines(text.String())
}
