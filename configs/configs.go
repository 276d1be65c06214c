// Package configs holds the tuned training config of each built-in game, and lays config
// files, TRASHGYM_* variables and flags over it.
// A game's package must have been imported before its config is asked for.
package configs

import (
	"cmp"
	"embed"
	"io/fs"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/training"
)

//go:embed *.yaml
var files embed.FS

// For returns the tuned config of a game, or else [training.DefaultConfig], suited to the kind of game.
func For(game string) (training.Config, error) {
	d, err := env.Lookup(game)
	if err != nil {
		return training.Config{}, err
	}
	defaults, name := training.DefaultConfig(d.ID), d.ID+".yaml"
	if !hasConfig(d.ID) {
		if g, err := env.New(d.ID, nil); err == nil {
			suit(&defaults, g)
		}
		return defaults, nil
	}
	text, err := files.ReadFile(name)
	if err != nil {
		return training.Config{}, err
	}
	return Parse("configs/"+name, text, func(string) (training.Config, error) { return defaults, nil })
}

func hasConfig(id string) bool {
	_, err := fs.Stat(files, id+".yaml")
	return err == nil
}

// Parse lays the text of a config file over the config that base gives for its game.
// The name's extension gives the format.
func Parse(name string, text []byte, base func(game string) (training.Config, error)) (training.Config, error) {
	root, err := datafile.Parse(name, text)
	if err != nil {
		return training.Config{}, err
	}
	file, err := FromNode(root)
	if err != nil {
		return training.Config{}, err
	}
	return Stack{Files: []Layer{file}}.Config(base)
}

// Load reads and validates a YAML, JSON or TOML config file. What the file leaves out comes from
// the policy file that its init names, which gives a game and rules, and then from [For], for that
// game or else for Trash. Environment variables play no part. It never starts a game that is
// another program: unless that is running, the config has its command as the game, and is not validated.
func Load(path string) (training.Config, error) {
	file, err := ReadFile(path)
	if err != nil {
		return training.Config{}, err
	}
	stack := Stack{Files: []Layer{file}}
	if _, err := env.Lookup(stack.Game()); err != nil && agents.IsCommand(stack.Game()) {
		return stack.layOver(training.DefaultConfig(""), stack.Game())
	}
	if _, err := stack.FollowInit(agents.Open); err != nil {
		return training.Config{}, err
	}
	c, err := stack.Config(For)
	if err != nil {
		return training.Config{}, err
	}
	stack.Fit(&c)
	return c, cmp.Or(stack.CheckTyped(c), c.Validate())
}
