package cmd_test

import (
	"context"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/cmd"
	"github.com/trashgym/trashgym/env"
)

// hasty takes the first legal action.
type hasty struct{}

func (hasty) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	return v.Legal().Nth(0), nil
}

// A program with this as its main function can run "eval --agents hasty,expert".
// A game is added in the same way, with env.Register.
func ExampleMain() {
	agents.Register(agents.Definition{Name: "hasty", New: func(agents.Setup) (env.Agent, error) { return hasty{}, nil }})
	cmd.Main()
}
