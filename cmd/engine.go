package cmd

import (
	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/pinned"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// need is an ability that a game must have for a command, or for one of its flags.
type need struct {
	flag    string // "" for the command itself
	ability env.Ability
	why     string
}

const playedAgain = "its games are played again, so a seed and the same actions must give the same game"

// flagNeeds hold in every command that has the flag.
var flagNeeds = []need{
	{"nats", env.InProcess, "workers never run a command that comes in a job"},
	{"record", env.Repeats, playedAgain},
}

// require makes the command refuse a game that lacks an ability.
func (f *gameFlags) require(ability env.Ability, why string) {
	f.needs = append(f.needs, need{ability: ability, why: why})
}

// checkNeeds returns an error for the first that a game does not meet.
func (f *gameFlags) checkNeeds(game string, has func(env.Ability) bool) error {
	for _, n := range append(f.needs, flagNeeds...) {
		if has(n.ability) || n.flag != "" && !hasValue(f.command, n.flag) {
			continue
		}
		what := f.command.Name()
		if n.flag != "" {
			what = "--" + n.flag
		}
		return input.Errorf("%s cannot be used with the game %s: %s", what, input.Quote(game), n.why)
	}
	return nil
}

// hostEngine makes the command run with the game that the flags name started, if that is another
// program, and stops it afterwards. A command that reads configs starts it itself.
func (f *gameFlags) hostEngine(c *cobra.Command) {
	f.command = c
	run := c.RunE
	c.RunE = func(c *cobra.Command, args []string) (err error) {
		defer func() { err = f.engine.Stop(err) }()
		if c.Flag("set") == nil {
			stack, err := f.stack(configs.Layer{})
			if err == nil {
				err = f.startEngine(stack.Game(), "")
			}
			if err != nil {
				return err
			}
		}
		return run(c, args)
	}
}

// startEngine starts the game with this name, if it is another program. The folder, unless it is "",
// is that of a run which goes on, and says where the command ran before.
func (f *gameFlags) startEngine(name, run string) (err error) {
	if !agents.IsCommand(name) {
		return nil
	}
	couldHave := func(a env.Ability) bool { return a != env.InProcess }
	if err := f.checkNeeds(name, couldHave); err != nil { // before it is run
		return err
	}
	c, log := f.command, newLogger(f.command)
	kept := pinned.New(run, log)
	if run != "" {
		if kept, err = pinned.Load(run, log); err != nil {
			return err
		}
	}
	if f.engine, err = kept.StartEngine(c.Context(), name); err != nil {
		return err
	}
	return f.checkNeeds(name, f.engine.Has)
}

func hasValue(c *cobra.Command, flag string) bool {
	return c.Flag(flag) != nil && c.Flag(flag).Value.String() != ""
}

// engineArgs returns what a later command needs on its line to play the game, if that is another program.
func (f *gameFlags) engineArgs() []string {
	if f.engine == nil {
		return nil
	}
	return []string{"--game", f.engine.Name()}
}
