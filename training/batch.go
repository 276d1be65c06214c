package training

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// rollOut plays the next batch. After an error the state is as it was.
func (t *trainer) rollOut(ctx context.Context) ([]*rollout.Sample, error) {
	const attempts = 100 // a small batch may by chance have no decision of the learner's
	left := t.config.Steps - t.Steps
	for attempt := range uint64(attempts) {
		seed := env.Derive(t.config.Seed, planStream, uint64(t.Updates), attempt)
		jobs := t.plan(seed, left)
		results, err := t.play(ctx, jobs)
		if err != nil {
			return nil, err
		}
		t.batch = t.batch[:0]
		for _, r := range results {
			for i := range r.Samples {
				t.batch = append(t.batch, &r.Samples[i])
			}
		}
		if len(t.batch) > 0 {
			t.count(jobs, results)
			t.scoreSnapshots(jobs, results)
			t.thin(seed)
			return t.batch[:min(int64(len(t.batch)), left)], nil
		}
	}
	return nil, input.Errorf("%s never asks the learner for a decision against these opponents", t.config.Game)
}

// Games are played whole, and their length is known only afterwards. These bound a batch all the same.
const (
	overshoot   = 1.5     // a batch is at most this many times ppo.batch
	usualJob    = 1024    // steps
	jobSlack    = 4096    // steps that a job may play over that share of its plan
	longestGame = 1 << 15 // the most steps that a plan allows for one game
)

// jobSteps returns the steps that a job is meant to give.
func (c *Config) jobSteps(usual float64) float64 {
	const fewestJobs, mostJobs = 4, 64
	batch := float64(c.PPO.Batch)
	return max(min(usual, batch/fewestJobs), batch/mostJobs)
}

// mostPlayed bounds the steps that the jobs of a batch play.
func (c *Config) mostPlayed() float64 {
	batch := float64(min(int64(c.PPO.Batch), c.Steps))
	return overshoot*(batch+longestGame) + jobSlack*math.Ceil(batch/c.jobSteps(usualJob))
}

// thin keeps a random part of a batch that has come out too large.
func (t *trainer) thin(seed uint64) {
	most := int(overshoot * float64(t.config.PPO.Batch))
	if len(t.batch) <= most {
		return
	}
	var chance env.Rand
	chance.Seed(env.Derive(seed, 0))
	rand.New(&chance).Shuffle(len(t.batch), func(i, j int) { t.batch[i], t.batch[j] = t.batch[j], t.batch[i] })
	t.batch = t.batch[:most]
}

// plan cuts a batch into jobs, whose sizes do not depend on who will play them.
func (t *trainer) plan(seed uint64, left int64) (jobs []rollout.Job) {
	batch := float64(t.config.PPO.Batch)
	jobSteps := t.config.jobSteps(usualJob)
	if engine.Of(t.mix.Families[0].Example) != nil { // a request moves all the games of a job, and is dear
		jobSteps = t.config.jobSteps(2 * usualJob)
	}
	if float64(left) < 1.25*batch {
		batch = 1.1*float64(left) + 1 // the surplus is dropped, which beats a last batch of a few steps
	}
	var chance env.Rand
	chance.Seed(seed)
	for batch > 0 {
		job := rollout.Job{Net: t.Net, Seed: chance.Uint64(), Targets: t.learner.targets()}
		t.chooseOpponent(&job, &chance)
		length := min(*t.stepsPerGame(&job), longestGame)
		job.Games = int(math.Ceil(min(jobSteps, batch) / length))
		planned := float64(job.Games) * length
		job.MaxSteps = int(overshoot*planned) + jobSlack
		jobs, batch = append(jobs, job), batch-planned
	}
	return jobs
}

func (t *trainer) play(ctx context.Context, jobs []rollout.Job) ([]rollout.Result, error) {
	for len(t.results) < len(jobs) {
		t.results = append(t.results, rollout.Result{})
	}
	if t.sender != nil {
		return t.results[:len(jobs)], t.sender.play(ctx, jobs, t.results)
	}
	errs := make([]error, len(jobs))
	t.machine.Team.Each(len(jobs), func(member, i int) { errs[i] = t.workers[member].Play(ctx, &t.results[i], jobs[i]) })
	return t.results[:len(jobs)], cmp.Or(errs...)
}

func (t *trainer) stepsPerGame(job *rollout.Job) *float64 {
	if job.SelfPlay() {
		return &t.SelfPlaySteps
	}
	return &t.OneSeatSteps
}

// count notes the games, and how many steps they gave, for the next plan. A game that was cut off
// is taken to have been half over.
func (t *trainer) count(jobs []rollout.Job, results []rollout.Result) {
	const memory, shortest = 4096, 1e-3 // in steps
	var dealt, finished int
	for i, r := range results {
		games, length := float64(r.Games())-float64(r.Cut)/2, t.stepsPerGame(&jobs[i])
		*length = max(shortest, (memory+float64(len(r.Samples)))/(memory / *length + games))
		dealt, finished = dealt+r.Games(), finished+r.Finished
	}
	t.Games += int64(dealt)
	t.unfinished = float64(dealt-finished) / float64(dealt)
	const worrying = 0.1
	if t.unfinished > worrying && !t.warnedOfStalling {
		t.warnedOfStalling = true
		t.log.Warn("many games do not end, and teach nothing about winning: the players are stalling, or the limit on a game's length is too low",
			"truncated", dealt-finished, "games", dealt, "update", t.Updates+1)
	}
}
