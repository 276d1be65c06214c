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
		Short: "Run games for a learner in another program, such as the Python package",
		Long: `Run games for a learner in another program, such as the Python package.

It prints one line of JSON, then answers binary requests on standard input until that
ends. docs/env-protocol.md gives the protocol.

Without --opponent the caller decides for every seat. The opponents set the number of
players; with --rule players=N, a single one fills the other seats. In a game with teams
the caller plays all the seats of one team, and each opponent those of another.
An opponent named - is the caller's own: the program asks for its moves, in batches.
In a game with one side the caller has every seat, and --evaluate compares it with the opponents.`,
		Example: `  trashgym env --game war --opponent simple
  trashgym env --game traders --opponent expert --rule players=4 --seat 0`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			config.RefuseIllegal = illegal == "refuse"
			if config.RefuseIllegal && config.ForfeitCost != envpipe.LargestLoss {
				newLogger(c).Warn("the cost of a forfeit has no effect, since illegal actions are refused")
			}
			m, err := seatOpponents(c, &flags, &config)
			if err != nil {
				return err
			}
			if m.Game.Spec().SendsJSON() {
				return input.Errorf("%s has no encoder, so it has no arrays to give", m.Game.Spec().ID)
			}
			if flags.games > 0 {
				return evaluateCaller(c, &flags, m, config)
			}
			config.Opponents, err = fillSides(m)
			if err != nil {
				return err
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
	flags.addPartner(c)
	seedFlag(c, &flags.seed)
	return c
}

// evaluateCaller plays m, with the caller as its first entrant.
func evaluateCaller(c *cobra.Command, flags *matchFlags, m arena.Match, config envpipe.Config) error {
	if len(m.Entrants) == 0 && m.Game.Spec().Sides() > 1 || config.Seat != env.NoSeat {
		return input.Errorf("a match needs an opponent, and takes no seat: every deal is played from each")
	}
	m.Entrants = append([]arena.Entrant{{Name: envpipe.Asked}}, m.Entrants...)
	if err := m.CheckSeats(); err != nil { // before the greeting, so that the caller takes it for a bad argument
		return err
	}
	if !slices.ContainsFunc(flags.names(), input.IsCommand) { // each thread would start those again
		m.Threads = max(envpipe.Lanes, runtime.GOMAXPROCS(0))
	}
	describe := func(r arena.Result) any {
		out := newEvalJSON(originOf(m), m.Game.Spec(), r)
		out.Partner = flags.partner
		return out
	}
	return envpipe.Evaluate(c.Context(), m, config.Events, describe, c.InOrStdin(), c.OutOrStdout())
}

// seatOpponents fills in the game, and returns a match between the opponents as they are named.
func seatOpponents(c *cobra.Command, flags *matchFlags, config *envpipe.Config) (m arena.Match, err error) {
	names, n := slices.Clone(flags.agents), len(flags.agents)
	switch {
	case n == 0 && config.Seat != env.NoSeat:
		return m, input.Errorf("--seat needs an --opponent: without one the caller has every seat")
	case flags.partner != "" && flags.games == 0:
		return m, input.Errorf("--partner needs --evaluate: without it the caller has all its team's seats")
	case n == 0 && flags.partner == "":
		config.Game, err = flags.newGame()
		return arena.Match{Game: config.Game, Games: flags.games, Seed: flags.seed}, err
	}
	flags.agents = slices.DeleteFunc(flags.agents, func(name string) bool { return name == envpipe.Asked })
	want := sides{count: n + 1, orMore: n <= 1, who: fmt.Sprintf("the caller and these %d opponents", n)}
	want.count = max(want.count, 2) // without an opponent, a match refuses any table but one with one side
	m, err = flags.seatAgents(c, want)
	if err != nil {
		return m, err
	}
	for i, name := range names {
		if name == envpipe.Asked {
			m.Entrants = slices.Insert(m.Entrants, i, arena.Entrant{Name: name})
		}
	}
	config.Game, config.Checksums = m.Game, map[string]string{}
	for _, ref := range flags.refs {
		config.Checksums[ref.Name()], err = ref.Checksum(m.Game.Spec().ID)
		if err != nil {
			return m, err
		}
	}
	return m, nil
}

// fillSides returns one of m's entrants for each side but the caller's.
func fillSides(m arena.Match) (opponents []arena.Entrant, _ error) {
	spec := m.Game.Spec()
	// Python asks for random unless it is told otherwise, so that one is passed over.
	named := func(e arena.Entrant) bool { return e.Name != "random" }
	if spec.Sides() == 1 && slices.ContainsFunc(m.Entrants, named) {
		return nil, input.Errorf("%s has one side, so the caller has every seat, and no opponent", spec.ID)
	}
	for i := 0; i < spec.Sides()-1 && len(m.Entrants) > 0; i++ {
		opponents = append(opponents, m.Entrants[i%len(m.Entrants)])
	}
	return opponents, nil
}
