// Package arena plays agents against each other and says how sure the outcome is.
//
// A match is made of blocks. A block shuffles the seating and plays one deal in every rotation of
// it, so neither the cards nor the seats favour anyone, and blocks are the independent samples
// behind every interval. In a game with one side, each agent plays the block's deal by itself.
// Runs of blocks make up jobs. A job is a pure function of the match and its
// index, so a result does not depend on how many threads or machines shared the work.
package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// MaxGames is the longest match.
const MaxGames = 2_000_000_000

// Entrant is an agent as a match needs it.
type Entrant struct {
	Name string
	// New makes an instance for one goroutine, and may be called from several at once.
	// The match closes each instance that is an io.Closer.
	New func() (env.Agent, error)
	// Pack takes the place of New in a match with a Remote. It is called for each job.
	Pack func() (Packed, error)
}

// Blame puts the entrant's name before an error of its agent. It returns nil for nil.
func (e Entrant) Blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("agent %s: %w", input.Quote(e.Name), err)
}

// Close closes an instance that New made, if it is an io.Closer. Its error names the entrant.
func (e Entrant) Close(instance env.Agent) error {
	if closer, ok := instance.(io.Closer); ok {
		return e.Blame(closer.Close())
	}
	return nil
}

// Match says who plays what. The game, entrants, length and seed fix the result.
type Match struct {
	Game env.Game
	// Entrants take a side each. The last one also takes any sides that are left.
	// In a game with one side each plays the same deals, in every seat.
	Entrants []Entrant
	// Partner, in a game with one side, leaves each entrant one seat at a time, and takes the others.
	Partner *Entrant
	Games   int // of each agent, rounded up to whole blocks
	Seed    uint64
	Threads int // how many jobs run at once; 0 is one for each core

	// Progress, if set, is told how many games have been played, and of how many.
	// Like Record, it runs on the goroutine that called Play.
	Progress func(done, total int)
	// Record, if set, is given every game in order. An error ends the match.
	Record func(Transcript) error
	// Remote, if set, has the jobs played by workers, which use [Handlers]. Threads does not count then.
	Remote remote.Runner
}

// Transcript is all that it takes to play a game again, and how it ended.
type Transcript struct {
	Game    int          `json:"game"`        // its number in the match, from 1
	Seed    uint64       `json:"seed,string"` // for State.Reset
	Seating []int        `json:"seating"`     // by seat, an index into Match.Names
	Actions []env.Action `json:"actions"`
	env.Result
	Truncated bool `json:"truncated"`
}

// Play plays the match. It stops at the first error, or with ctx, and leaves nothing running.
func Play(ctx context.Context, m Match) (Result, error) {
	total, err := m.play(ctx)
	if err != nil {
		return Result{}, err
	}
	return m.summarize(total), nil
}

func (m Match) check() error {
	if m.Game == nil {
		return errors.New("the match has no game")
	}
	if err := m.CheckSeats(); err != nil {
		return err
	}
	switch {
	case m.Games < 1 || m.Games > MaxGames:
		return input.Errorf("a match has 1 to %d games, not %d", MaxGames, m.Games)
	case m.Threads < 0:
		return input.Errorf("a match cannot run on %d threads", m.Threads)
	}
	for _, e := range m.cast() {
		if m.Remote == nil && e.New == nil || m.Remote != nil && e.Pack == nil {
			return fmt.Errorf("entrant %s has no New, or no Pack for a remote match", input.Quote(e.Name))
		}
	}
	return nil
}

// CheckSeats returns an error if the game has no place for the entrants or the partner, as [Play] would.
func (m Match) CheckSeats() error {
	spec, n := m.Game.Spec(), len(m.Entrants)
	switch sides := spec.Sides(); {
	case m.Partner != nil && spec.Players == 1:
		return input.Errorf("%s is for one player, so there is no seat for a partner", spec.ID)
	case m.Partner != nil && sides > 1:
		return input.Errorf("a match takes a partner only where all seats play together, and %s has %d sides",
			spec.ID, sides)
	case sides == 1 && (n == 0 || n > MaxEntrants):
		return input.Errorf("a match compares 1 to %d agents, not %d", MaxEntrants, n)
	case sides == 1:
		return nil
	case n > sides && len(spec.Teams) > 0:
		return input.Errorf("%d agents cannot play %d teams: one agent plays a whole team", n, sides)
	case n == 0 || n > sides:
		return input.Errorf("%d agents cannot sit at a table of %d", n, sides)
	}
	return nil
}

func (m Match) sides() int { return m.Game.Spec().Sides() }

// cast returns the entrants, and after them any partner.
func (m Match) cast() []Entrant {
	if m.Partner == nil {
		return m.Entrants
	}
	return append(slices.Clip(m.Entrants), *m.Partner)
}

