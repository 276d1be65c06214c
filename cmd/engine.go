package cmd

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/pinned"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/input"
)

// beyondEngines says what the commands need that a game in another program lacks.
var beyondEngines = map[string]string{
	"serve": "it needs views that a request can carry; export the policy into your own engine",
	"env":   "it needs to copy tables, and every seat's view; Python can step the program itself",
	"bench": "it times games written in Go; train reports its own speed",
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
	c, log := f.command, newLogger(f.command)
	refuse := func(what, why string) error {
		return input.Errorf("%s cannot be used with the game %s: %s", what, input.Quote(name), why)
	}
	if why, beyond := beyondEngines[c.Name()]; beyond {
		return refuse(c.Name(), why)
	} else if hasValue(c, "nats") {
		return refuse("--nats", "workers never run a command that comes in a job")
	}
	kept := pinned.New(run, log)
	if run != "" {
		if kept, err = pinned.Load(run, log); err != nil {
			return err
		}
	}
	if f.engine, err = kept.StartEngine(c.Context(), name); err != nil || f.engine.Repeats() {
		return err
	}
	const replays = "its games are played again, so a seed and the same actions must give the same game"
	if slices.Contains([]string{"export", "replay", "review"}, c.Name()) {
		return refuse(c.Name(), replays)
	} else if hasValue(c, "record") {
		return refuse("--record", replays)
	}
	return nil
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
