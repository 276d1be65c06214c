package balance_test

import (
	"context"
	"fmt"
	"log"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/balance"
	"github.com/trashgym/trashgym/env"
)

// Without wild cards a game of Trash takes longer.
func ExampleMeasure() {
	game, err := env.New("trash", nil)
	if err != nil {
		log.Fatal(err)
	}
	noWilds, err := balance.ParseVariant("wilds=none", "trash", nil)
	if err != nil {
		log.Fatal(err)
	}
	reference, err := agents.Open("expert")
	if err != nil {
		log.Fatal(err)
	}
	options := balance.Options{Variants: []balance.Variant{noWilds}, Games: 400, Sample: 10, Seed: 1}
	report, err := balance.Measure(context.Background(), game, reference, options)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range report.Variants[0].Changes {
		if change.Clear && change.Figure == "turns a game" {
			fmt.Printf("%s: from %.0f to %.0f\n", change.Figure, change.From, change.To)
		}
	}
	// Output: turns a game: from 11 to 18
}
