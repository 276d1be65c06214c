package cmd

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupMeasure, replayCommand) }

type replayFlags struct {
	recordFlags
	check, views, decisions, asJSON bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	c := &cobra.Command{
		Use:   "replay RECORD...",
		Short: "Check records of games, and show one game move by move",
		Long: `Check records of games, and show one game move by move.

eval, play and serve write records with --record. Several files, or a folder of them, are
read as one. Every game is played again, and has to end as written.`,
		Example: `  trashgym replay games.jsonl
  trashgym replay games.jsonl --number 7 --seat 1 --views
  trashgym replay games.jsonl --check
  trashgym replay records --agent person --decisions > decisions.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.add(c, "which game to show (default: the first)", "show only what this seat saw (default: every secret)",
		"show only what the agent with this `NAME` saw")
	c.Flags().BoolVar(&f.views, "views", false, "draw the table before each decision")
	c.Flags().BoolVar(&f.check, "check", false, "check the record, and show no game")
	c.Flags().BoolVar(&f.decisions, "decisions", false,
		"print a line of JSON for each decision, or for those that --number, --seat and --agent name")
	jsonFlag(c, &f.asJSON)
	return c
}

type replayJSON struct {
	origin
	Games  int        `json:"games"`
	Replay *shownGame `json:"replay,omitempty"`
}

type shownGame struct {
	Number int           `json:"number"`
	Seats  []string      `json:"seats"` // the agent in each
	Teams  []int         `json:"teams,omitempty"`
	Steps  []record.Step `json:"steps"`
	env.Result
	Truncated bool `json:"truncated"`
}

func (f *replayFlags) run(c *cobra.Command, paths []string) error {
	if f.decisions {
		return f.printDecisions(c, paths)
	}
	var first *record.Game
	summary, err := f.read(c.Context(), paths, func(g record.Game) error {
		first = cmp.Or(first, &g)
		return nil
	})
	if err != nil {
		return err
	}
	out := replayJSON{origin: origin{summary.Program, summary.Game, summary.Rules, summary.Seed}, Games: summary.Games}
	if !f.check {
		out.Replay, err = f.show(first)
		if err != nil {
			return err
		}
		out.origin = origin{first.Header.Program, first.Header.Game, first.Header.Rules, first.Header.Seed}
	}
	whole := "The record is whole"
	if summary.Records > 1 {
		whole = fmt.Sprintf("The %d records are whole", summary.Records)
	}
	text := out.heading(fmt.Sprint(summary.Games, " games")) + whole + ", and every game plays out as written.\n"
	if out.Replay != nil {
		text += terminal.Lines(out.Replay.text(f.views))
	}
	return printResult(c, f.asJSON, out, text)
}

func (f *replayFlags) printDecisions(c *cobra.Command, paths []string) error {
	if f.check || f.views {
		return input.Errorf("--decisions goes without --check and --views")
	}
	return hintAtEngine(record.WriteDecisions(c.Context(), c.OutOrStdout(), paths, f.selected()))
}

// show tells a game from its first selected seat, or with every secret if no seat or agent was named.
func (f *replayFlags) show(g *record.Game) (*shownGame, error) {
	if g == nil {
		return nil, input.Errorf("the record has no games")
	}
	seat := env.NoSeat
	if f.selection.Seats != nil || f.selection.Agent != "" {
		seat = slices.Index(g.Selected, true)
	}
	steps, err := g.Replay(seat)
	if err != nil {
		return nil, err
	}
	return &shownGame{g.Number, g.Agents, g.Table.Spec().Teams, steps, g.Result, g.Truncated}, nil
}

// rewardFigure has three digits, or all those of a whole score like 1250.
func rewardFigure(reward float64) string {
	if math.Abs(reward) >= 100 {
		return fmt.Sprintf("%+.0f", reward)
	}
	return fmt.Sprintf("%+.3g", reward)
}

func (g *shownGame) text(views bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nGame %d\n", g.Number)
	for seat, name := range g.Seats {
		fmt.Fprintf(&text, "Seat %d is %s\n", seat, terminal.Safe(name))
	}
	table := env.Spec{Players: len(g.Seats), Teams: g.Teams}
	if len(g.Teams) > 0 {
		fmt.Fprintln(&text, teamsText(table))
	}
	text.WriteString("\n")
	for _, step := range g.Steps {
		for _, event := range step.Events {
			fmt.Fprintln(&text, " ", event.Text)
		}
		decision := step.Decision
		if decision == nil {
			continue
		}
		if views {
			fmt.Fprintf(&text, "\n%s\n", strings.TrimRight(decision.View.String(), "\n"))
		}
		fmt.Fprintf(&text, "> Seat %d chose: %s\n", decision.Seat, decision.Text)
	}
	ending := "Finished"
	if g.Truncated {
		ending = "Truncated"
	}
	outcome := terminal.NewTable("Seat", "Agent", ">Share of the win", ">Reward")
	for seat, name := range g.Seats {
		share := table.Share(&g.Result, seat)
		outcome.Add(seat, name, fmt.Sprintf("%.3g", share), rewardFigure(g.Rewards[seat]))
	}
	fmt.Fprintf(&text, "\n%s after %d turns.\n%s", ending, g.Turns, outcome)
	return text.String()
}
