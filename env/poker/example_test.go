package poker_test

import (
	"fmt"
	"log"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/poker"
)

func Example() {
	game, err := env.New("kuhn", nil)
	if err != nil {
		log.Fatal(err)
	}
	table := game.NewState()
	table.Reset(1)
	for _, move := range []poker.Move{poker.Raise, poker.Fold} {
		if err := table.Step(move.Action()); err != nil {
			log.Fatal(err)
		}
	}
	var result env.Result
	table.Result(&result)
	fmt.Println(result.Rewards)
	// Output: [1 -1]
}
