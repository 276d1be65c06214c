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

// replica is a learner with the means to play its own games. A run with one trains the state's learner in place.
type replica struct {
	net     *nn.Net
	learner learner
	largest int  // batch
	torn    bool // an update failed half-way, so the learner is of no use

	team    *parallel.Team
	workers []*rollout.Worker // by member of the team
	sender  *sender           // which has the games played elsewhere instead, or nil
	results []rollout.Result  // by job
	batch   []*rollout.Sample
}

func newReplica(c *Config, mix *rollout.Mix, m optim.Machine, net *nn.Net, l learner, opponents rollout.NewAgent) *replica {
	r := &replica{net: net, learner: l, largest: int(overshoot * float64(c.pace().Batch)), team: m.Team}
	for range m.Team.Size() {
		r.workers = append(r.workers, rollout.NewWorker(mix, m.Kernels, net.Shape, opponents))
	}
	return r
}

// Close closes the fixed opponents.
func (r *replica) Close() (err error) {
	for _, w := range r.workers {
		err = errors.Join(err, w.Close())
	}
	return err
}

// play puts the learner into the jobs, and returns the result of each, which is good until the next call.
func (r *replica) play(ctx context.Context, jobs []rollout.Job) ([]rollout.Result, error) {
	for i := range jobs {
		jobs[i].Net, jobs[i].Targets = r.net, r.learner.targets()
	}
	r.results = append(r.results, make([]rollout.Result, max(0, len(jobs)-len(r.results)))...)
	results := r.results[:len(jobs)]
	if r.sender != nil {
		return results, r.sender.play(ctx, r.learner.weights(), jobs, results)
	}
	errs := make([]error, len(jobs))
	r.team.Each(len(jobs), func(member, i int) { errs[i] = r.workers[member].Play(ctx, &results[i], jobs[i]) })
	return results, cmp.Or(errs...)
}

// round plays a batch, and learns from it.
func (r *replica) round(ctx context.Context, p plan) (o outcome, _ error) {
	results, err := r.play(ctx, p.Jobs)
	if err != nil {
		return o, err
	}
	r.batch = r.batch[:0]
	for _, played := range results {
		o.Played = append(o.Played, tally{len(played.Samples), played.Games(), played.Finished, played.Cut, played.Margin})
		for i := range played.Samples {
			r.batch = append(r.batch, &played.Samples[i])
		}
	}
	r.thin(p.ThinSeed)
	if o.Steps = int(min(int64(len(r.batch)), p.Most)); o.Steps == 0 {
		return o, nil
	}
	err = r.learner.update(r.batch[:o.Steps], p.Done, p.OrderSeed, &o.Metrics)
	r.torn = err != nil
	return o, err
}

// thin keeps a random part of a batch that has come out too large.
func (r *replica) thin(seed uint64) {
	if len(r.batch) <= r.largest {
		return
	}
	var chance env.Rand
	chance.Seed(seed)
	rand.New(&chance).Shuffle(len(r.batch), func(i, j int) { r.batch[i], r.batch[j] = r.batch[j], r.batch[i] })
	r.batch = r.batch[:r.largest]
}
