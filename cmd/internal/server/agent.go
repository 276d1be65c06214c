package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
	"github.com/trashgym/trashgym/internal/input"
)

// lock is a mutex whose wait ends with the request.
type lock chan struct{}

func newLock() lock { return make(lock, 1) }

func (l lock) acquire(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lock) release() { <-l }

// servedAgent lends instances of an agent to requests, for one game.
type servedAgent struct {
	*agents.Ref
	policy *policy.Policy // if the agent is just that; at full strength, all requests share it

	// A command is started once, and serves one request at a time.
	busy    lock
	program env.Agent
}

func newServedAgent(ref *agents.Ref, g env.Game) (*servedAgent, error) {
	a := &servedAgent{Ref: ref, busy: newLock()}
	if ref.RunsCommand() {
		return a, nil
	}
	trial, err := a.instance(g)
	a.policy, _ = trial.(*policy.Policy)
	dismiss(trial)
	return a, err
}

func (a *servedAgent) isFullPolicy() bool { return a.policy != nil && a.policy.Strength() == 1 }

func (a *servedAgent) instance(g env.Game) (env.Agent, error) {
	entrant, err := a.Entrant(g)
	if err != nil {
		return nil, err
	}
	return entrant.New()
}

func dismiss(agent env.Agent) {
	if closer, ok := agent.(io.Closer); ok {
		_ = closer.Close() // its answers have been checked and sent
	}
}

// lend calls use with an instance for g, which is use's alone until it returns.
func (a *servedAgent) lend(ctx context.Context, g env.Game, use func(env.Agent) error) (err error) {
	if a.isFullPolicy() {
		return use(a.policy)
	}
	if !a.RunsCommand() {
		agent, err := a.instance(g)
		if err != nil {
			return err
		}
		defer dismiss(agent)
		return use(agent)
	}
	if err := a.busy.acquire(ctx); err != nil {
		return err
	}
	defer a.busy.release()
	if a.program == nil {
		if a.program, err = a.instance(g); err != nil {
			return err
		}
	}
	if err = use(a.program); err != nil { // a late answer would go to the wrong request
		dismiss(a.program)
		a.program = nil
	}
	return err
}

func (a *servedAgent) close() {
	_ = a.busy.acquire(context.Background()) // it cannot fail
	defer a.busy.release()
	dismiss(a.program)
	a.program = nil
}

// question is a decision that is put to an agent.
type question struct {
	game    env.Game
	view    env.View
	seed    uint64
	explain bool // with probabilities and a value, if the agent has them

	feed *env.Feed // of the table; nil for a hint, or a view that belongs to no table
	seat int
}

// answer is an agent's move, and what it made of the others.
type answer struct {
	Agent string `json:"agent"`
	bridge.Move
	Probabilities []float64 `json:"probabilities,omitempty"`
	Value         *float64  `json:"value,omitempty"`
}

// ask returns a legal move, or an error that names the agent.
func (a *servedAgent) ask(ctx context.Context, q question) (answer, error) {
	spec, out := q.game.Spec(), answer{Agent: a.Name()}
	err := a.lend(ctx, q.game, func(agent env.Agent) error {
		var chance env.Rand
		chance.Seed(q.seed)
		action, err := cmp.Or(q.feed, new(env.Feed)).Act(ctx, agent, q.seat, q.view, rand.New(&chance))
		if err != nil {
			return err
		}
		if !env.IsLegal(q.view, action) {
			return fmt.Errorf("it chose %q: %w", spec.ActionName(action), env.ErrIllegal)
		}
		out.Move = bridge.MoveOf(spec, q.view, action)
		// A program may roll its own dice, and then has no probabilities to give.
		if strategy, ok := agent.(env.Strategy); ok && q.explain && !a.RunsCommand() {
			return out.explain(ctx, strategy, q)
		}
		return nil
	})
	if err != nil { // the question was sound, so this is no fault of the client's
		return answer{}, refuse(failureStatus(ctx.Err()), "agent %s: %w", input.Quote(a.Name()), err)
	}
	return out, nil
}

func (out *answer) explain(ctx context.Context, s env.Strategy, q question) error {
	out.Probabilities = make([]float64, q.game.Spec().ActionsAt(q.view))
	p, ok := s.(*policy.Policy)
	if !ok {
		return s.Probabilities(ctx, [][]float64{out.Probabilities}, []env.View{q.view})
	}
	value, err := p.Evaluate(out.Probabilities, q.view)
	out.Value = &value
	return err
}
