package traders_test

import (
	"fmt"
	"log"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/traders"
)

// The first player skips the action step and is offered the trades that $8 allow.
func Example() {
	game, err := env.New("traders", env.Rules{"players": "3", "preset": "classic"})
	if err != nil {
		log.Fatal(err)
	}
	table, view := game.NewState(), game.NewView().(*traders.View)
	table.Reset(1)
	if err := table.Step(traders.Done); err != nil {
		log.Fatal(err)
	}
	table.Look(view, table.Seat())
	for a := range view.Legal().All() {
		fmt.Println(view.Describe(a))
	}
	// Output:
	// Buy 1 coin for $2
	// Buy 2 coins for $4
	// Buy 3 coins for $6
	// Buy 4 coins for $8
}
