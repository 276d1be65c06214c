package arena

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/input"
)

// The streams that a match's seed feeds.
const (
	dealStream = iota
	seatingStream
	agentStream
	pilotStream
	pairingStream
	bootstrapStream
)

// batchTables is how many games run side by side when an agent takes batches.
const batchTables = 128

// runner plays jobs on one goroutine. Only its buffers carry over from job to job.
type runner struct {
	match     Match
	spec      env.Spec
	instances []*instance // by entrant
	tables    []*table
	games     []game       // of the job in hand
	first     int          // the index in the match of games[0]
	dealt     int          // how many of games have begun
	seating   *env.Seating // of the game dealt last
	shuffler  env.Rand
	listens   bool // whether any agent does

	// The rest serves only a game that another program runs.
	batch *engine.Batch
	moved []*table // those that have an order
}

// instance is an entrant's agent, and the decisions that wait for it.
type instance struct {
	Entrant
	agent    env.Agent
	batcher  env.BatchAgent // nil unless it takes batches
	waiting  []*table
	deciding []*table
	views    []env.View
	rngs     []*rand.Rand
	actions  []env.Action
}

// table is where one game after another is played.
type table struct {
	state  env.State
	view   env.View
	chance env.Rand // behind rng
	rng    *rand.Rand
	feed   env.Feed
	game   *game // nil between games
}

// open makes the agents and tables.
func (r *runner) open(ctx context.Context) error {
	r.spec = r.match.Game.Spec()
	r.seating = env.NewSeating(r.spec)
	tables, many := 1, min(batchTables, r.match.jobSize()*r.spec.Sides())
	if e := engine.Of(r.match.Game); e != nil {
		r.batch, tables = e.NewBatch(ctx), many
	}
	for _, e := range r.match.Entrants {
		agent, err := e.New()
		if err != nil {
			return e.Blame(err)
		}
		m := &instance{Entrant: e, agent: agent}
		switch agent := agent.(type) {
		case env.Listener: // hears just before each Act, so it gets no batches
			r.listens = true
		case env.BatchAgent:
			m.batcher, tables = agent, many
		}
		r.instances = append(r.instances, m)
	}
	for place := range tables {
		t := &table{view: r.match.Game.NewView()}
		if r.batch != nil {
			t.state = r.batch.Table(place, r.match.Game)
		} else {
			t.state = r.match.Game.NewState()
		}
		t.rng = rand.New(&t.chance)
		r.tables = append(r.tables, t)
	}
	return nil
}

func (r *runner) close() error {
	if r.batch != nil {
		r.batch.Close()
	}
	var errs []error
	for _, m := range r.instances {
		errs = append(errs, m.Close(m.agent))
	}
	return errors.Join(errs...)
}

// fill plays the jobs of an order. After an error the runner can only be closed.
func (r *runner) fill(ctx context.Context, o order) error {
	for i, done := range o.done {
		tally, err := r.play(ctx, o.first+i)
		if err != nil {
			return err
		}
		done <- tally
	}
	return nil
}

func (r *runner) play(ctx context.Context, job int) (sums, error) {
	if r.tables == nil {
		if err := r.open(ctx); err != nil {
			return sums{}, err
		}
	}
	first, blocks := r.match.span(job)
	games := blocks * r.spec.Sides()
	r.games, r.first, r.dealt = slices.Grow(r.games[:0], games)[:games], first*r.spec.Sides(), 0
	for _, t := range r.tables {
		if err := r.advance(ctx, t); err != nil {
			return sums{}, err
		}
	}
	for len(r.moved) > 0 {
		if err := r.playRound(ctx); err != nil {
			return sums{}, err
		}
	}
	for m := r.busiest(); len(m.waiting) > 0; m = r.busiest() {
		if err := r.decideBatch(ctx, m); err != nil {
			return sums{}, err
		}
	}

	tally := newSums(r.spec)
	for block := range slices.Chunk(r.games, r.spec.Sides()) {
		tally.addBlock(block)
	}
	if r.match.Record != nil {
		for i := range r.games {
			tally.Transcripts = append(tally.Transcripts, r.games[i].Transcript)
			r.games[i] = game{} // its slices now belong to the tally
		}
	}
	return tally, nil
}

