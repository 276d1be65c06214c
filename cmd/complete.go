package cmd

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
)

// completeFlag gives shell completion to a flag of c.
func completeFlag(c *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := c.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // there is no such flag, or it has a completion already
	}
}

var completeConfigs = cobra.FixedCompletions([]string{"yaml", "yml", "json", "toml"}, cobra.ShellCompDirectiveFilterFileExt)

// completePolicies offers the one policy that is not a file.
var completePolicies = cobra.FixedCompletions([]string{"trained"}, cobra.ShellCompDirectiveDefault)

func completeGames(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var games []cobra.Completion
	for _, d := range env.Definitions() {
		games = append(games, cobra.CompletionWithDesc(d.ID, d.Summary))
	}
	return games, cobra.ShellCompDirectiveNoFileComp
}

// definition returns the game on a command line that is still being typed: that of the flags, or
// else of an argument or an agent.
func (f *gameFlags) definition(c *cobra.Command, args []string) (env.Definition, error) {
	game, _, _ := f.typed()
	if list := c.Flag("agents"); list != nil {
		args = append(agents.Split(list.Value.String()), args...)
	}
	for _, word := range args {
		if game == "" {
			game = gameOf(word)
		}
	}
	return env.Lookup(cmp.Or(game, defaultGame))
}

// gameOf returns the game that a word names, or that of the config or policy that it names, or "".
func gameOf(word string) (game string) {
	if d, err := env.Lookup(word); err == nil {
		return d.ID
	}
	if ref, err := agents.Open(word); err == nil {
		game, _ = agents.InferGame("", nil, ref)
	} else if file, err := configs.ReadFile(word); err == nil {
		game, _, _ = configs.Stack{Files: []configs.Layer{file}}.Table()
	}
	return game
}

// completeRules offers the game's options, and after the equals sign an option's values.
func (f *gameFlags) completeRules(c *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	d, err := f.definition(c, args)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var offers []cobra.Completion
	for _, o := range d.Options() {
		if strings.HasPrefix(typed, o.Name+"=") {
			values := make([]cobra.Completion, len(o.Choices))
			for i, choice := range o.Choices {
				values[i] = o.Name + "=" + choice
			}
			return values, cobra.ShellCompDirectiveNoFileComp
		}
		offers = append(offers, cobra.CompletionWithDesc(o.Name+"=", o.Help))
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeAgents offers the agents' names for the last item of a list like "expert,si".
// When no name fits, the shell offers files.
func (f *gameFlags) completeAgents(c *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	d, _ := f.definition(c, args)
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var offers []cobra.Completion
	for _, name := range agents.Names(d.ID) {
		if strings.HasPrefix(earlier+name, typed) {
			offers = append(offers, earlier+name)
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}
