package training

import (
	"context"

	"github.com/trashgym/trashgym/internal/nn"
)

// replicas carry out the plans of a round, and so train the state's learner. One does that in place.
// Several are merged.
type replicas interface {
	round(ctx context.Context, plans []plan) ([]outcome, error)
	// intact reports whether the state is fit to be saved, as it is unless an update failed half-way in it.
	intact() bool
	Close() error
}

func (t *trainer) newReplicas() (replicas, error) {
	if t.config.replicas() > 1 {
		return t.newMerger()
	}
	return &replica{net: t.Net, learner: t.learner, collector: t.source.newCollector(t.machine, t.Net.Shape)}, nil
}

// replica is a learner with the means to get its own batches.
type replica struct {
	collector
	net     *nn.Net
	learner learner
	failed  bool // in an update, so the learner is of no use
}

// learn collects a batch, and learns from it.
func (r *replica) learn(ctx context.Context, p plan) (outcome, error) {
	batch, played, err := r.collect(ctx, p, r.net, r.learner)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{Steps: int(min(int64(len(batch)), p.Most)), Played: played}
	if o.Steps == 0 {
		return o, nil
	}
	err = r.learner.update(batch[:o.Steps], p.Done, p.OrderSeed, &o.Metrics)
	r.failed = err != nil
	return o, err
}

func (r *replica) round(ctx context.Context, plans []plan) ([]outcome, error) {
	o, err := r.learn(ctx, plans[0])
	return []outcome{o}, err
}

func (r *replica) intact() bool { return !r.failed }
