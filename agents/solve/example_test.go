package solve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
)

func Example() {
	ctx := context.Background()
	game, err := env.New("kuhn", nil)
	if err != nil {
		log.Fatal(err)
	}
	uniform, err := bots.New("kuhn", "random")
	if err != nil {
		log.Fatal(err)
	}
	tree, err := solve.New(ctx, game)
	if err != nil {
		log.Fatal(err)
	}
	report, err := tree.Exploit(ctx, uniform)
	fmt.Printf("%.4f %v\n", report.Exploitability, err)
	// Output: 0.4583 <nil>
}
