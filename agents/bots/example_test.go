package bots_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
)

func Example() {
	game, err := env.New("trash", nil)
	if err != nil {
		log.Fatal(err)
	}
	bot, err := bots.New("trash", "simple")
	if err != nil {
		log.Fatal(err)
	}
	e := env.NewEnv(game)
	if _, err := e.Reset(1); err != nil {
		log.Fatal(err)
	}
	a, err := bot.Act(context.Background(), e.View(), rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(env.Describe(e.Spec(), e.View(), a))
	// Output: Put a Jack in slot 1
}
