package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

func init() { register(groupMeasure, evalCommand) }

type evalFlags struct {
	matchFlags
	precision float64
	record    string
	roles     bool
}

func evalCommand() *cobra.Command {
	var f evalFlags
	c := &cobra.Command{
		Use:   "eval --agents A,B[,C...]",
		Short: "Play a match, and give win rates with 95% intervals",
		Long: `Play a match, and give win rates with 95% intervals.

Every deal is played from every seat. The agents listed set the number of players;
with --rule players=N and two agents, the second fills the other seats.
In a game with teams, each agent plays a whole team.

In a game for one, or one that all seats play together, an agent fills every seat, and
several are compared on the same deals. A game of scores ranks agents by their rewards.`,
		Example: `  trashgym eval --game trash --agents expert,simple
  trashgym eval --game traders --agents expert,simple --rule players=4 --precision 0.005
  trashgym eval --agents "exec:python3 bot.py,simple" --games 100 --record games.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c, "games to play, rounded up so that every agent has every seat alike")
	f.addPartner(c)
	c.Flags().BoolVar(&f.roles, "roles", false,
		"also give each agent's result on each side of the table (default: where teams differ in size)")
	const precisionHelp = "in place of --games, play enough for win rates, or scores, within about ±P, like 0.005"
	parsedFlag(c, "precision", "P", "", precisionHelp, func(text string) (err error) {
		f.precision, err = input.Float(text, 1e-5, 1e9)
		return err
	})
	c.Flags().StringVar(&f.record, "record", "", "write every game to this new `FILE`, for 'trashgym replay'")
	return c
}

func (f *evalFlags) run(c *cobra.Command) error {
	if f.precision > 0 && c.Flags().Changed("games") {
		return input.Errorf("give --games or --precision, not both")
	}
	n := len(f.agents)
	m, err := f.newMatch(c, sides{count: n, orMore: n == 2, who: fmt.Sprintf("these %d agents", n)})
	if err != nil {
		return err
	}
	if f.record == "" {
		return f.report(c, m, arena.Play)
	}
	err = atomicfile.Create(f.record, func(w io.Writer) error {
		file := &checkedWriter{Writer: w} // so that a full disk costs the record, but not the match
		err := f.report(c, m, func(ctx context.Context, m arena.Match) (arena.Result, error) {
			return record.Play(ctx, file, m)
		})
		return cmp.Or(err, file.err)
	})
	if err == nil && !f.asJSON {
		replay := append([]string{"replay", f.record}, f.engineArgs()...)
		fmt.Fprintf(c.OutOrStdout(), "\nSee the games with: %s\n", commandLine(replay...))
	}
	return err
}

// playFunc is [arena.Play], or its like.
type playFunc func(context.Context, arena.Match) (arena.Result, error)

// report plays the match, and prints its result.
func (f *evalFlags) report(c *cobra.Command, m arena.Match, play playFunc) error {
	result, err := f.play(c, m, play)
	if err != nil {
		return err
	}
	from, spec := originOf(m), m.Game.Spec()
	out := newEvalJSON(from, spec, result)
	out.Partner = f.partner
	text := matchText{Result: result, spec: spec, partner: f.partner, roles: f.roles}
	return printResult(c, f.asJSON, out, text.under(from))
}

func (f *evalFlags) play(c *cobra.Command, m arena.Match, play playFunc) (arena.Result, error) {
	bar, stop, err := f.equip(c, &m)
	defer stop()
	if err != nil {
		return arena.Result{}, err
	}
	if f.precision > 0 {
		bar.annotate("pilot")
		m.Games, err = arena.GamesFor(c.Context(), m, f.precision)
		if err != nil {
			return arena.Result{}, err
		}
		bar.annotate("")
		bar.startAt(0, 0)
	}
	return play(c.Context(), m)
}
