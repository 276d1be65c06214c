package cmd

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/version"
	"github.com/trashgym/trashgym/training"
)

// group is a heading in the list of commands.
type group string

const (
	groupTrain   group = "Train:"
	groupMeasure group = "Measure:"
	groupPlay    group = "Play and embed:"
	groupAbout   group = "Look up:"
)

// commands holds a maker of each command, so that every command line starts with fresh flags.
var commands = map[group][]func() *cobra.Command{}

// register adds a command. Each command's file calls it from init.
//
// A command sets Short, Example, Args and RunE. It takes its context and its streams from the
// *cobra.Command, never from package os.
func register(g group, command func() *cobra.Command) {
	commands[g] = append(commands[g], command)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "trashgym",
		Short: "Train, measure and play opponents for card games",
		Long: `Train, measure and play opponents for card games: the Trash family, or your own.

An agent is anything that plays. A bot is an agent written by hand, like simple or expert.
A policy is one that has learned: a file, a run's folder, or the built-in one named trained.

Results go to standard output and progress to standard error. The exit status is 0,
2 for bad input, 130 after an interrupt, and 1 for any other failure.`,
		Example: `  trashgym train
  trashgym serve
  trashgym games war
  trashgym eval --game war --agents trained,expert`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("trashgym {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlag)
	addLogFlags(root)
	groupFlagsInHelp(root)
	for _, g := range []group{groupTrain, groupMeasure, groupPlay, groupAbout} {
		if len(commands[g]) > 0 {
			root.AddGroup(&cobra.Group{ID: string(g), Title: string(g)})
		}
		for _, command := range commands[g] {
			c := command()
			c.GroupID = string(g)
			root.AddCommand(c)
		}
	}
	root.SetHelpCommandGroupID(string(groupAbout))
	root.SetCompletionCommandGroupID(string(groupAbout))
	return root
}

// prepare comes between the parsing of a command line and the command's own code.
func prepare(c *cobra.Command, args []string) error {
	err := readVariables(c)
	if ownsProcess { // so the library's warnings obey the flags too
		slog.SetDefault(newLogger(c))
	}
	warnOfVariables(c)
	warnOfRepeats(c, args)
	return err
}

// addBuiltIns adds cobra's help and completion commands, which by themselves take an unknown name
// for a success. The root's streams must be set already.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, c := range root.Commands() {
		switch c.Name() {
		case "help":
			c.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			c.RunE = func(c *cobra.Command, _ []string) error { return c.Help() }
		}
	}
}

// watchStart returns a mark that is set once a command's own code runs. Any error before then is
// cobra's, and so a fault in the command line.
func watchStart(root *cobra.Command) *bool {
	started := new(bool)
	var watch func(c *cobra.Command)
	watch = func(c *cobra.Command) {
		if run := c.RunE; run != nil {
			c.RunE = func(c *cobra.Command, args []string) error {
				*started = true
				return run(c, args)
			}
		}
		for _, sub := range c.Commands() {
			watch(sub)
		}
	}
	watch(root)
	return started
}

// explainFlag rewords pflag's errors, and adds the nearest flag to an unknown one.
func explainFlag(c *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", bad.GetFlag().Name, bad.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		typed := unknown.GetSpecifiedShortnames()
		if typed == "" {
			typed = "-" + unknown.GetSpecifiedName()
		}
		hint := input.Suggest(typed, names)
		if key := training.SuggestKey(strings.TrimLeft(typed, "-")); hint == "" && key != "" && c.Flags().Lookup("set") != nil {
			hint = key + "; --set KEY=VALUE sets a config key"
		}
		return fmt.Errorf("flag %s is not known%s", input.Quote("-"+typed), hint)
	}
	return err
}