// Names returns the names of the agents in the order of [Result.Agents], and after them that of any partner.
func (m Match) Names() []string {
	var names []string
	cast := m.cast()
	for i := 0; i < max(m.sides(), len(cast)) && len(cast) > 0; i++ {
		names = append(names, cast[min(i, len(cast)-1)].Name)
	}
	return names
}

// rotations is the number of games that an agent plays in a block.
func (m Match) rotations() int {
	if m.Partner != nil {
		return m.Game.Spec().Players
	}
	return m.sides()
}

func (m Match) blocks() int { return ceilDiv(m.Games, m.rotations()) }

// jobSize is the number of blocks in a job. Large jobs fill an agent's batches, but a short match
// must still split into enough of them for every core.
func (m Match) jobSize() int {
	const fewestJobs, mostBlocks = 64, 512
	return min(ceilDiv(m.blocks(), fewestJobs), mostBlocks)
}

func (m Match) jobs() int { return ceilDiv(m.blocks(), m.jobSize()) }

// span returns a job's first block and its number of blocks.
func (m Match) span(job int) (first, count int) {
	first = job * m.jobSize()
	return first, min(m.jobSize(), m.blocks()-first)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// order asks a worker for some jobs in a row, and has a place for the tally of each.
type order struct {
	first int
	done  []chan sums
}

func newOrder(first, jobs int) order {
	o := order{first: first}
	for range jobs {
		o.done = append(o.done, make(chan sums, 1))
	}
	return o
}

func (m Match) play(ctx context.Context) (sums, error) {
	if err := m.check(); err != nil {
		return sums{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	const (
		aheadPerThread = 8   // how many orders workers may run ahead of a slow job, which bounds memory
		mostRecording  = 64  // more threads would only pile up transcripts for the one goroutine that records
		mostSending    = 128 // orders, of which slow ones are split among more workers
	)
	threads, orderSize, sending := cmp.Or(m.Threads, runtime.GOMAXPROCS(0)), 1, make(chan struct{}, remote.Width)
	if m.Remote != nil {
		threads = mostSending
	}
	if m.Record != nil {
		threads = min(threads, mostRecording)
	} else if m.Remote != nil {
		orderSize = ceilDiv(m.jobs(), ceilDiv(m.jobs(), mostSent))
	}
	threads = min(threads, ceilDiv(m.jobs(), orderSize))
	orders := make(chan order, aheadPerThread*threads)
	var workers sync.WaitGroup
	for range threads {
		workers.Go(func() { m.work(ctx, orders, sending, stop) })
	}
	total, err := m.collect(ctx, orders, orderSize)
	if err != nil {
		stop(err)
	}
	close(orders)
	workers.Wait()
	return total, context.Cause(ctx)
}

// work fills orders until there are no more, and reports a failure through stop.
func (m Match) work(ctx context.Context, orders <-chan order, sending chan struct{}, stop func(error)) {
	r := runner{match: m}
	for o := range orders {
		var err error
		if m.Remote != nil {
			err = m.send(ctx, o, sending)
		} else {
			err = r.fill(ctx, o)
		}
		if err != nil {
			stop(err)
			break
		}
	}
	if err := r.close(); err != nil {
		stop(err)
	}
}

// collect orders every job, and adds up the tallies in the order of the jobs.
func (m Match) collect(ctx context.Context, orders chan<- order, orderSize int) (sums, error) {
	l, jobs := m.layout(), m.jobs()
	total := newSums(&l)
	payoff, err := env.PayoffOf(ctx, m.Game)
	if err != nil {
		return total, err
	}
	total.Points = payoff != env.Win
	var pending []chan sums // by job, from the one that is next
	for job := range jobs {
		for len(pending) < min(jobs-job, cap(orders)*orderSize) {
			o := newOrder(job+len(pending), min(orderSize, jobs-job-len(pending)))
			pending = append(pending, o.done...)
			orders <- o
		}
		select {
		case <-ctx.Done():
			return total, context.Cause(ctx)
		case tally := <-pending[0]:
			pending = pending[1:]
			if err := m.accept(&l, &total, tally, job); err != nil {
				return total, err
			}
		}
		if m.Progress != nil {
			m.Progress(total.Blocks*l.games(), m.blocks()*l.games())
		}
	}
	return total, nil
}

func (m Match) accept(l *layout, total *sums, t sums, job int) error {
	_, blocks := m.span(job)
	recorded := m.Record == nil || len(t.Transcripts) == blocks*l.games()
	if t.Blocks != blocks || !total.fits(t) || len(t.Turns) == 0 || !recorded {
		return fmt.Errorf("the tally of job %d is not one of %d blocks of %d players", job, blocks, l.spec.Players)
	}
	total.merge(t)
	if m.Record != nil {
		for _, game := range t.Transcripts {
			if err := m.Record(game); err != nil {
				return err
			}
		}
	}
	return nil
}
