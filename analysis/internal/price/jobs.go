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
	"github.com/trashgym/trashgym/analysis/internal/belief"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

// task is a kind of job, whose result is an R.
type task[R any] interface {
	kind() string
	do(context.Context, *pricer) (R, error)
}

// setting is what all the tasks of one question share.
type setting struct {
	game      env.Game
	reference arena.Entrant
	unit      Unit
	weights   *belief.Weights // nil unless the worlds need them
}

// sent is a task and its setting, as a worker gets them.
type sent[T any] struct {
	env.Version
	Rules     env.Rules          `json:"rules"`
	Reference arena.Packed       `json:"reference"`
	Unit      Unit               `json:"unit"`
	Weights   *remote.Attachment `json:"weights,omitempty"`
	Task      T                  `json:"task"`
}

// Handlers returns a worker's side of [Options.Remote].
func Handlers() remote.Handlers {
	return remote.Handlers{
		reviewTask{}.kind(): handle[reviewed, reviewTask](),
		surveyTask{}.kind(): handle[tallies, surveyTask](),
		cardTask{}.kind():   handle[[][]outcome, cardTask](),
	}
}

func handle[R any, T task[R]]() remote.Handler {
	return remote.Handle(func(ctx context.Context, t *remote.Thread, j sent[T]) ([]byte, error) {
		s, err := j.unpack(ctx, t)
		if err != nil {
			return nil, err
		}
		result, err := doHere(ctx, s, j.Task.do)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	})
}

func (j sent[T]) unpack(ctx context.Context, t *remote.Thread) (s setting, err error) {
	s.unit = j.Unit
	if s.game, err = j.New(j.Rules); err != nil {
		return s, err
	}
	if s.reference, err = agents.Unpack(ctx, t, j.Reference, s.game); err != nil || j.Weights == nil {
		return s, err
	}
	spec := s.game.Spec()
	parse := func(data []byte) (*belief.Weights, error) { return belief.Parse(data, spec) }
	s.weights, err = remote.Load(ctx, t, j.Weights, spec.ID+" "+spec.Rules.String(), parse)
	return s, err
}

// doHere does some work with a new instance of the reference.
func doHere[R any](ctx context.Context, s setting, do func(context.Context, *pricer) (R, error)) (result R, _ error) {
	agent, err := s.reference.New()
	if err != nil {
		return result, s.reference.Blame(err)
	}
	result, err = do(ctx, &pricer{s, agent})
	return result, errors.Join(err, s.reference.Close(agent))
}

// sender returns a function that has a worker do a task.
func sender[R any, T task[R]](workers remote.Runner, s setting) (func(context.Context, T) (R, error), error) {
	reference, err := s.reference.Pack()
	if err != nil {
		return nil, err
	}
	var weights *remote.Attachment
	if s.weights != nil {
		data, err := s.weights.MarshalBinary()
		if err != nil {
			return nil, err
		}
		weights = remote.Attach(data)
	}
	spec := s.game.Spec()
	version, attachments := spec.Version(), []*remote.Attachment{reference.Policy, weights}
	return func(ctx context.Context, t T) (R, error) {
		body := sent[T]{version, spec.Rules, reference, s.unit, weights, t}
		return remote.RunJSON[R](ctx, workers, remote.Job{Kind: t.kind(), Body: body, Attachments: attachments})
	}, nil
}

// doAll returns the result of each task.
func doAll[R any, T task[R]](ctx context.Context, o Options, s setting, tasks []T) (_ []R, err error) {
	do := func(ctx context.Context, t T) (R, error) { return doHere(ctx, s, t.do) }
	atOnce := cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if o.Remote != nil {
		atOnce = remote.Width
		if do, err = sender[R, T](o.Remote, s); err != nil {
			return nil, err
		}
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
			results[i], err = do(ctx, t)
			counting.Lock()
			defer counting.Unlock()
			done++
			if o.Progress != nil {
				o.Progress(done, len(tasks))
			}
			return err
		})
	}
	return results, group.Wait()
}