// playRound has the program carry out the orders, and then gives each table its next one.
func (r *runner) playRound(ctx context.Context) error {
	if err := r.batch.Sync(); err != nil {
		return err
	}
	moved := r.moved
	r.moved = r.moved[:0] // each adds only itself, so none is overwritten before its turn
	for _, t := range moved {
		if err := r.advance(ctx, t); err != nil {
			return err
		}
	}
	for _, m := range r.instances {
		if len(m.waiting) > 0 {
			if err := r.decideBatch(ctx, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// waits reports whether t, which has just been reset or stepped, has to wait for the next round.
func (r *runner) waits(t *table) bool {
	if r.batch != nil {
		r.moved = append(r.moved, t)
	}
	return r.batch != nil
}

func (r *runner) busiest() *instance {
	return slices.MaxFunc(r.instances, func(a, b *instance) int { return len(a.waiting) - len(b.waiting) })
}

// advance plays game after game at t, until it has to wait for a batch or the job has none left.
func (r *runner) advance(ctx context.Context, t *table) error {
	for ctx.Err() == nil {
		if t.game == nil {
			if r.dealt == len(r.games) {
				return nil
			}
			if r.deal(t); r.waits(t) {
				return nil
			}
		}
		seat := t.state.Seat()
		if seat == env.NoSeat {
			if err := r.spec.ReadResult(&t.game.Result, t.state); err != nil {
				return err
			}
			t.game.Truncated = t.state.Status() == env.Truncated
			t.game = nil
			continue
		}
		m := r.instances[min(t.game.Seating[seat], len(r.instances)-1)]
		t.state.Look(t.view, seat)
		if m.batcher != nil {
			m.waiting = append(m.waiting, t)
			return nil
		}
		var action env.Action
		var err error
		if r.listens {
			action, err = t.feed.Act(ctx, m.agent, seat, t.view, t.rng)
		} else { // the extra call would show in a match between quick bots
			action, err = m.agent.Act(ctx, t.view, t.rng)
		}
		if err != nil {
			return m.blame(t, err)
		}
		if err := r.step(t, m, action); err != nil || r.waits(t) {
			return err
		}
	}
	return context.Cause(ctx)
}

// deal begins the job's next game at t.
func (r *runner) deal(t *table) {
	sides, seed, index := r.spec.Sides(), r.match.Seed, r.first+r.dealt
	block, rotation := uint64(index/sides), index%sides
	g := &r.games[r.dealt]
	g.Game, g.Seed, g.decisions = index+1, env.Derive(seed, dealStream, block), 0
	if rotation == 0 {
		r.shuffler.Seed(env.Derive(seed, seatingStream, block))
		r.seating.Place(0)
		r.seating.Shuffle(&r.shuffler)
	} else {
		r.seating.Rotate()
	}
	g.Seating = g.Seating[:0]
	for seat := range r.spec.Players {
		g.Seating = append(g.Seating, r.seating.Agent(seat))
	}
	r.dealt++

	t.game = g
	t.chance.Seed(env.Derive(seed, agentStream, uint64(index)))
	if r.listens {
		t.feed.Follow(t.state, r.spec.Players)
		t.feed.Game = int64(g.Game)
	}
	t.state.Reset(g.Seed)
}

// decideBatch has m decide at all the tables that wait for it, and plays on at each.
func (r *runner) decideBatch(ctx context.Context, m *instance) error {
	m.deciding, m.waiting = m.waiting, m.deciding[:0]
	m.views, m.rngs, m.actions = m.views[:0], m.rngs[:0], m.actions[:0]
	for _, t := range m.deciding {
		m.views, m.rngs, m.actions = append(m.views, t.view), append(m.rngs, t.rng), append(m.actions, 0)
	}
	if err := m.batcher.ActBatch(ctx, m.actions, m.views, m.rngs); err != nil {
		return fmt.Errorf("agent %s, in a batch of %d decisions: %w", input.Quote(m.Name), len(m.views), err)
	}
	for i, t := range m.deciding {
		if err := r.step(t, m, m.actions[i]); err != nil {
			return err
		}
		if r.waits(t) {
			continue
		}
		if err := r.advance(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) step(t *table, m *instance, a env.Action) error {
	if err := t.state.Step(a); err != nil {
		return m.blame(t, fmt.Errorf("it chose %q: %w", r.spec.ActionName(a), err))
	}
	t.game.decisions++
	if r.match.Record != nil {
		t.game.Actions = append(t.game.Actions, a)
	}
	return nil
}

// blame names the agent and the decision at which it failed.
func (m *instance) blame(t *table, err error) error {
	return fmt.Errorf("agent %s in seat %d, at decision %d of game %d: %w",
		input.Quote(m.Name), t.state.Seat(), t.game.decisions+1, t.game.Game, err)
}
