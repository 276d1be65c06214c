package trash_test

import (
	"fmt"
	"log"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/trash"
)

func Example() {
	game, err := env.New("trash", env.Rules{"preset": "locked", "slots": "5"})
	if err != nil {
		log.Fatal(err)
	}
	table, view := game.NewState(), game.NewView().(*trash.View)
	table.Reset(3)
	table.Look(view, table.Seat())
	fmt.Print(view)
	for a := range view.Legal().All() {
		fmt.Println(a, view.Describe(a))
	}
	// Output:
	// Trash, round 1, turn 7. Wild: J
	// Slot          1  2  3  4  5
	// Seat 0 (you)  .  .  .  4  5
	// Seat 1        .  .  .  4  .
	// Stock: 34. Discards: 7, with a 10 on top.
	// You hold a Jack: choose its slot.
	// 2 Put a Jack in slot 1
	// 3 Put a Jack in slot 2
	// 4 Put a Jack in slot 3
}
