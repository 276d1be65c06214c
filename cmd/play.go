package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/cmd/internal/console"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupPlay, playCommand) }

type playFlags struct {
	gameFlags
	agents  []string
	partner string
	record  string
	seat    int
	seed    uint64
}

func playCommand() *cobra.Command {
	f := playFlags{seat: env.NoSeat, seed: rand.Uint64()}
	c := &cobra.Command{
		Use:   "play",
		Short: "Play a game in the terminal",
		Long: `Play a game in the terminal.

Type the number of a move, ? for the rules, hint or quit. The agents listed are your opponents,
and set the number of players; with --rule players=N the last one fills the other seats.
A lone policy file brings the table that it trained on, and --rule changes that.
In a game with teams you have one seat, and each opponent plays a whole team.
Where all seats play together the one agent is your partner, and in a game for one it gives the hints.`,
		Example: `  trashgym play
  trashgym play --game war --agents simple
  trashgym play --game traders --rule players=4`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			err := f.runAndRecord(c)
			if errors.Is(err, console.ErrLeft) {
				_, err = fmt.Fprintln(c.OutOrStdout(), "You left the game.")
			}
			return err
		},
	}
	f.add(c)
	f.addAgents(c, &f.agents, "your opponents (default: trained, or else the strongest bot)")
	c.Flags().StringVar(&f.partner, "partner", "", "the `AGENT` in your team's other seats (default: the same as your first opponent)")
	completeFlag(c, "partner", f.completeAgents)
	const seatHelp = "your seat; in the built-in games 0 starts (default: drawn by lot)"
	parsedFlag(c, "seat", "N", "", seatHelp, func(text string) (err error) {
		f.seat, err = input.Int(text, 0, maxPlayers-1)
		return err
	})
	c.Flags().StringVar(&f.record, "record", "", "write the game to this new `FILE` once it is over, for 'trashgym review'")
	seedFlag(c, &f.seed)
	c.Flags().Lookup("seed").DefValue = "a new one each game"
	return c
}

func (f *playFlags) runAndRecord(c *cobra.Command) error {
	if f.record == "" {
		return f.run(c, nil)
	}
	var record strings.Builder
	play := func() error { return f.run(c, &record) }
	err := thenWrite(f.record, play, func(w io.Writer) error {
		_, err := io.WriteString(w, record.String())
		return err
	})
	switch {
	case err == nil:
		review := append([]string{"review", f.record}, f.engineArgs()...)
		fmt.Fprintf(c.OutOrStdout(), "\nSee where it was won and lost: %s\n", commandLine(review...))
	case record.Len() > 0:
		fmt.Fprintf(c.OutOrStdout(), "\nThe record was not saved. To keep it, paste these three lines into a file:\n%s",
			record.String())
	}
	return err
}

func (f *playFlags) run(c *cobra.Command, record io.Writer) error {
	var partner *agents.Ref
	if f.partner != "" {
		var err error
		if partner, err = agents.Open(f.partner); err != nil {
			return err
		}
	}
	game, rules, refs, err := f.open(partner)
	if err != nil {
		return err
	}
	partner = cmp.Or(partner, refs[0])
	if _, err := f.newTable(game.ID, rules, partner, refs); err != nil { // a mistake is told before anything is asked
		return err
	}
	screen := console.New(c.InOrStdin(), c.OutOrStdout())
	length, err := screen.OfferLadder(c.Context(), game, rules)
	if err != nil {
		return err
	}
	t, err := f.newTable(game.ID, rules.With(length), partner, refs)
	if err != nil {
		return err
	}
	warnOfGame(c, t.Game)
	warnOfAgents(c, t.Game, refs...)
	if partner != refs[0] {
		warnOfAgents(c, t.Game, partner)
	}
	t.Record = record
	if err := screen.Play(c.Context(), t); err != nil {
		return err
	}
	_, err = fmt.Fprint(c.OutOrStdout(), "\n", origin{version.String(), game.ID, t.Game.Spec().Rules, t.Seed}.heading("1 game"))
	return err
}

