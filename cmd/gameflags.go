package cmd

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/env"
)

// defaultGame is played when nothing names another.
const defaultGame = "trash"

// gameFlags are --game, --rule and --rules.
type gameFlags struct {
	game  string
	rules env.Rules
}

func (f *gameFlags) add(c *cobra.Command) {
	c.Flags().StringVar(&f.game, "game", "", "the `GAME` to play; 'trashgym games' lists them")
	c.Flags().Var(&parsed{kind: "KEY=VALUE", parse: func(text string) error {
		key, value, err := cutPair(text)
		f.rules = f.rules.With(env.Rules{key: value})
		return err
	}}, "rule", "set a rule option; repeat it for more")
	completeFlag(c, "game", completeGames)
	completeFlag(c, "rule", f.completeRules)
}

// typed returns the game and rules that the flags, the TRASHGYM_* variables and the --rules file
// give. The game is an ID, or "" if none was named; the rules are nil if none were.
func (f *gameFlags) typed() (game string, rules env.Rules, err error) {
	game = cmp.Or(f.game, os.Getenv("TRASHGYM_GAME"))
	if game == "" {
		return "", f.rules, nil
	}
	d, err := env.Lookup(game)
	return d.ID, f.rules, err
}

// newGame returns the game that was typed, or else the default one, under the typed rules.
func (f *gameFlags) newGame() (env.Game, error) {
	game, rules, err := f.typed()
	if err != nil {
		return nil, err
	}
	return env.New(cmp.Or(game, defaultGame), rules)
}

// given reports whether any of the flags is on the command line.
func (f *gameFlags) given() bool { return f.game != "" || f.rules != nil }
