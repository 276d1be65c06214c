package cmd

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/cmd/internal/console"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupPlay, playCommand) }

type playFlags struct {
	gameFlags
	agents []string
	seat   int
	seed   uint64
}

func playCommand() *cobra.Command {
	f := playFlags{seat: env.NoSeat, seed: rand.Uint64()}
	c := &cobra.Command{
		Use:   "play",
		Short: "Play a game in the terminal",
		Long: `Play a game in the terminal.

Type the number of a move, or hint, help or quit. The agents listed are your opponents,
and set the number of players; with --rule players=N the last one fills the other seats.`,
		Example: `  trashgym play
  trashgym play --game war --agents simple
  trashgym play --game traders --rule players=4`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			err := f.run(c)
			if errors.Is(err, console.ErrLeft) {
				_, err = fmt.Fprintln(c.OutOrStdout(), "You left the game.")
			}
			return err
		},
	}
	f.add(c)
	f.addAgents(c, &f.agents, "your opponents (default: trained, or else the strongest bot)")
	parsedFlag(c, "seat", "N", "", "your seat; 0 starts (default: drawn by lot)", func(text string) (err error) {
		f.seat, err = input.Int(text, 0, maxPlayers-1)
		return err
	})
	seedFlag(c, &f.seed)
	c.Flags().Lookup("seed").DefValue = "a new one each game"
	return c
}

func (f *playFlags) run(c *cobra.Command) error {
	game, rules, refs, err := f.open()
	if err != nil {
		return err
	}
	if _, err := f.newTable(game.ID, rules, refs); err != nil { // a mistake is told before anything is asked
		return err
	}
	screen := console.New(c.InOrStdin(), c.OutOrStdout())
	length, err := screen.OfferLadder(c.Context(), game, rules)
	if err != nil {
		return err
	}
	t, err := f.newTable(game.ID, rules.With(length), refs)
	if err != nil {
		return err
	}
	warnOfAgents(c, t.Game, refs...)
	if err := screen.Play(c.Context(), t); err != nil {
		return err
	}
	_, err = fmt.Fprint(c.OutOrStdout(), "\n", origin{version.String(), game.ID, t.Game.Spec().Rules, t.Seed}.heading("1 game"))
	return err
}

// open returns the game, its rules with the number of players, and one or more opponents.
func (f *playFlags) open() (game env.Definition, rules env.Rules, refs []*agents.Ref, err error) {
	if refs, err = openAgents(f.agents); err != nil {
		return game, nil, nil, err
	}
	id, rules, err := f.typed()
	if err != nil {
		return game, nil, nil, err
	}
	id, rules = inferGame(id, rules, refs...)
	if game, err = env.Lookup(id); err != nil {
		return game, nil, nil, err
	}
	if len(refs) == 0 {
		ref, err := agents.Open(strongest(game.ID))
		return game, rules, []*agents.Ref{ref}, err
	}
	players, err := playersIn(rules)
	if needed := len(refs) + 1; err == nil && players < needed {
		if flagged, _ := playersIn(f.rules); flagged != 0 {
			return game, nil, nil, input.Errorf("--rule players=%d does not fit: you and these %d agents need %d seats", flagged, len(refs), needed)
		}
		rules = rules.With(env.Rules{"players": strconv.Itoa(needed)})
	}
	return game, rules, refs, err
}

// strongest names the shipped policy of a game, or else its best bot.
func strongest(game string) string {
	if slices.Contains(agents.Names(game), "trained") {
		return "trained"
	}
	names := bots.Names(game)
	return names[len(names)-1]
}

func (f *playFlags) newTable(game string, rules env.Rules, refs []*agents.Ref) (t console.Table, err error) {
	t = console.Table{Seat: f.seat, Seed: f.seed}
	if t.Game, err = env.New(game, rules); err != nil {
		return t, err
	}
	if players := t.Game.Spec().Players; f.seat >= players {
		return t, input.Errorf("--seat %d is not at the table: the seats are 0 to %d", f.seat, players-1)
	}
	if t.Opponents, err = entrantsOf(t.Game, refs); err != nil {
		return t, err
	}
	t.AdviserName, t.Adviser, err = adviser(game, refs)
	return t, err
}

// adviser returns who gives hints: an opponent's policy file at its full strength, or else the
// strongest agent, unless that plays at random.
func adviser(game string, opponents []*agents.Ref) (name string, s env.Strategy, err error) {
	if i := slices.IndexFunc(opponents, func(r *agents.Ref) bool { return r.Path() != "" }); i >= 0 {
		s, err = policy.Load(opponents[i].Path())
		return "The policy", s, err
	}
	switch name = strongest(game); name {
	case "random":
	case "trained":
		s, err = checkpoints.Policy(game)
		return "The trained policy", s, err
	default:
		s, err = bots.New(game, name)
	}
	return "The " + name + " bot", s, err
}
