package envpipe

import (
	"context"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// named is an opponent whose errors say who it is, since a table knows it only by its seat.
type named struct {
	agent   env.Agent
	entrant arena.Entrant
}

func withName(agent env.Agent, e arena.Entrant) env.Agent {
	if listener, ok := agent.(env.Listener); ok {
		return namedListener{named{agent, e}, listener}
	}
	return named{agent, e}
}

func (n named) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	action, err := n.agent.Act(ctx, v, rng)
	return action, n.entrant.Blame(err)
}

type namedListener struct {
	named
	listener env.Listener
}

func (n namedListener) Hear(table string, events []env.Event) { n.listener.Hear(table, events) }
