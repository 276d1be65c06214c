package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/cmd/internal/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/textfile"
)

func init() { register(groupMeasure, replayCommand) }

type replayFlags struct {
	game                 gameFlags // of which it has only --game
	number, seat         int
	check, views, asJSON bool
}

func replayCommand() *cobra.Command {
	f := replayFlags{number: 1, seat: env.NoSeat}
	c := &cobra.Command{
		Use:   "replay FILE",
		Short: "Check a record of games, and show one move by move",
		Long: `Check a record of games, and show one move by move.

'trashgym eval --record FILE' writes a record. Every game in it is played again,
and has to end as written.`,
		Example: `  trashgym replay games.jsonl
  trashgym replay games.jsonl --number 7 --seat 1 --views
  trashgym replay games.jsonl --check`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return f.run(c, args[0]) },
	}
	f.game.hostEngine(c)
	c.Flags().StringVar(&f.game.game, "game", "", "`exec:COMMAND`, if another program runs the record's game")
	completeFlag(c, "game", cobra.NoFileCompletions)
	countFlag(c, &f.number, "number", 1, arena.MaxGames, "which game to show")
	parsedFlag(c, "seat", "N", "", "show only what this seat saw (default: every secret)", func(text string) (err error) {
		f.seat, err = input.Int(text, 0, maxPlayers-1)
		return err
	})
	c.Flags().BoolVar(&f.views, "views", false, "draw the table before each decision")
	c.Flags().BoolVar(&f.check, "check", false, "check the record, and show no game")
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
	file, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var chosen arena.Transcript
	r, err := record.Read(c.Context(), file, func(t arena.Transcript) {
		if t.Game == f.number {
			chosen = t
		}
	})
	if errors.Is(err, env.ErrNotKnown) {
		return fmt.Errorf("%s: %w. If another program runs that game, add --game exec:COMMAND", path, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if d, _ := env.Lookup(f.game.game); f.game.game != "" && d.ID != r.Game {
		return input.Errorf("%s is a record of %s, not of %s", path, r.Game, input.Quote(f.game.game))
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

func (f *replayFlags) show(r *record.Record, t arena.Transcript) (*shownGame, error) {
	switch {
	case f.number > r.Games:
		return nil, input.Errorf("--number %d is out of range: the record has %d games", f.number, r.Games)
	case f.seat >= len(t.Seating):
		return nil, input.Errorf("--seat %d is not at the table: the seats are 0 to %d", f.seat, len(t.Seating)-1)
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
