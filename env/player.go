package env

import (
	"context"
	"fmt"
	"math/rand/v2"
)

// Player is an agent at the tables of a [Driver]. It hears the events if it is a [Listener], and
// takes the decisions of a round together if it is a [BatchAgent].
type Player struct {
	// Waits is whether tables wait for the end of the round, so that the agent gets them together.
	// It is set for an agent that takes batches.
	Waits bool

	name    string
	agent   Agent
	batcher BatchAgent // nil unless it takes batches
	listens bool
	queue   Queue

	views   []View
	rngs    []*rand.Rand
	actions []Action
}

// Player seats an agent. Errors call it by the name, like `agent "expert"`. It hears the events of
// the games that begin after this call.
func (d *Driver) Player(name string, agent Agent) *Player {
	p := &Player{name: name, agent: agent, listens: Listens(agent), Waits: TakesBatches(agent)}
	if p.Waits {
		p.batcher = agent.(BatchAgent)
	}
	p.queue.Move = p.move
	d.narrates = d.narrates || p.listens
	return p
}

// TakesBatches reports whether a [Driver] gives the agent many decisions at once. An ordinary [Listener]
// gets none, since it hears of a table just before it acts there.
func TakesBatches(agent Agent) bool {
	switch agent.(type) {
	case BatchListener:
		return true
	case Listener:
		return false
	case BatchAgent:
		return true
	}
	return false
}

// Ask has a player take the decision.
func (t *Table) Ask(ctx context.Context, p *Player) error {
	if p.Waits {
		t.Wait(&p.queue)
		return nil
	}
	if p.listens {
		return p.move(ctx, []*Table{t})
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a, err := p.agent.Act(ctx, t.View, t.Rng) // the calls that move makes would show in a match between quick bots
	if err != nil {
		return p.blame(t, err)
	}
	if err := t.State.Step(a); err != nil {
		return p.refused(t, a, err)
	}
	t.note(a)
	return nil
}

// Choose returns the player's move at each of the tables, and makes none. The next call overwrites them.
func (p *Player) Choose(ctx context.Context, tables []*Table) (_ []Action, err error) {
	p.actions = resized(p.actions, len(tables))
	if p.batcher != nil {
		return p.actions, p.actBatch(ctx, tables)
	}
	for i := 0; i < len(tables) && err == nil; i++ {
		p.actions[i], err = p.act(ctx, tables[i])
	}
	return p.actions, err
}

func (p *Player) act(ctx context.Context, t *Table) (Action, error) {
	if err := stopped(ctx); err != nil {
		return 0, err
	}
	a, err := t.feed.Act(ctx, p.agent, t.Seat, t.View, t.Rng)
	if err != nil {
		return 0, p.blame(t, err)
	}
	return a, nil
}

func (p *Player) actBatch(ctx context.Context, tables []*Table) error {
	p.views, p.rngs = p.views[:0], p.rngs[:0]
	for _, t := range tables {
		p.views = append(p.views, t.View)
		p.rngs = append(p.rngs, t.Rng)
		if p.listens {
			p.agent.(BatchListener).HearNext(t.feed.name(t.Seat), t.feed.Read(t.Seat))
		}
	}
	err := p.batcher.ActBatch(ctx, p.actions, p.views, p.rngs)
	switch {
	case err == nil:
		return nil
	case len(tables) == 1:
		return p.blame(tables[0], err)
	}
	return fmt.Errorf("%s, in a batch of %d decisions: %w", p.name, len(tables), err)
}

func (p *Player) move(ctx context.Context, tables []*Table) error {
	actions, err := p.Choose(ctx, tables)
	if err != nil {
		return err
	}
	for i, t := range tables {
		if err := t.Step(actions[i]); err != nil {
			return p.refused(t, actions[i], err)
		}
	}
	return nil
}

func (p *Player) refused(t *Table, a Action, err error) error {
	return p.blame(t, fmt.Errorf("it chose %q: %w", t.Spec.MoveName(t.View, a), err))
}

// blame names the agent and the decision at which it failed.
func (p *Player) blame(t *Table, err error) error {
	if t.Number == 0 {
		return fmt.Errorf("%s in seat %d: %w", p.name, t.Seat, err)
	}
	return fmt.Errorf("%s in seat %d, at decision %d of game %d: %w", p.name, t.Seat, len(t.Moves)+1, t.Number, err)
}
