package arena

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

const matchKind = "match"

// Sending costs more than a job between quick agents does, and only playing shows how quick they are.
// So many jobs are sent at once. A worker plays as many as it can in a while, and the rest are sent
// again, in pieces that take half of that.
const (
	mostSent = 128
	aWhile   = time.Second
)

// Packed is an agent as a job names it. Its policy comes along, since a worker opens no path.
type Packed struct {
	Name   string             `json:"name"`
	Policy *remote.Attachment `json:"policy,omitempty"`
}

// matchJob is some jobs of a match, in a row. Its result is a list of the sums of the first so many, as JSON.
type matchJob struct {
	env.Version
	Rules   env.Rules `json:"rules"`
	Agents  []Packed  `json:"agents"`
	Partner bool      `json:"partner,omitempty"` // the last of the agents is one
	Games   int       `json:"games"`
	Seed    uint64    `json:"seed,string"`
	Record  bool      `json:"record"`
	First   int       `json:"first"`
	Jobs    int       `json:"jobs"`
}

// send has an order filled by m.Remote. Each message that is under way has a token in sending.
func (m Match) send(ctx context.Context, o order, sending chan struct{}) error {
	sending <- struct{}{}
	tallies, err := m.ask(ctx, o.first, len(o.done))
	if <-sending; err != nil {
		return err
	}
	for i, tally := range tallies {
		o.done[i] <- tally
	}
	group, ctx := errgroup.WithContext(ctx)
	next := o.first + len(tallies)
	for done := range slices.Chunk(o.done[len(tallies):], max(1, len(tallies)/2)) {
		piece := order{next, done}
		next += len(done)
		group.Go(func() error { return m.send(ctx, piece, sending) })
	}
	return group.Wait()
}

// ask returns the tallies of as many of some jobs as a worker has played.
func (m Match) ask(ctx context.Context, first, jobs int) ([]sums, error) {
	spec := m.Game.Spec()
	body := matchJob{
		Version: spec.Version(), Rules: spec.Rules, Partner: m.Partner != nil,
		Games: m.Games, Seed: m.Seed, Record: m.Record != nil, First: first, Jobs: jobs,
	}
	var policies []*remote.Attachment
	for _, e := range m.cast() {
		packed, err := e.Pack()
		if err != nil {
			return nil, err
		}
		body.Agents, policies = append(body.Agents, packed), append(policies, packed.Policy)
	}
	tallies, err := remote.RunJSON[[]sums](ctx, m.Remote, remote.Job{Kind: matchKind, Body: body, Attachments: policies})
	l := m.layout()
	miscounted := len(tallies) > jobs || jobs == 1 && len(tallies) == 0
	if err == nil && (miscounted || slices.ContainsFunc(tallies, func(t sums) bool { return !t.possible(&l) })) {
		err = errors.New("a worker's tally does not add up")
	}
	return tallies, err
}

// Handlers returns a worker's side of [Match.Remote]. Unpack undoes [Entrant.Pack].
func Handlers(unpack func(context.Context, *remote.Thread, Packed, env.Game) (Entrant, error)) remote.Handlers {
	return remote.Handlers{matchKind: remote.Handle(func(ctx context.Context, t *remote.Thread, j matchJob) (_ []byte, err error) {
		m := Match{Games: j.Games, Seed: j.Seed}
		if m.Game, err = j.New(j.Rules); err != nil {
			return nil, err
		}
		sides := m.sides()
		if len(j.Agents) > sides && (sides > 1 || len(j.Agents) > MaxEntrants+1) {
			return nil, fmt.Errorf("the job has %d agents for a table of %d", len(j.Agents), sides)
		}
		if j.Record {
			m.Record = func(Transcript) error { return nil } // so that the tally holds them
		}
		m.Entrants = make([]Entrant, len(j.Agents))
		for i, packed := range j.Agents {
			if m.Entrants[i], err = unpack(ctx, t, packed, m.Game); err != nil {
				return nil, err
			}
		}
		if last := len(m.Entrants) - 1; j.Partner && last >= 0 {
			m.Entrants, m.Partner = m.Entrants[:last], &m.Entrants[last]
		}
		return m.playSent(ctx, j.First, j.Jobs)
	})}
}

// playSent plays some jobs of a match that came from elsewhere: all of one, or of several as many as it can in a while.
func (m Match) playSent(ctx context.Context, first, jobs int) ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if first < 0 || jobs < 1 || jobs > min(mostSent, m.jobs()-first) {
		return nil, fmt.Errorf("the match has jobs 0 to %d, and not %d from %d on", m.jobs()-1, jobs, first)
	}
	limited, cancel := context.WithTimeout(ctx, aWhile)
	defer cancel()
	if jobs == 1 {
		limited = ctx
	}
	r, o := runner{match: m}, newOrder(first, jobs)
	err := r.fill(limited, o)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) && limited.Err() != nil {
		err = nil
	}
	if err = errors.Join(err, r.close()); err != nil {
		return nil, err
	}
	tallies := []sums{}
	for _, done := range o.done {
		if len(done) > 0 {
			tallies = append(tallies, <-done)
		}
	}
	return json.Marshal(tallies)
}
