package toss_test

import (
	"fmt"
	"log"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/toss"
)

func Example() {
	game, err := env.New("toss", env.Rules{"can.count": "3"})
	if err != nil {
		log.Fatal(err)
	}
	table, view := game.NewState(), game.NewView()
	table.Reset(1)
	for _, a := range []env.Action{toss.Pick(toss.Can), toss.Aim(toss.Left)} {
		if err := table.Step(a); err != nil {
			log.Fatal(err)
		}
	}
	table.Look(view, table.Seat()) // the defender, who does not see the aim
	fmt.Print(view)
	// Output:
	// Seat 0        score 0  paper 2  bottle 2  can 2
	// Seat 1 (you)  score 0  paper 2  bottle 2  can 3
	// Seat 0 is throwing the can.
	// On target: left 60%, centre 85%, right 60%. Batted away if guarded: 60%.
}
