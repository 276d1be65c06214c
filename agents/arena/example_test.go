package arena_test

import (
	"context"
	"fmt"
	"log"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/trash"
)

func ExamplePlay() {
	game, err := env.New("trash", nil)
	if err != nil {
		log.Fatal(err)
	}
	bot := func(name string) arena.Entrant {
		return arena.Entrant{Name: name, New: func() (env.Agent, error) { return bots.New("trash", name) }}
	}
	match := arena.Match{Game: game, Entrants: []arena.Entrant{bot("simple"), bot("random")}, Games: 2000, Seed: 1}
	result, err := arena.Play(context.Background(), match)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Games, "games; simple is clearly better:", result.Agents[0].WinRate.Low > 0.5)
	// Output: 2000 games; simple is clearly better: true
}
