package agents_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// first always takes the first legal action.
type first struct{}

func (first) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	return v.Legal().Nth(0), nil
}

func init() {
	agents.Register(agents.Definition{Name: "first", New: func(agents.Setup) (env.Agent, error) { return first{}, nil }})
}

// A registered agent goes by its name, like a built-in one.
func Example() {
	game, err := env.New("war", nil)
	if err != nil {
		log.Fatal(err)
	}
	match := arena.Match{Game: game, Games: 1000, Seed: 1}
	for _, name := range []string{"expert", "first"} {
		ref, err := agents.Open(name)
		if err != nil {
			log.Fatal(err)
		}
		entrant, err := ref.Entrant(game)
		if err != nil {
			log.Fatal(err)
		}
		match.Entrants = append(match.Entrants, entrant)
	}
	result, err := arena.Play(context.Background(), match)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("expert is clearly better:", result.Agents[0].WinRate.Low > 0.5)
	// Output: expert is clearly better: true
}
