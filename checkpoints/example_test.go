package checkpoints_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/war"
)

func ExamplePolicy() {
	opponent, err := checkpoints.Policy("war")
	if err != nil {
		log.Fatal(err)
	}
	game, err := env.New("war", nil)
	if err != nil {
		log.Fatal(err)
	}
	table := env.NewEnv(game)
	step, err := table.Reset(1)
	if err != nil {
		log.Fatal(err)
	}
	move, err := opponent.Act(context.Background(), table.View(), rand.New(rand.NewPCG(1, 2)))
	fmt.Println("legal:", step.Mask.Has(move), err)
	// Output: legal: true <nil>
}
