package cmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
)

const defaultGame = configs.DefaultGame

// gameFlags are --game, --rule and --rules.
type gameFlags struct {
	game  string
	rules env.Rules
	file  string

	wholeTable bool // the file has rules, which replace a policy's own; typed sets it

	command *cobra.Command
	needs   []need
	engine  *agents.Engine // nil unless the game is another program, and has been started
}

// add gives the flags to a command that has its RunE.
func (f *gameFlags) add(c *cobra.Command) {
	f.hostEngine(c)
	c.Flags().Var(&parsed{kind: "string", parse: func(text string) error {
		f.game = text
		return new(configs.Layer).Set("game", text)
	}}, "game", "the `GAME` to play; 'trashgym games' lists them, and exec:COMMAND runs your own")
	c.Flags().Var(&parsed{kind: "KEY=VALUE", parse: func(text string) error {
		key, value, err := cutPair(text)
		f.rules = f.rules.With(env.Rules{key: value})
		return cmp.Or(err, new(configs.Layer).Set("rules."+key, value))
	}}, "rule", "set a rule, like players=3; 'trashgym games GAME' lists them; repeat it for more")
	c.Flags().StringVar(&f.file, "rules", "", "take the game and rules from a config `FILE`")
	completeFlag(c, "game", completeGames)
	completeFlag(c, "rule", f.completeRules)
	completeFlag(c, "rules", completeConfigs)
}

// given reports whether any of the flags is on the command line.
func (f *gameFlags) given() bool { return f.game != "" || f.rules != nil || f.file != "" }

// stack returns the layers of a config: the given files, then the --rules file, the TRASHGYM_*
// variables, and last the given flags with these.
func (f *gameFlags) stack(flags configs.Layer, files ...string) (configs.Stack, error) {
	s := configs.Stack{Variables: true, Flags: flags}
	for _, path := range files {
		file, err := configs.ReadFile(path)
		if err != nil {
			return s, err
		}
		s.Files = append(s.Files, file)
	}
	if f.file != "" {
		file, err := configs.ReadFile(f.file)
		if err != nil {
			return s, err
		}
		table, rest := file.Table()
		if s.Files = append(s.Files, table); len(rest) > 0 && f.command.Flags().Lookup("set") != nil {
			newLogger(f.command).Warn("--rules takes only the game and the rules from its file; name the file without the flag to use all of it", "ignored", rest)
		}
	}
	s.Flags.Options = s.Flags.Options.With(f.rules)
	if f.game == "" {
		return s, nil
	}
	err := s.Flags.Set("game", f.game)
	return s, err
}

// typed returns the game and rules that the flags, the TRASHGYM_* variables and the --rules file
// give. The game is an ID, or "" if none was named; the rules are nil if none were.
func (f *gameFlags) typed() (game string, rules env.Rules, err error) {
	s, err := f.stack(configs.Layer{})
	if err != nil {
		return "", nil, err
	}
	if s.IsMix() {
		newLogger(f.command).Warn("this command plays at one table, so it takes the first of the mix")
	}
	f.wholeTable = s.HasTables()
	game, rules, err = s.Table()
	for _, warning := range rules.Idle(cmp.Or(game, defaultGame)) {
		newLogger(f.command).Warn(warning)
	}
	return game, rules, err
}

// newGame returns the game that was typed, under the typed rules, for the agents to play.
func (f *gameFlags) newGame(refs ...*agents.Ref) (env.Game, error) {
	game, rules, err := f.typed()
	if err != nil {
		return nil, err
	}
	return env.New(f.infer(game, rules, refs...))
}

// newGames returns the one game that the flags give, or else all under their default rules.
func (f *gameFlags) newGames() (games []env.Game, _ error) {
	if f.given() {
		g, err := f.newGame()
		return []env.Game{g}, err
	}
	for _, d := range env.Definitions() {
		g, err := env.New(d.ID, nil)
		if err != nil {
			return nil, err
		}
		games = append(games, g)
	}
	return games, nil
}
