package record_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// This records a match in a folder, and reads back where the expert sat.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "records"))
	defer os.RemoveAll(dir) //nolint:errcheck // It is a temporary folder.

	game := must(env.New("kuhn", nil))
	match := arena.Match{Game: game, Games: 2, Seed: 1}
	for _, name := range []string{"expert", "random"} {
		agent := must(agents.Open(name))
		match.Entrants = append(match.Entrants, must(agent.Entrant(game)))
	}
	file := must(os.Create(filepath.Join(dir, "match.jsonl")))
	must(record.Play(ctx, file, match))
	must(0, file.Close())

	summary := must(record.Read(ctx, []string{dir}, record.Selection{Agent: "expert"}, func(g record.Game) error {
		fmt.Println("game", g.Number, g.Agents, g.Selected)
		return nil
	}))
	fmt.Println(summary.Games, "games of", summary.Game)
	// Output:
	// game 1 [random expert] [false true]
	// game 2 [expert random] [true false]
	// 2 games of kuhn
}
