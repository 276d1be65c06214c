package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/price"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupMeasure, reviewCommand) }

type reviewFlags struct {
	record recordFlags
	priceFlags
	agent                string
	games, worlds, worst int
}

func reviewCommand() *cobra.Command {
	const mostGames = 100_000
	f := reviewFlags{games: 100, worlds: price.UsualWorlds, worst: 5}
	c := &cobra.Command{
		Use:   "review RECORD",
		Short: "Show what each agent's moves cost, and the worst of them",
		Long: `Show what each agent's moves cost, and the worst of them.

A move is played out beside the reference's own, in worlds that are dealt from what the
mover knew. Its cost is the chance of winning that it gave away, or else the points.`,
		Example: `  trashgym review game.jsonl --agent person
  trashgym review games.jsonl --games 20 --worst 10
  trashgym review games.jsonl --number 7 --seat 1 --reference runs/war`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return f.run(c, args[0]) },
	}
	f.record.add(c, "review only this game", "review only the moves from this seat")
	c.Flags().StringVar(&f.agent, "agent", "", "review only the moves of the record's agent with this `NAME`")
	completeFlag(c, "agent", cobra.NoFileCompletions)
	countFlag(c, &f.games, "games", 1, mostGames, "review at most so many games, from the first on")
	countFlag(c, &f.worlds, "worlds", 1, price.MaxWorlds, "worlds to try each move in; a costly one gets four times as many more")
	countFlag(c, &f.worst, "worst", 0, mostGames, "moves to show; --json lists all that surely cost something")
	f.add(c, &f.record.game)
	return c
}

func (f *reviewFlags) run(c *cobra.Command, path string) error {
	var games []price.Game
	r, err := f.record.read(c.Context(), path, func(r *record.Record, t arena.Transcript) error {
		if len(games) < f.games {
			games = append(games, f.choose(r, t))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if f.agent != "" && !slices.Contains(r.Agents, f.agent) {
		return input.Errorf("--agent %s is not in the record%s", input.Quote(f.agent), input.Suggest(f.agent, r.Agents))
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

// choose returns a game with the seats that the flags ask for.
func (f *reviewFlags) choose(r *record.Record, t arena.Transcript) price.Game {
	g := price.Game{Number: t.Game, Deal: t.Seed, Actions: r.Moves(t), Agents: slices.Clone(t.Seating)}
	for seat, agent := range g.Agents {
		if f.record.seat != env.NoSeat && f.record.seat != seat || f.agent != "" && f.agent != r.Agents[agent] {
			g.Agents[seat] = price.Skipped
		}
	}
	return g
}

func (f *reviewFlags) review(c *cobra.Command, r *record.Record, games []price.Game) (review price.Review, _ error) {
	ref, err := f.openReference(r.Game)
	if err != nil {
		return review, err
	}
	f.options.Game = r.Table()
	if f.options.Reference, err = ref.Entrant(r.Table()); err != nil {
		return review, err
	}
	if warnOfAgents(c, r.Table(), ref); f.reference == "" && ref.Name() == "random" {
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
