package env_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/trash"
)

// The caller decides for every seat in turn.
func Example() {
	game, err := env.New("trash", env.Rules{"players": "3", "preset": "locked"})
	if err != nil {
		log.Fatal(err)
	}
	e := env.NewEnv(game)
	step, err := e.Reset(1)
	for err == nil && !step.Terminated && !step.Truncated {
		step, err = e.Step(step.Mask.Nth(0)) // a learner would look at step.Observation
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(step.Rewards)
	// Output: [-0.5 -0.5 1]
}

// The caller has seat 1, and a bot plays the other.
func ExampleNewSeatEnv() {
	game, err := env.New("trash", nil)
	if err != nil {
		log.Fatal(err)
	}
	opponent, err := bots.New("trash", "expert")
	if err != nil {
		log.Fatal(err)
	}
	e, err := env.NewSeatEnv(game, 1, opponent)
	if err != nil {
		log.Fatal(err)
	}
	step, err := e.Reset(1)
	if err != nil {
		log.Fatal(err)
	}
	for a := range step.Mask.All() {
		fmt.Println(env.Describe(e.Spec(), e.View(), a))
	}
	// Output:
	// Draw from the stock
	// Take a 10 from the discards
}

func ExampleVector() {
	game, err := env.New("trash", nil)
	if err != nil {
		log.Fatal(err)
	}
	v, err := env.NewVector(env.NewEnv(game), env.NewEnv(game))
	if err != nil {
		log.Fatal(err)
	}
	b, actions, games := v.NewBuffers(), make([]env.Action, 2), 0
	if err := v.Reset(b, 1); err != nil {
		log.Fatal(err)
	}
	for range 100 {
		for table := range actions {
			mask := b.Masks[table*len(game.Spec().Actions):]
			actions[table] = env.Action(slices.Index(mask, true))
		}
		if err := v.Step(b, actions); err != nil {
			log.Fatal(err)
		}
		for _, ended := range b.Terminated {
			if ended {
				games++
			}
		}
	}
	fmt.Println(games, "games ended")
	// Output: 21 games ended
}
