package envpipe

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"slices"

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

// abreast runs n tasks on one thread, each until it ends or has a question. It asks all of those
// together, and lets the tasks go on.
func (l *line) abreast(ctx context.Context, n int, task func(i int) error) (err error) {
	var running []func() (*question, bool)
	for i := range n {
		resume, stop := iter.Pull(func(yield func(*question) bool) {
			var wait func(context.Context, *question) error
			wait = func(_ context.Context, q *question) error {
				if !yield(q) {
					return context.Canceled
				}
				l.wait = wait
				return nil
			}
			l.wait = wait
			failure := task(i)
			err = cmp.Or(err, failure)
		})
		defer stop()
		running = append(running, resume)
	}
	var questions []*question
	for {
		questions = questions[:0]
		running = slices.DeleteFunc(running, func(resume func() (*question, bool)) bool {
			q, asks := resume()
			if asks {
				questions = append(questions, q)
			}
			return !asks
		})
		if err != nil || len(questions) == 0 {
			return err
		}
		ask := func() error {
			if err := l.put(questions); err != nil {
				return err
			}
			return l.hear(questions)
		}
		if err := interruptibly(ctx, ask); err != nil {
			return err
		}
	}
}
