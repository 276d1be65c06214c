package arena

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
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

// room is one goroutine's agents and tables. Only its buffers carry over from job to job.
type room struct {
	match    Match
	spec     env.Spec
	members  []*member // by entrant
	tables   []*table
	games    []game // of the job in hand
	first    int    // the index in the match of games[0]
	dealt    int    // how many of games have begun
	shuffler env.Rand
	listens  bool // whether any agent does
}

// member is an entrant's instance, and the decisions that wait for it.
type member struct {
	name     string
	agent    env.Agent
	batcher  env.BatchAgent // nil unless it takes batches
	waiting  []*table
	deciding []*table
	views    []env.View
	rngs     []*rand.Rand
	actions  []env.Action
}

type table struct {
	state  env.State
	view   env.View
	chance env.Rand // behind rng
	rng    *rand.Rand
	feed   env.Feed
	game   *game // nil between games
}

// game is a Transcript whose actions are kept only for a record.
type game struct {
	Transcript
	decisions int
}

// open makes the agents and tables.
func (r *room) open() error {
	r.spec = r.match.Game.Spec()
	tables := 1
	for _, e := range r.match.Entrants {
		agent, err := e.New()
		if err != nil {
			return fmt.Errorf("agent %s: %w", input.Quote(e.Name), err)
		}
		m := &member{name: e.Name, agent: agent}
		switch agent := agent.(type) {
		case env.Listener: // hears just before each Act, so it gets no batches
			r.listens = true
		case env.BatchAgent:
			m.batcher, tables = agent, min(batchTables, r.match.jobSize()*r.spec.Players)
		}
		r.members = append(r.members, m)
	}
	for range tables {
		t := &table{state: r.match.Game.NewState(), view: r.match.Game.NewView()}
		t.rng = rand.New(&t.chance)
		r.tables = append(r.tables, t)
	}
	return nil
}

func (r *room) close() error {
	var errs []error
	for _, m := range r.members {
		if closer, ok := m.agent.(io.Closer); ok {
			if err := closer.Close(); err != nil {
				errs = append(errs, fmt.Errorf("agent %s: %w", input.Quote(m.name), err))
			}
		}
	}
	return errors.Join(errs...)
}

// play plays one job. After an error the room can only be closed.
func (r *room) play(ctx context.Context, job int) (sums, error) {
	if r.tables == nil {
		if err := r.open(); err != nil {
			return sums{}, err
		}
	}
	first, blocks := r.match.span(job)
	games := blocks * r.spec.Players
	r.games, r.first, r.dealt = slices.Grow(r.games[:0], games)[:games], first*r.spec.Players, 0
	for _, t := range r.tables {
		if err := r.advance(ctx, t); err != nil {
			return sums{}, err
		}
	}
	for m := r.busiest(); len(m.waiting) > 0; m = r.busiest() {
		if err := r.decideBatch(ctx, m); err != nil {
			return sums{}, err
		}
	}

	tally := newSums(r.spec.Players)
	for block := range slices.Chunk(r.games, r.spec.Players) {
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

func (r *room) busiest() *member {
	return slices.MaxFunc(r.members, func(a, b *member) int { return len(a.waiting) - len(b.waiting) })
}

// advance plays game after game at t, until it has to wait for a batch or the job has none left.
func (r *room) advance(ctx context.Context, t *table) error {
	for ctx.Err() == nil {
		if t.game == nil {
			if r.dealt == len(r.games) {
				return nil
			}
			r.deal(t)
		}
		seat := t.state.Seat()
		if seat == env.NoSeat {
			t.state.Result(&t.game.Result)
			if err := t.game.Check(r.spec.Players); err != nil {
				return err
			}
			t.game.Truncated = t.state.Status() == env.Truncated
			t.game = nil
			continue
		}
		m := r.members[min(t.game.Seating[seat], len(r.members)-1)]
		t.state.Look(t.view, seat)
		if m.batcher != nil {
			m.waiting = append(m.waiting, t)
			return nil
		}
		action, err := t.feed.Act(ctx, m.agent, seat, t.view, t.rng)
		if err != nil {
			return m.blame(t, err)
		}
		if err := r.step(t, m, action); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// deal begins the job's next game at t.
func (r *room) deal(t *table) {
	players, seed, index := r.spec.Players, r.match.Seed, r.first+r.dealt
	block, rotation := uint64(index/players), index%players
	g := &r.games[r.dealt]
	g.Game, g.Seed, g.decisions = index+1, env.Derive(seed, dealStream, block), 0
	g.Seating = slices.Grow(g.Seating[:0], players)[:players]
	if rotation == 0 {
		for seat := range g.Seating {
			g.Seating[seat] = seat
		}
		r.shuffler.Seed(env.Derive(seed, seatingStream, block))
		env.Shuffle(&r.shuffler, g.Seating)
	} else {
		before := r.games[r.dealt-1].Seating
		g.Seating[copy(g.Seating, before[1:])] = before[0]
	}
	r.dealt++

	t.game = g
	t.chance.Seed(env.Derive(seed, agentStream, uint64(index)))
	if r.listens {
		t.feed.Follow(t.state, players)
		t.feed.Game = int64(g.Game)
	}
	t.state.Reset(g.Seed)
}

// decideBatch has m decide at all the tables that wait for it, and plays on at each.
func (r *room) decideBatch(ctx context.Context, m *member) error {
	m.deciding, m.waiting = m.waiting, m.deciding[:0]
	m.views, m.rngs, m.actions = m.views[:0], m.rngs[:0], m.actions[:0]
	for _, t := range m.deciding {
		m.views, m.rngs, m.actions = append(m.views, t.view), append(m.rngs, t.rng), append(m.actions, 0)
	}
	if err := m.batcher.ActBatch(ctx, m.actions, m.views, m.rngs); err != nil {
		return fmt.Errorf("agent %s, in a batch of %d decisions: %w", input.Quote(m.name), len(m.views), err)
	}
	for i, t := range m.deciding {
		if err := r.step(t, m, m.actions[i]); err != nil {
			return err
		}
		if err := r.advance(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (r *room) step(t *table, m *member, a env.Action) error {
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
func (m *member) blame(t *table, err error) error {
	return fmt.Errorf("agent %s in seat %d, at decision %d of game %d: %w",
		input.Quote(m.name), t.state.Seat(), t.game.decisions+1, t.game.Game, err)
}
