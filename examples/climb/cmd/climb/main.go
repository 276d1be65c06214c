// Climb is every command of trashgym, with this game and its bot.
package main

import (
	"example.com/climb"
	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/cmd"
	"github.com/trashgym/trashgym/env"
)

func main() {
	agents.Register(agents.Definition{
		Name:     "simple",
		Baseline: true,
		Plays:    func(game string) bool { return game == climb.ID },
		New:      func(agents.Setup) (env.Agent, error) { return climb.Simple{}, nil },
	})
	cmd.Main()
}
