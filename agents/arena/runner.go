package arena

import (
	"context"
	"errors"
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

// batchTables is how many games run side by side, if the agents or the game make a table wait.
const batchTables = 128

// runner plays jobs on one goroutine, as an [env.Script]. Only its buffers carry over from job to job.
type runner struct {
	match   Match
	layout  layout
	cast    []Entrant
	driver  *env.Driver
	agents  []env.Agent   // by member of the cast
	players []*env.Player // likewise

	games    []game       // of the job in hand
	playing  []*game      // by table
	first    int          // the index in the match of games[0]
	dealt    int          // how many of games have begun
	seating  *env.Seating // of the game dealt last
	shuffler env.Rand
}

// open makes the agents and tables.
func (r *runner) open() error {
	r.layout, r.cast = r.match.layout(), r.match.cast()
	r.seating = env.NewSeating(r.layout.spec)
	for _, e := range r.cast {
		agent, err := e.New()
		if err != nil {
			return e.Blame(err)
		}
		r.agents = append(r.agents, agent)
	}
	tables := min(batchTables, r.match.jobSize()*r.layout.games())
	r.driver, r.playing = env.NewDriver(r.match.Game, tables), make([]*game, tables)
	for i, e := range r.cast {
		r.players = append(r.players, r.driver.Player("agent "+input.Quote(e.Name), r.agents[i]))
	}
	return nil
}

func (r *runner) close() error {
	var errs []error
	for i, agent := range r.agents {
		errs = append(errs, r.cast[i].Close(agent))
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
	if r.driver == nil {
		if err := r.open(); err != nil {
			return sums{}, err
		}
	}
	first, blocks := r.match.span(job)
	size := r.layout.games()
	games := blocks * size
	r.games, r.first, r.dealt = slices.Grow(r.games[:0], games)[:games], first*size, 0
	if err := r.driver.Run(ctx, r); err != nil {
		return sums{}, err
	}

	tally := newSums(&r.layout)
	for block := range slices.Chunk(r.games, size) {
		tally.addBlock(&r.layout, block)
	}
	if r.match.Record != nil {
		for i := range r.games {
			tally.Transcripts = append(tally.Transcripts, r.games[i].Transcript)
			r.games[i] = game{} // its slices now belong to the tally
		}
	}
	return tally, nil
}

// Deal begins the job's next game.
func (r *runner) Deal(t *env.Table) error {
	if r.dealt == len(r.games) {
		return nil
	}
	l, seed, index := &r.layout, r.match.Seed, r.first+r.dealt
	block, place := index/l.games(), index%l.games()
	g := &r.games[r.dealt]
	g.Game, g.Seed = index+1, env.Derive(seed, dealStream, uint64(block))
	g.Seating = r.seat(g.Seating[:0], block, place)
	r.dealt++

	r.playing[t.Place], t.Number = g, g.Game
	// Agents that play a deal one after another draw alike, so that none's result depends on who else is compared.
	t.Chance.Seed(env.Derive(seed, agentStream, uint64(block*l.rotations+place%l.rotations)))
	t.Reset(g.Seed)
	return nil
}

// seat appends who has each seat in the game at a place of a block.
func (r *runner) seat(dst []int, block, place int) []int {
	switch {
	case r.layout.oneSide:
		return r.layout.seatTogether(dst, place)
	case place == 0:
		r.shuffler.Seed(env.Derive(r.match.Seed, seatingStream, uint64(block)))
		r.seating.Place(0)
		r.seating.Shuffle(&r.shuffler)
	default:
		r.seating.Rotate()
	}
	for seat := range r.layout.spec.Players {
		dst = append(dst, r.seating.Agent(seat))
	}
	return dst
}

// Decide asks the agent in the seat.
func (r *runner) Decide(ctx context.Context, t *env.Table) error {
	agent := r.playing[t.Place].Seating[t.Seat]
	return t.Ask(ctx, r.players[min(agent, len(r.players)-1)])
}

// End notes how a game went.
func (r *runner) End(t *env.Table) error {
	g := r.playing[t.Place]
	rewards, shares := g.Rewards[:0], g.Shares[:0]
	g.Result = t.Result
	g.Rewards, g.Shares = rewards, shares // its own, since the table uses its slices again
	g.Rewards = append(g.Rewards, t.Result.Rewards...)
	g.Shares = append(g.Shares, t.Result.Shares...)
	g.Truncated = t.State.Status() == env.Truncated
	g.decisions = len(t.Moves)
	if r.match.Record != nil {
		g.Actions = append(g.Actions, t.Moves...)
	}
	return nil
}
