package cmd

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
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
		Use:   "replay FILE",
		Short: "Check a record of games, and show one move by move",
		Long: `Check a record of games, and show one move by move.

eval, play and serve write records with --record. Every game in it is played again,
and has to end as written.`,
		Example: `  trashgym replay games.jsonl
  trashgym replay games.jsonl --number 7 --seat 1 --views
  trashgym replay games.jsonl --check
  trashgym replay games.jsonl --decisions > decisions.jsonl`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return f.run(c, args[0]) },
	}
	f.add(c, "which game to show (default: the first)", "show only what this seat saw (default: every secret)")
	c.Flags().BoolVar(&f.views, "views", false, "draw the table before each decision")
	c.Flags().BoolVar(&f.check, "check", false, "check the record, and show no game")
	c.Flags().BoolVar(&f.decisions, "decisions", false, "print a line of JSON for each decision of every game, or of those that --number and --seat name")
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

func (f *replayFlags) run(c *cobra.Command, path string) error {
	if f.decisions {
		return f.stream(c, path)
	}
	var chosen arena.Transcript
	r, err := f.read(c.Context(), path, func(_ *record.Record, t arena.Transcript) error {
		if chosen.Game == 0 {
			chosen = t
		}
		return nil
	})
	if err != nil {
		return err
	}
	out := replayJSON{origin: origin{r.Program, r.Game, r.Rules, r.Seed}, Games: r.Games}
	if !f.check {
		if out.Replay, err = f.show(r, chosen); err != nil {
			return err
		}
	}
	text := out.heading(fmt.Sprint(r.Games, " games")) + "The record is whole, and every game plays out as written.\n"
	if out.Replay != nil {
		text += terminal.Lines(out.Replay.text(f.views))
	}
	return printResult(c, f.asJSON, out, text)
}

func (f *replayFlags) stream(c *cobra.Command, path string) error {
	if f.check || f.views {
		return input.Errorf("--decisions goes without --check and --views")
	}
	out := bufio.NewWriter(c.OutOrStdout())
	lines := json.NewEncoder(out)
	_, err := f.read(c.Context(), path, func(r *record.Record, t arena.Transcript) error {
		return r.EachLine(t, func(line record.Line) error {
			if f.seat != env.NoSeat && f.seat != line.Seat {
				return nil
			}
			return lines.Encode(line)
		})
	})
	return cmp.Or(err, out.Flush())
}

func (f *replayFlags) show(r *record.Record, t arena.Transcript) (*shownGame, error) {
	if t.Game == 0 {
		return nil, input.Errorf("the record has no games")
	}
	steps, err := r.Replay(t, f.seat)
	g := &shownGame{Number: t.Game, Teams: r.Spec().Teams, Steps: steps, Result: t.Result, Truncated: t.Truncated}
	for _, agent := range t.Seating {
		g.Seats = append(g.Seats, r.Agents[agent])
	}
	return g, err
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
		if d := step.Decision; d != nil {
			if views {
				fmt.Fprintf(&text, "\n%s\n", strings.TrimRight(d.View.String(), "\n"))
			}
			fmt.Fprintf(&text, "> Seat %d chose: %s\n", d.Seat, d.Text)
		}
	}
	ending := "Finished"
	if g.Truncated {
		ending = "Truncated"
	}
	outcome := terminal.NewTable("Seat", "Agent", ">Share of the win", ">Reward")
	for seat, name := range g.Seats {
		outcome.Add(seat, name, fmt.Sprintf("%.3g", table.Share(&g.Result, seat)), fmt.Sprintf("%+.3g", g.Rewards[seat]))
	}
	fmt.Fprintf(&text, "\n%s after %d turns.\n%s", ending, g.Turns, outcome)
	return text.String()
}
