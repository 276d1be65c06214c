package training

import (
	"context"
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// plan is what one replica does in a round. It follows from the state and the seed alone.
type plan struct {
	Jobs      []rollout.Job `json:"-"`    // without the learner's network and targets
	Most      int64         `json:"most"` // steps that it may learn from
	Done      float64       `json:"done"` // the share of the run before it
	ThinSeed  uint64        `json:"thin_seed,string"`
	OrderSeed uint64        `json:"order_seed,string"`
	Remembers bool          `json:"remembers"` // whether its learner's memory becomes that of all replicas
}

// outcome is what came of a plan.
type outcome struct {
	Steps   int     `json:"steps"` // that were learned from
	Played  []tally `json:"played"`
	Metrics Metrics `json:"metrics"` // as far as the learner fills them in
}

// tally is what came of a job.
type tally struct {
	Steps    int     `json:"steps"`
	Games    int     `json:"games"`
	Finished int     `json:"finished"`
	Cut      int     `json:"cut"`
	Margin   float64 `json:"margin"`
}

// round has each replica play a batch and learn from it. It returns the number of steps.
// After an error the state is as it was, unless it is torn.
func (t *trainer) round(ctx context.Context, m *Metrics) (steps int, _ error) {
	if t.decisions != nil {
		return t.study(ctx, m)
	}
	const attempts = 100 // a small batch may by chance have no decision of the learner's
	for attempt := range uint64(attempts) {
		plans := t.plans(attempt)
		outcomes, err := t.carryOut(ctx, plans)
		if err != nil {
			return 0, err
		}
		var jobs []rollout.Job
		var played []tally
		for i, o := range outcomes {
			jobs, played, steps = append(jobs, plans[i].Jobs...), append(played, o.Played...), steps+o.Steps
			m.blend(&o.Metrics, float64(o.Steps)/float64(max(1, steps)))
		}
		if steps > 0 {
			t.count(jobs, played)
			t.scoreSnapshots(jobs, played)
			return steps, nil
		}
	}
	return 0, input.Errorf("%s never asks the learner for a decision against these opponents", t.config.Game)
}

func (t *trainer) carryOut(ctx context.Context, plans []plan) ([]outcome, error) {
	if t.merger != nil {
		return t.merger.round(ctx, plans)
	}
	o, err := t.alone.round(ctx, plans[0])
	return []outcome{o}, err
}

// plans shares the steps that are left among the replicas, and plans the next batch of each.
func (t *trainer) plans(attempt uint64) (plans []plan) {
	c, update := &t.config, uint64(t.Updates)
	left := c.Steps - t.Steps
	n := min(int64(c.replicas()), left)
	for i := range n {
		seed, order := env.Derive(c.Seed, planStream, update, attempt), env.Derive(c.Seed, orderStream, update)
		if i > 0 {
			seed, order = env.Derive(seed, uint64(i)), env.Derive(order, uint64(i))
		}
		most := (left + i) / n
		plans = append(plans, plan{
			Jobs: t.jobs(seed, most), Most: most, Done: float64(t.Steps) / float64(c.Steps),
			ThinSeed: env.Derive(seed, 0), OrderSeed: order, Remembers: i == 0 && remembers(t.Updates),
		})
	}
	return plans
}

// Games are played whole, and their length is known only afterwards. These bound a batch all the same.
const (
	overshoot   = 1.5     // a batch is at most this many times the size asked for
	usualJob    = 1024    // steps
	jobSlack    = 4096    // steps that a job may play over that share of its plan
	longestGame = 1 << 15 // the most steps that a plan allows for one game
)

// jobSteps returns the steps that a job is meant to give.
func (c *Config) jobSteps(usual float64) float64 {
	const fewestJobs, mostJobs = 4, 64
	batch := float64(c.pace().Batch)
	return max(min(usual, batch/fewestJobs), batch/mostJobs)
}

// mostPlayed bounds the steps that the jobs of a batch play.
func (c *Config) mostPlayed() float64 {
	batch := float64(min(int64(c.pace().Batch), c.Steps))
	return overshoot*(batch+longestGame) + jobSlack*math.Ceil(batch/c.jobSteps(usualJob))
}

// jobs cuts a batch into jobs, whose sizes do not depend on who will play them.
func (t *trainer) jobs(seed uint64, left int64) (jobs []rollout.Job) {
	batch := float64(t.config.pace().Batch)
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
		job := rollout.Job{Seed: chance.Uint64(), Teacher: t.config.teacher()}
		t.chooseOpponent(&job, &chance)
		length := min(*t.stepsPerGame(&job), longestGame)
		job.Games = int(math.Ceil(min(jobSteps, batch) / length))
		planned := float64(job.Games) * length
		job.MaxSteps = int(overshoot*planned) + jobSlack
		jobs, batch = append(jobs, job), batch-planned
	}
	return jobs
}

func (t *trainer) stepsPerGame(job *rollout.Job) *float64 {
	if job.SelfPlay() {
		return &t.SelfPlaySteps
	}
	return &t.OneSeatSteps
}

// count notes the games, and how many steps they gave, for the next plan. A game that was cut off
// is taken to have been half over.
func (t *trainer) count(jobs []rollout.Job, played []tally) {
	const memory, shortest = 4096, 1e-3 // in steps
	var dealt, finished int
	for i, r := range played {
		games, length := float64(r.Games)-float64(r.Cut)/2, t.stepsPerGame(&jobs[i])
		*length = max(shortest, (memory+float64(r.Steps))/(memory / *length + games))
		dealt, finished = dealt+r.Games, finished+r.Finished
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
