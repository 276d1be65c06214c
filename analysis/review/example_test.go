package review_test

import (
	"context"
	"fmt"
	"log"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/poker"
)

// A player checks a king in Kuhn poker, and then folds it. [record.Read] gives such games from files.
func ExampleGames() {
	kuhn, err := env.New("kuhn", nil)
	if err != nil {
		log.Fatal(err)
	}
	expert, err := agents.Open("expert")
	if err != nil {
		log.Fatal(err)
	}
	game := record.Game{
		Number: 1, Table: kuhn, Deal: 0,
		Actions: []env.Action{poker.Call.Action(), poker.Raise.Action(), poker.Fold.Action()},
		Agents:  []string{"person", "expert"}, Selected: []bool{true, false},
	}
	report, err := review.Games(context.Background(), []record.Game{game}, expert, review.Options{})
	if err != nil {
		log.Fatal(err)
	}
	worst := report.Moves[0]
	fmt.Printf("At decision %d, %s cost %.0f points beside %s.\n", worst.Decision, worst.Played, worst.Cost, worst.Best)
	// Output: At decision 3, fold cost 3 points beside call.
}
