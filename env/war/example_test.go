package war_test

import (
	"fmt"
	"log"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/war"
)

func Example() {
	game, err := env.New("war", env.Rules{"deck": "trash_3, 20, 0"})
	if err != nil {
		log.Fatal(err)
	}
	table, view := game.NewState(), new(war.View)
	table.Reset(1)

	// With nothing but Trash 3, only the target is left to choose.
	if err := table.Step(war.Target(1, 2)); err != nil {
		log.Fatal(err)
	}
	table.Look(view, table.Seat())
	fmt.Print(view)
	// Output:
	// Turn 2, torch phase 1. Piles: 9 to draw, 0 to recycle, 0 torched.
	// Seat 0       wall 0: clean   wall 1: clean   wall 2: clean   5 cards
	// Seat 1 (you) wall 0: clean   wall 1: clean   wall 2: 3       4 cards
	// Loaded: Trash 3
	// Your hand: Trash 3, Trash 3, Trash 3, Trash 3
	// Choose a wall to aim at.
}
