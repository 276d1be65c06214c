package cmd

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/cmd/internal/envpipe"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

func init() { register(groupPlay, envCommand) }

func envCommand() *cobra.Command {
	var flags matchFlags
	config := envpipe.Config{Seat: env.NoSeat, ForfeitCost: envpipe.LargestLoss}
	illegal := "forfeit"
	flags.seed = 1
	c := &cobra.Command{
		Use:   "env",
		Short: "Step tables for another program, such as the Python package",
		Long: `Step tables for another program, such as the Python package.

It prints one line of JSON, then answers binary requests on standard input until that
ends. docs/env-protocol.md gives the protocol.

Without --opponent the caller decides for every seat. The opponents set the number of
players; with --rule players=N, a single one fills the other seats. In a game with teams
the caller plays all the seats of one team, and each opponent those of another.
An opponent named - is the caller's own: the program asks for its moves, in batches.`,
		Example: `  trashgym env --game war --opponent simple
  trashgym env --game traders --opponent expert --rule players=4 --seat 0`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			config.RefuseIllegal = illegal == "refuse"
			if config.RefuseIllegal && config.ForfeitCost != envpipe.LargestLoss {
				newLogger(c).Warn("the cost of a forfeit has no effect, since illegal actions are refused")
			}
			named := len(flags.agents)
			if err := seatOpponents(c, &flags, &config); err != nil {
				return err
			}
			if flags.games > 0 {
				config.Opponents = config.Opponents[:named] // a match fills the other seats itself
				return evaluateCaller(c, &flags, config)
			}
			return envpipe.Serve(c.Context(), config, c.InOrStdin(), c.OutOrStdout())
		},
	}
	flags.gameFlags.add(c)
	flags.require(env.InProcess, "it needs to copy tables, and every seat's view; Python can step the program itself")
	c.Flags().StringArrayVar(&flags.agents, "opponent", nil, "an `AGENT` to play against; repeat it for more")
	completeFlag(c, "opponent", flags.completeAgents)
	parsedFlag(c, "seat", "N", "", "the caller's seat, from 0 (default drawn for each game)", func(text string) (err error) {
		config.Seat, err = input.Int(text, 0, maxPlayers)
		return err
	})
	choiceFlag(c, &illegal, "illegal", []string{"forfeit", "refuse"}, "what an illegal action leads to")
	parsedFlag(c, "forfeit-cost", "R", "", "the reward that a forfeit costs, which the other seats share (default the game's largest loss)", func(text string) (err error) {
		config.ForfeitCost, err = input.Float(text, 0, 1e6)
		return err
	})
	c.Flags().BoolVar(&config.Events, "events", false, "also tell what each seat has seen happen")
	countFlag(c, &flags.games, "evaluate", 1, arena.MaxGames, "in place of stepping tables, play a match of this many games as eval does, and ask for the caller's moves")
	seedFlag(c, &flags.seed)
	return c
}

func evaluateCaller(c *cobra.Command, flags *matchFlags, config envpipe.Config) error {
	if len(config.Opponents) == 0 || config.Seat != env.NoSeat {
		return input.Errorf("a match needs an opponent, and takes no seat: every deal is played from each")
	}
	m := arena.Match{Game: config.Game, Games: flags.games, Seed: flags.seed}
	m.Entrants = append([]arena.Entrant{{Name: envpipe.Asked}}, config.Opponents...)
	if !slices.ContainsFunc(flags.agents, input.IsCommand) { // each thread would start those again
		m.Threads = max(envpipe.Lanes, runtime.GOMAXPROCS(0))
	}
	describe := func(r arena.Result) any { return newEvalJSON(originOf(m), m.Game.Spec(), r) }
	return envpipe.Evaluate(c.Context(), m, config.Events, describe, c.InOrStdin(), c.OutOrStdout())
}

// seatOpponents fills in the game, and an opponent for each side but the caller's.
func seatOpponents(c *cobra.Command, flags *matchFlags, config *envpipe.Config) (err error) {
	if len(flags.agents) == 0 {
		if config.Seat != env.NoSeat {
			return input.Errorf("--seat needs an --opponent: without one the caller has every seat")
		}
		config.Game, err = flags.newGame()
		return err
	}
	names, n := slices.Clone(flags.agents), len(flags.agents)
	flags.agents = slices.DeleteFunc(flags.agents, func(name string) bool { return name == envpipe.Asked })
	m, err := flags.seatAgents(c, sides{count: n + 1, orMore: n == 1, who: fmt.Sprintf("the caller and these %d opponents", n)})
	if err != nil {
		return err
	}
	config.Game = m.Game
	for i, name := range names {
		if name == envpipe.Asked {
			m.Entrants = slices.Insert(m.Entrants, i, arena.Entrant{Name: name})
		}
	}
	for i := range m.Game.Spec().Sides() - 1 {
		config.Opponents = append(config.Opponents, m.Entrants[i%len(m.Entrants)])
	}
	config.Checksums = map[string]string{}
	for _, ref := range flags.refs {
		if config.Checksums[ref.Name()], err = ref.Checksum(m.Game.Spec().ID); err != nil {
			return err
		}
	}
	return nil
}
