package price

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

// Options says who prices moves, and where. The game, the reference and the seed fix the result.
type Options struct {
	Game      env.Game
	Reference arena.Entrant
	Seed      uint64
	Threads   int                   // 0 is one for each core
	Remote    remote.Runner         // if set, workers with [Handlers] do the jobs
	Progress  func(done, total int) // if set, it hears of each job's end
}

// Missing says what the game lacks for moves to be priced, or returns "".
func Missing(g env.Game) string {
	if _, deals := g.(env.Dealer); deals {
		return ""
	}
	return "Moves have no price: " + g.Spec().ID + " cannot deal the hidden cards anew from a view (it is no env.Dealer)."
}

// InPoints reports whether the game pays in points, as far as some games of random play show.
func InPoints(g env.Game) (bool, error) {
	const games = 32
	var chance env.Rand
	var result env.Result
	table, view := g.NewState(), g.NewView()
	for range games {
		if _, err := env.Playout(table, view, &chance, nil); err != nil {
			return false, err
		}
		if err := g.Spec().ReadResult(&result, table); err != nil || result.InPoints() {
			return true, err
		}
	}
	return false, nil
}

// task is a kind of job, whose result is an R.
type task[R any] interface {
	kind() string
	do(context.Context, *player) (R, error)
}

// sent is a task as a worker gets it.
type sent[T any] struct {
	env.Version
	Rules     env.Rules    `json:"rules"`
	Reference arena.Packed `json:"reference"`
	Points    bool         `json:"points"`
	Task      T            `json:"task"`
}

// Handlers returns a worker's side of [Options.Remote].
func Handlers() remote.Handlers {
	return remote.Handlers{reviewTask{}.kind(): handle[[]verdict, reviewTask](), surveyTask{}.kind(): handle[survey, surveyTask]()}
}

func handle[R any, T task[R]]() remote.Handler {
	return remote.Handle(func(ctx context.Context, t *remote.Thread, j sent[T]) ([]byte, error) {
		g, err := j.New(j.Rules)
		if err != nil {
			return nil, err
		}
		reference, err := agents.Unpack(ctx, t, j.Reference, g)
		if err != nil {
			return nil, err
		}
		result, err := doHere[R](ctx, Options{Game: g, Reference: reference}, j.Points, j.Task)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	})
}

func doHere[R any](ctx context.Context, o Options, points bool, t task[R]) (result R, err error) {
	p := &player{game: o.Game, spec: o.Game.Spec(), reference: o.Reference, points: points}
	if p.agent, err = o.Reference.New(); err != nil {
		return result, o.Reference.Blame(err)
	}
	result, err = t.do(ctx, p)
	return result, errors.Join(err, o.Reference.Close(p.agent))
}

func send[R any](ctx context.Context, o Options, points bool, t task[R]) (result R, _ error) {
	reference, err := o.Reference.Pack()
	if err != nil {
		return result, err
	}
	spec := o.Game.Spec()
	body := sent[task[R]]{spec.Version(), spec.Rules, reference, points, t}
	return remote.RunJSON[R](ctx, o.Remote, remote.Job{Kind: t.kind(), Body: body, Attachments: []*remote.Attachment{reference.Policy}})
}

// doAll returns the result of each task.
func doAll[R any, T task[R]](ctx context.Context, o Options, points bool, tasks []T) ([]R, error) {
	do, atOnce := doHere[R], cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if o.Remote != nil {
		do, atOnce = send[R], remote.Width
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	results, done := make([]R, len(tasks)), 0
	var counting sync.Mutex
	for i, t := range tasks {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			results[i], err = do(ctx, o, points, t)
			counting.Lock()
			defer counting.Unlock()
			if done++; o.Progress != nil {
				o.Progress(done, len(tasks))
			}
			return err
		})
	}
	return results, group.Wait()
}
