package training

import (
	"cmp"
	"context"
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/ppo"
	"github.com/trashgym/trashgym/internal/rollout"
)

// rollOut plays the next batch. After an error the state is as it was.
func (t *trainer) rollOut(ctx context.Context) ([]*ppo.Step, error) {
	const attempts = 100 // a small batch may by chance have no decision of the learner's
	left := t.config.Steps - t.Steps
	for attempt := range uint64(attempts) {
		jobs := t.plan(env.Derive(t.config.Seed, planStream, uint64(t.Updates), attempt), left)
		results, err := t.play(ctx, jobs)
		if err != nil {
			return nil, err
		}
		t.batch = t.batch[:0]
		for _, r := range results {
			for i := range r.Steps {
				t.batch = append(t.batch, &r.Steps[i])
			}
		}
		if len(t.batch) > 0 {
			t.count(jobs, results)
			t.scoreSnapshots(jobs, results)
			return t.batch[:min(int64(len(t.batch)), left)], nil
		}
	}
	return nil, input.Errorf("%s never asks the learner for a decision against these opponents", t.config.Game)
}

// plan cuts a batch into jobs, whose sizes do not depend on who will play them.
func (t *trainer) plan(seed uint64, left int64) (jobs []rollout.Job) {
	const usualJob, fewestJobs, mostJobs = 1024, 4, 64
	batch := float64(t.config.PPO.Batch)
	jobSteps := max(min(usualJob, batch/fewestJobs), batch/mostJobs)
	if float64(left) < 1.25*batch {
		batch = 1.1*float64(left) + 1 // the surplus is dropped, which beats a last batch of a few steps
	}
	var chance env.Rand
	chance.Seed(seed)
	for batch > 0 {
		job := rollout.Job{Net: t.Net, Seed: chance.Uint64(), Lambda: float32(t.config.PPO.Lambda)}
		t.chooseOpponent(&job, &chance)
		length := *t.stepsPerGame(&job)
		job.Games = int(math.Ceil(min(jobSteps, batch) / length))
		jobs, batch = append(jobs, job), batch-float64(job.Games)*length
	}
	return jobs
}

func (t *trainer) play(ctx context.Context, jobs []rollout.Job) ([]rollout.Result, error) {
	for len(t.results) < len(jobs) {
		t.results = append(t.results, rollout.Result{})
	}
	if remote := rollout.RemoteOf(ctx); remote != nil {
		return t.results[:len(jobs)], remote(ctx, t.tables, jobs, t.results)
	}
	errs := make([]error, len(jobs))
	t.team.Each(len(jobs), func(member, i int) { errs[i] = t.workers[member].Play(ctx, &t.results[i], jobs[i]) })
	return t.results[:len(jobs)], cmp.Or(errs...)
}

func (t *trainer) stepsPerGame(job *rollout.Job) *float64 {
	if job.SelfPlay() {
		return &t.SelfPlaySteps
	}
	return &t.OneSeatSteps
}

// count notes the games, and how many steps they gave, for the next plan.
func (t *trainer) count(jobs []rollout.Job, results []rollout.Result) {
	const memory, shortest = 4096, 1e-3 // in steps
	for i := range jobs {
		games, length := float64(jobs[i].Games), t.stepsPerGame(&jobs[i])
		*length = max(shortest, (memory+float64(len(results[i].Steps)))/(memory / *length + games))
		t.Games += int64(jobs[i].Games)
	}
}