// open returns the game, its rules with the number of players, and one or more opponents.
// The partner may be nil.
func (f *playFlags) open(partner *agents.Ref) (game env.Definition, rules env.Rules, refs []*agents.Ref, err error) {
	if refs, err = openAgents(f.agents); err != nil {
		return game, nil, nil, err
	}
	id, rules, err := f.typed()
	if err != nil {
		return game, nil, nil, err
	}
	if len(refs) == 0 && partner != nil { // a partner's policy file tells the game too
		id, rules = f.infer(id, rules, partner)
	}
	id, own := f.infer(id, rules, refs...)
	if game, err = env.Lookup(id); err != nil {
		return game, nil, nil, err
	}
	if len(refs) == 0 {
		ref, err := agents.Open(strongest(game.ID))
		return game, rules, []*agents.Ref{ref}, err
	}
	if len(refs) == 1 { // several set the number of players themselves
		rules = own
	}
	want := sides{count: len(refs) + 1, orMore: true, who: fmt.Sprintf("you and these %d agents", len(refs))}
	table, err := want.table(rules, f.rules, func(rules env.Rules) (env.Game, error) {
		return env.New(f.infer(id, rules, refs...))
	})
	if err != nil {
		return game, nil, nil, err
	}
	_, rules = f.infer(id, rules.With(env.Rules{"players": strconv.Itoa(table.Spec().Players)}), refs...)
	return game, rules, refs, nil
}

// strongest names the shipped policy of a game, or else its best bot.
func strongest(game string) string {
	if slices.Contains(agents.Names(game), "trained") {
		return "trained"
	}
	return agents.StrongestBaseline(game)
}

func (f *playFlags) newTable(game string, rules env.Rules, partner *agents.Ref, refs []*agents.Ref) (t console.Table, err error) {
	t = console.Table{Seat: f.seat, Seed: f.seed}
	if t.Game, err = env.New(game, rules); err != nil {
		return t, err
	}
	switch spec := t.Game.Spec(); {
	case f.seat >= spec.Players:
		return t, input.Errorf("--seat %d is not at the table: the seats are 0 to %d", f.seat, spec.Players-1)
	case spec.Sides() == 1 && (len(refs) > 1 || len(f.agents) > 0 && f.partner != ""):
		return t, input.Errorf("%s has no opponents: name one agent, as your partner or to give hints", spec.ID)
	case f.partner != "" && spec.Sides() == spec.Players:
		return t, input.Errorf("--partner needs a game with teams, and in %s for %d players every seat is alone", spec.ID, spec.Players)
	}
	if t.Opponents, err = entrantsOf(t.Game, refs); err != nil {
		return t, err
	}
	if t.Partner, err = partner.Entrant(t.Game); err != nil {
		return t, err
	}
	if t.Game.Spec().Players == 1 && len(f.agents) > 0 && refs[0].Path() == "" {
		t.Adviser = t.Partner
		return t, nil
	}
	t.Adviser, err = adviser(t.Game, append(slices.Clip(refs), partner))
	return t, err
}

// adviser returns who gives hints: a policy file at the table, at its full strength, or else the
// strongest agent. That is nobody if it plays at random, or not by these rules.
func adviser(g env.Game, seated []*agents.Ref) (arena.Entrant, error) {
	if i := slices.IndexFunc(seated, func(r *agents.Ref) bool { return r.Path() != "" }); i >= 0 {
		p, err := policy.Load(seated[i].Path())
		return arena.Entrant{Name: "The policy", New: func() (env.Agent, error) { return p, nil }}, err
	}
	name := strongest(g.Spec().ID)
	ref, err := agents.Open(name)
	if err != nil || name == "random" {
		return arena.Entrant{}, err
	}
	e, _ := ref.Entrant(g)
	if e.Name = "The " + name + " bot"; name == "trained" {
		e.Name = "The trained policy"
	}
	return e, nil
}
