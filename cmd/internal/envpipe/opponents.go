package envpipe

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// named is an opponent whose errors say who it is, since a table knows it only by its seat.
type named struct {
	agent env.Agent
	name  string
}

func withName(agent env.Agent, name string) env.Agent {
	if listener, ok := agent.(env.Listener); ok {
		return namedListener{named{agent, name}, listener}
	}
	return named{agent, name}
}

func (n named) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	action, err := n.agent.Act(ctx, v, rng)
	return action, blame(n.name, err)
}

type namedListener struct {
	named
	listener env.Listener
}

func (n namedListener) Hear(table string, events []env.Event) { n.listener.Hear(table, events) }

func blame(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("agent %s: %w", input.Quote(name), err)
}
