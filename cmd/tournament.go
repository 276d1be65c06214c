package cmd

import (
	"encoding/csv"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/cmd/internal/report"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupMeasure, tournamentCommand) }

type tournamentFlags struct {
	matchFlags
	csv, plot string
}

func tournamentCommand() *cobra.Command {
	var f tournamentFlags
	c := &cobra.Command{
		Use:   "tournament --agents A,B,C...",
		Short: "Play every pair of agents, and rate them on the Elo scale",
		Long: `Play every pair of agents, and rate them on the Elo scale.

A folder of policies, such as a run's policies/, stands for each of them.
A game of scores ranks them by mean reward. In a game with one side they all play the same deals.`,
		Example: `  trashgym tournament --game traders --agents random,simple,expert
  trashgym tournament --agents runs/a/policies,expert
  trashgym tournament --agents runs/a,runs/b,expert --games 100k --csv pairs.csv`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c, "games for each pair, or with one side for each agent")
	f.addPartner(c)
	c.Flags().StringVar(&f.csv, "csv", "",
		"also write the result to this new `FILE`, a row for each agent and opponent")
	c.Flags().StringVar(&f.plot, "plot", "", "also draw the pairs and the ratings in this new `FILE`, .svg or .png")
	return c
}

func (f *tournamentFlags) run(c *cobra.Command) error {
	f.agents = agents.Unfold(f.agents)
	if len(f.agents) == 1 {
		return errOneAgent
	}
	m, err := f.newMatch(c, sides{count: 2, who: "the two agents of each pair"})
	if err != nil {
		return err
	}
	format := report.FormatOf(f.plot)
	if f.plot != "" && format == "" {
		return input.Errorf("--plot: the name %s must end in .svg or .png", input.Quote(f.plot))
	}
	var s arena.Standings
	o := originOf(m)
	play := func() (err error) {
		s, err = f.play(c, m)
		if err != nil {
			return err
		}
		return printResult(c, f.asJSON, newTournamentJSON(o, s), tournamentText(o, s))
	}
	writeRows := func(w io.Writer) error { return csv.NewWriter(w).WriteAll(tournamentRows(o, s)) }
	writePlot := func(w io.Writer) error {
		caption := fmt.Sprintf("%s, %s %s, seed %d, trashgym %s",
			o.Game, terminal.Count(s.Games), gamesOf(s), o.Seed, o.Version)
		return report.Tournament(s, caption).Write(w, format)
	}
	playAndWriteRows := func() error { return thenWrite(f.csv, play, writeRows) }
	return thenWrite(f.plot, playAndWriteRows, writePlot)
}

func (f *tournamentFlags) play(c *cobra.Command, m arena.Match) (arena.Standings, error) {
	_, stop, err := f.equip(c, &m)
	defer stop()
	if err != nil {
		return arena.Standings{}, err
	}
	return arena.Tournament(c.Context(), m)
}
