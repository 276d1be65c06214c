package policy_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
)

func Example() {
	p, err := policy.Load("testdata/kuhn.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	game, err := env.New(p.Info().Game, nil)
	if err != nil {
		log.Fatal(err)
	}
	table, view := game.NewState(), game.NewView()
	table.Reset(1)
	table.Look(view, table.Seat())

	move, err := p.Act(context.Background(), view, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(env.Describe(game.Spec(), view, move))
	// Output: Bet 1
}
