package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/training"
)

// Options says how a sweep's work is shared. None of it changes the result.
type Options struct {
	// Threads is the number of cores to use here; 0 is all.
	Threads int
	// Parallel is the number of trials at once; 0 is one for each thread, or all that a Remote takes.
	Parallel int
	// Remote, if set, has the trials trained by workers, which use [Handlers]. Trials are still
	// measured here, and one that was begun here is finished here.
	Remote remote.Runner

	// Progress, if set, is told the steps done in all trials, first at the start.
	// Calls of it and of OnTrial come one at a time.
	Progress func(steps int64)
	// OnTrial, if set, is told of each trial that ends.
	OnTrial func(Trial)
}

// Trial is how one setting did with one seed.
type Trial struct {
	Run        string `json:"run"`
	Seed       uint64 `json:"seed,string"`
	Overflowed bool   `json:"overflowed"`
	// Score is the mean win rate or reward over the opponents, or the exploitability. It is nil after an overflow.
	Score     *float64         `json:"score"`
	Opponents []training.Score `json:"opponents,omitempty"`
}

// runner is a sweep in progress.
type runner struct {
	*Plan
	Options
	tree *solve.Tree // if it ranks by exploitability

	mu    sync.Mutex
	steps int64
}

// Run does the trials that the sweep's folder lacks, and ranks the settings. When ctx ends, every trial is saved.
func (p *Plan) Run(ctx context.Context, o Options) (_ Result, err error) {
	r := &runner{Plan: p, Options: o}
	if err := r.prepare(ctx); err != nil {
		return Result{}, err
	}
	lock, err := p.claim(p.dir)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()

	trials := make([][]Trial, len(p.settings))
	var work []func(context.Context) error
	for i, s := range p.settings {
		trials[i] = make([]Trial, len(p.seeds))
		for j, seed := range p.seeds {
			t, dir := &trials[i][j], p.trialDir(p.dir, i, seed)
			stored := storedTrial{Trial: t}
			if err := atomicfile.ReadJSON(filepath.Join(dir, trialFile), &stored, &stored.Version, storedVersion); err != nil {
				return Result{}, err
			}
			if t.Run, t.Seed = dir, seed; stored.Version > 0 {
				r.steps += s.config.Steps
			} else {
				work = append(work, func(ctx context.Context) error { return r.do(ctx, s.config, t) })
			}
		}
	}
	if err := r.share(ctx, work); err != nil {
		return Result{}, err
	}
	return p.rank(trials), nil
}

// prepare makes the checks that depend on the options, or take time.
func (r *runner) prepare(ctx context.Context) (err error) {
	if r.Remote != nil && r.engine != nil {
		return input.Errorf("--nats cannot be used with the game %s: workers never run a command that comes in a job", input.Quote(r.engine.Name()))
	}
	if r.Remote != nil {
		r.Parallel = cmp.Or(r.Parallel, remote.Width)
		for _, s := range r.settings {
			if err := sealed(s.config); err != nil {
				return err
			}
		}
	}
	if r.by == ByExploitability {
		if r.tree, err = solve.New(ctx, r.table); errors.Is(err, solve.ErrNotEnumerable) || errors.Is(err, solve.ErrTooBig) {
			return input.Errorf("cannot rank by exploitability: %w; rank by %s", err, ByWinRate)
		}
	}
	return err
}

// share runs several trials at once, each on its part of the threads.
func (r *runner) share(ctx context.Context, work []func(context.Context) error) error {
	cores := cmp.Or(r.Threads, runtime.GOMAXPROCS(0))
	r.Parallel = max(1, min(cmp.Or(r.Parallel, cores), len(work)))
	r.Threads = max(1, cores/r.Parallel)
	r.advance(0, nil)
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(r.Parallel)
	for _, do := range work {
		group.Go(func() error {
			if err := stopped.Err(); err != nil {
				return err
			}
			return do(stopped)
		})
	}
	return group.Wait()
}

// advance counts more steps as done, and the trial too unless it is nil.
func (r *runner) advance(steps int64, ended *Trial) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.steps += steps; r.Progress != nil {
		r.Progress(r.steps)
	}
	if ended != nil && r.OnTrial != nil {
		r.OnTrial(*ended)
	}
}

// do trains a trial, measures it and marks it as over.
func (r *runner) do(ctx context.Context, c training.Config, t *Trial) (err error) {
	var counted int64
	c.Seed, c.Threads = t.Seed, r.Threads
	t.Overflowed, err = r.train(ctx, c, t.Run, func(m training.Metrics) {
		r.advance(m.Steps-counted, nil)
		counted = m.Steps
	})
	if err == nil && !t.Overflowed {
		err = r.measure(ctx, t)
	}
	if t.scoreBy(r.rankedBy([][]Trial{{*t}})); err == nil {
		err = atomicfile.WriteJSON(filepath.Join(t.Run, trialFile), storedTrial{storedVersion, t})
	}
	if err != nil {
		return fmt.Errorf("trial %s: %w", t.Run, err)
	}
	r.advance(c.Steps-counted, t)
	return nil
}

func (r *runner) train(ctx context.Context, c training.Config, dir string, onUpdate func(training.Metrics)) (overflowed bool, err error) {
	begun := slices.ContainsFunc(runFiles, func(name string) bool { return exists(filepath.Join(dir, name)) })
	if begun || r.Remote == nil {
		return trainIn(ctx, c, training.Options{Dir: dir, Resume: begun, Open: r.agents.Open, OnUpdate: onUpdate, Log: r.log})
	}
	return r.send(ctx, c, dir)
}

// measure scores a trial's policy. The deals follow the trial's seed and not its setting, so that
// settings are compared in pairs, and the spread across seeds includes the luck of the deal.
func (r *runner) measure(ctx context.Context, t *Trial) error {
	p, err := policy.Load(filepath.Join(t.Run, training.PolicyFile))
	if err != nil {
		return err
	}
	if r.tree != nil {
		report, err := r.tree.Exploit(ctx, p)
		t.Score = &report.Exploitability
		return err
	}
	trained := arena.Entrant{Name: t.Run, New: func() (env.Agent, error) { return p, nil }}
	for _, opponent := range r.opponents {
		match, err := arena.Play(ctx, arena.Match{
			Game: r.table, Entrants: []arena.Entrant{trained, opponent},
			Games: r.games, Seed: env.Derive(r.seed, dealStream, t.Seed), Threads: r.Threads,
		})
		if err != nil {
			return err
		}
		t.Opponents = append(t.Opponents, training.ScoreOf(match))
	}
	return nil
}
