package cmd

import (
	"cmp"
	"log/slog"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// configFlags are the flags that change a training config: those of the game, --set, and a flag
// for each of the commonest keys.
type configFlags struct {
	game      gameFlags
	set       configs.Layer
	opponents []string
	imitated  []string
	budget    training.Budget
	resumed   string // the folder of the run that goes on, or ""
}

func (f *configFlags) add(c *cobra.Command) {
	f.game.add(c)
	for _, flag := range []struct{ key, kind, help string }{
		{"steps", "N", "how long to train, in decisions, like 500k or 2M (default: the game's own)"},
		{"time", "DURATION", "stop after this long, like 90s or 1h, even if the run is unfinished"},
		{"seed", "N", "the seed that fixes the whole run"},
		{"threads", "N", "cores to use (default all); the weights do not depend on it"},
	} {
		parsedFlag(c, flag.key, flag.kind, "", flag.help, func(text string) error { return f.set.Set(flag.key, text) })
	}
	parsedFlag(c, "budget", "DURATION", "", "choose the steps so that the run finishes in about this long, like 10m",
		func(text string) (err error) {
			f.budget.Time, err = input.Duration(text)
			return err
		})
	c.Flags().Var(&parsed{kind: "POLICY", parse: func(text string) error { return f.set.Set("init", text) }},
		"init", "start from this policy, in place of random weights")
	c.Flags().Var(&parsed{kind: "AGENT|FILE", parse: f.addImitated},
		"imitate", "learn to copy this agent, or the decisions in this .jsonl file or folder; repeat it for more files")
	c.Flags().Var(&parsed{kind: "AGENT", parse: func(text string) error {
		f.opponents = append(f.opponents, text)
		return f.set.Set("league.opponents", strings.Join(f.opponents, "\n"))
	}}, "opponent", "train against this fixed agent; repeat it for more")
	c.Flags().Var(&parsed{kind: "KEY=VALUE", parse: func(text string) error {
		key, value, err := cutPair(text)
		if err != nil {
			return err
		}
		return f.set.Set(key, value)
	}}, "set", "set a config key; repeat it for more")
	completeFlag(c, "init", completePolicies)
	completeFlag(c, "imitate", f.game.completeAgents)
	completeFlag(c, "opponent", f.game.completeAgents)
	completeFlag(c, "set", completeKeys)
}

func (f *configFlags) addImitated(name string) error {
	f.imitated = append(f.imitated, name)
	if len(f.imitated) > 1 && agents.IsCommand(f.imitated[0]) { // the next line would pass for a part of it
		return input.Errorf("imitate takes one agent, or else files of decisions and folders of them")
	}
	return f.set.Set("imitate", strings.Join(f.imitated, "\n"))
}

// resolve returns the valid config that the flags and variables give over these files. Under them
// all is the saved config of a run, or if that is nil the game's own.
// It starts a game that is another program.
func (f *configFlags) resolve(log *slog.Logger, saved *training.Saved, files ...string) (c training.Config, err error) {
	stack, err := f.game.stack(f.set, files...)
	if err == nil {
		err = f.game.startEngine(stack.Game(), f.resumed)
	}
	if err != nil {
		return c, err
	}
	var base training.Config
	var followed bool
	baseOf := func(game string) (_ training.Config, err error) {
		if saved != nil {
			base = saved.Config
		} else {
			base, err = configs.For(game)
		}
		return base, err
	}
	if saved != nil {
		var game configs.Layer
		err = game.Set("game", saved.Config.Game)
		stack.Files = append([]configs.Layer{game}, stack.Files...)
	} else {
		followed, err = stack.FollowInit(agents.Open)
	}
	if err != nil {
		return c, err
	}
	if c, err = stack.Config(baseOf); err != nil {
		return c, err
	}
	if saved == nil && f.budget.Time == 0 {
		stack.Fit(&c)
	}
	c.ListDecisionFolders()
	if c.Steps == 0 && saved != nil {
		return c, input.Errorf("the run has lost its %s, which held its number of steps: give them with --steps", training.ConfigFile)
	}
	typed := stack
	if saved != nil && len(files) > 0 && filepath.Base(files[0]) == training.ConfigFile { // the run wrote that itself
		typed.Files = stack.Files[2:]
	}
	f.budget.Fit = func(c *training.Config, games int) {
		if saved == nil {
			stack.Fit(c)
		}
		typed.FitGames(c, games)
	}
	if err := typed.CheckTyped(c); err != nil {
		return c, err
	}
	if followed {
		log.Info("the game and the rules come from the policy", "policy", cmp.Or(c.Init, c.Imitate), "game", c.Game, "rules", tablesText(c))
	}
	for _, warning := range append(stack.Idle(c, base), c.Rules.Idle(c.Game)...) {
		log.Warn(warning)
	}
	return c, c.Validate()
}

// tablesText is like "default" or "players=3; players=4".
func tablesText(c training.Config) string {
	var texts []string
	for _, table := range c.TableRules() {
		texts = append(texts, cmp.Or(table.String(), "default"))
	}
	return strings.Join(texts, "; ")
}

func completeKeys(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var offers []cobra.Completion
	for _, k := range new(training.Config).Keys() {
		offers = append(offers, cobra.CompletionWithDesc(k.Name+"=", k.Help))
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
