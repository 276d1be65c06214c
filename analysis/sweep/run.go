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

// Trial is how one setting did with one seed.
type Trial struct {
	Run        string `json:"run"`
	Seed       uint64 `json:"seed,string"`
	Overflowed bool   `json:"overflowed"`
	// Score is the mean win rate or reward over the opponents, or the exploitability.
	// It is nil after an overflow.
	Score     *float64         `json:"score"`
	Opponents []training.Score `json:"opponents,omitempty"` // with one side, one that has no name
}

// runner is a sweep in progress.
type runner struct {
	*plan
	Options
	tree *solve.Tree // if it ranks by exploitability

	mu        sync.Mutex
	stepsDone int64
}

// job is a trial that is not over.
type job struct {
	config training.Config
	trial  *Trial
}

// run does the trials that the sweep's folder lacks, and ranks the settings.
func (p *plan) run(ctx context.Context, o Options) (_ Result, err error) {
	r := &runner{plan: p, Options: o}
	if err := r.prepareRemote(); err != nil {
		return Result{}, err
	}
	if err := r.prepareTree(ctx); err != nil {
		return Result{}, err
	}
	lock, err := p.lock()
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	trials, jobs, err := r.loadTrials()
	if err != nil {
		return Result{}, err
	}
	if err := r.runJobs(ctx, jobs); err != nil {
		return Result{}, err
	}
	return p.rank(trials), nil
}

func (r *runner) prepareRemote() error {
	if r.Remote == nil {
		return nil
	}
	if r.engine != nil {
		return input.Errorf("--nats cannot be used with the game %s: workers never run a command that comes in a job",
			input.Quote(r.engine.Name()))
	}
	r.Parallel = cmp.Or(r.Parallel, remote.Width)
	for _, s := range r.settings {
		if err := sealed(s.config); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) prepareTree(ctx context.Context) (err error) {
	if r.by != ByExploitability {
		return nil
	}
	r.tree, err = solve.New(ctx, r.table)
	if errors.Is(err, solve.ErrNotEnumerable) || errors.Is(err, solve.ErrTooBig) {
		return input.Errorf("cannot rank by exploitability: %w; rank by %s", err, ByWinRate)
	}
	return err
}

// loadTrials returns the trials by setting and then by seed, and a job for each that is not over.
func (r *runner) loadTrials() (trials [][]Trial, jobs []job, _ error) {
	trials = make([][]Trial, len(r.settings))
	for i, s := range r.settings {
		trials[i] = make([]Trial, len(r.seeds))
		for j, seed := range r.seeds {
			dir := r.trialDir(i, seed)
			stored := storedTrial{Trial: &trials[i][j]}
			err := atomicfile.ReadJSON(filepath.Join(dir, trialFile), &stored, &stored.Version, storedVersion)
			if err != nil {
				return nil, nil, err
			}
			trials[i][j].Run = dir
			trials[i][j].Seed = seed
			if stored.Version > 0 {
				r.stepsDone += s.config.Steps
			} else {
				jobs = append(jobs, job{s.config, &trials[i][j]})
			}
		}
	}
	return trials, jobs, nil
}

// runJobs runs several trials at once, each on its part of the threads.
func (r *runner) runJobs(ctx context.Context, jobs []job) error {
	cores := cmp.Or(r.Threads, runtime.GOMAXPROCS(0))
	r.Parallel = max(1, min(cmp.Or(r.Parallel, cores), len(jobs)))
	r.Threads = max(1, cores/r.Parallel)
	r.log.Info("sweeping", "trials", r.trials(), "steps", r.steps(), "folder", r.dir)
	r.advance(0)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.Parallel)
	for _, j := range jobs {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.runTrial(ctx, j.config, j.trial); err != nil {
				return fmt.Errorf("trial %s: %w", j.trial.Run, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// advance counts more steps as done.
func (r *runner) advance(steps int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stepsDone += steps
	if r.Progress != nil {
		r.Progress(r.stepsDone, r.steps())
	}
}

// runTrial trains a trial, measures it and marks it as over.
func (r *runner) runTrial(ctx context.Context, c training.Config, t *Trial) (err error) {
	c.Seed = t.Seed
	c.Threads = r.Threads
	var counted int64
	t.Overflowed, err = r.train(ctx, c, t.Run, func(m training.Metrics) {
		r.advance(m.Steps - counted)
		counted = m.Steps
	})
	if err != nil {
		return err
	}
	if !t.Overflowed {
		if err := r.measure(ctx, t); err != nil {
			return err
		}
	}
	t.scoreBy(r.rankedBy())
	if err := atomicfile.WriteJSON(filepath.Join(t.Run, trialFile), storedTrial{storedVersion, t}); err != nil {
		return err
	}
	r.advance(c.Steps - counted)
	if t.Overflowed {
		r.log.Warn("a trial overflowed, so its setting is not ranked", "run", t.Run)
	} else {
		r.log.Info("a trial ended", "run", t.Run)
	}
	return nil
}

func (r *runner) train(
	ctx context.Context, c training.Config, dir string, onUpdate func(training.Metrics),
) (overflowed bool, _ error) {
	begun := slices.ContainsFunc(runFiles, func(name string) bool { return exists(filepath.Join(dir, name)) })
	if !begun && r.Remote != nil {
		return r.send(ctx, c, dir)
	}
	o := training.Options{Dir: dir, Resume: begun, Open: r.agents.Open, OnUpdate: onUpdate, Log: r.log}
	return trainIn(ctx, c, o)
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
	var lineups [][]arena.Entrant
	for _, opponent := range r.opponents {
		lineups = append(lineups, []arena.Entrant{trained, opponent})
	}
	if r.table.Spec().Sides() == 1 {
		lineups = append(lineups, []arena.Entrant{trained})
	}
	for _, entrants := range lineups {
		match, err := arena.Play(ctx, arena.Match{
			Game: r.table, Entrants: entrants,
			Games: r.games, Seed: env.Derive(r.seed, dealStream, t.Seed), Threads: r.Threads,
		})
		if err != nil {
			return err
		}
		score := scoreOf(match)
		if r.inherited.Rewards.Center && match.Margin != nil && match.Points {
			center(&score, len(match.Agents))
		}
		t.Opponents = append(t.Opponents, score)
	}
	return nil
}

// center takes the mean of all sides' rewards off the trial's. A sweep from before the key rewards.center
// began by scoring its trials so.
func center(s *training.Score, sides int) {
	share := float64(sides-1) / float64(sides)
	s.MeanReward = share * s.Margin.Value
	s.RewardCI95 = [2]float64{share * s.Margin.Low, share * s.Margin.High}
}

// scoreOf is [training.ScoreOf] for a match that may have no opponent.
func scoreOf(match arena.Result) training.Score {
	if len(match.Agents) == 1 {
		match.Agents = append(match.Agents, arena.Score{})
	}
	return training.ScoreOf(match)
}
