package training

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// player plays jobs, on this machine or on others.
type player interface {
	// play overwrites the result of each of the plan's jobs. They are good until its next call.
	play(ctx context.Context, l learner, p plan, results []rollout.Result) error
	Close() error
}

// gameCollector makes a batch of the games that a plan asks for.
type gameCollector struct {
	player
	largest int              // batch
	center  bool             // see [RewardsConfig]
	results []rollout.Result // by job
	batch   []*rollout.Sample
}

func newGameCollector(c *Config, p player) *gameCollector {
	return &gameCollector{player: p, center: c.Rewards.Center, largest: int(overshoot * float64(c.fitConfig().Batch))}
}

// playJobs puts the learner into the jobs, and returns the result of each, which is good until the next call.
func (c *gameCollector) playJobs(ctx context.Context, p plan, net *nn.Net, l learner) ([]rollout.Result, error) {
	jobs := p.Jobs
	for i := range jobs {
		jobs[i].Net = net
		jobs[i].Targets = l.targets()
		jobs[i].Center = c.center
	}
	for len(c.results) < len(jobs) {
		c.results = append(c.results, rollout.Result{})
	}
	results := c.results[:len(jobs)]
	return results, c.play(ctx, l, p, results)
}

func (c *gameCollector) collect(
	ctx context.Context, p plan, net *nn.Net, l learner,
) ([]*rollout.Sample, []jobCounts, error) {
	results, err := c.playJobs(ctx, p, net, l)
	if err != nil {
		return nil, nil, err
	}
	c.batch = c.batch[:0]
	var counts []jobCounts
	for _, r := range results {
		counts = append(counts, jobCounts{len(r.Samples), r.Games(), r.Finished, r.Cut, r.Margin, r.News})
		for i := range r.Samples {
			c.batch = append(c.batch, &r.Samples[i])
		}
	}
	return subsample(c.batch, c.largest, p.SampleSeed), counts, nil
}

// subsample keeps a random part of a batch that has come out too large.
func subsample(batch []*rollout.Sample, largest int, seed uint64) []*rollout.Sample {
	if len(batch) <= largest {
		return batch
	}
	var chance env.Rand
	chance.Seed(seed)
	rand.New(&chance).Shuffle(len(batch), func(i, j int) { batch[i], batch[j] = batch[j], batch[i] })
	return batch[:largest]
}

// localPlayer plays jobs on the threads of a team.
type localPlayer struct {
	team    *parallel.Team
	workers []*rollout.Worker // by member of the team
}

func newLocalPlayer(mix *rollout.Mix, m optim.Machine, shape nn.Shape, newAgent rollout.NewAgent) *localPlayer {
	p := &localPlayer{team: m.Team}
	for range m.Team.Size() {
		p.workers = append(p.workers, rollout.NewWorker(mix, m.Kernels, shape, newAgent))
	}
	return p
}

func (p *localPlayer) play(ctx context.Context, _ learner, plan plan, results []rollout.Result) error {
	errs := make([]error, len(results))
	p.team.Each(len(results), func(member, i int) {
		const worthTelling = 256 // steps; reports take a lock
		untold := 0
		w := p.workers[member]
		w.Progress = func(steps int) {
			untold += steps
			if untold >= worthTelling {
				plan.played(untold)
				untold = 0
			}
		}
		errs[i] = w.Play(ctx, &results[i], plan.Jobs[i])
		plan.played(untold)
	})
	return cmp.Or(errs...)
}

// Close closes the fixed agents.
func (p *localPlayer) Close() (err error) {
	for _, w := range p.workers {
		err = errors.Join(err, w.Close())
	}
	return err
}
