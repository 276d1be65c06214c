package training

import (
	"context"
	"sync"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// plan is what one replica does in a round. It follows from the state and the seed alone.
type plan struct {
	Jobs       []rollout.Job `json:"-"`                // the games to play, without the learner's network and targets
	Most       int64         `json:"most"`             // steps that it may learn from
	Done       float64       `json:"done"`             // the share of the run before it
	SampleSeed uint64        `json:"thin_seed,string"` // chooses the samples, where there are more than a batch holds
	OrderSeed  uint64        `json:"order_seed,string"`
	Remembers  bool          `json:"remembers"` // whether its learner's memory becomes that of all replicas

	onPlayed func(steps int) // if set, is told of each part of the batch that is done, from any goroutine
}

func (p plan) played(steps int) {
	if p.onPlayed != nil {
		p.onPlayed(steps)
	}
}

// planSeed is the chance of one plan.
type planSeed struct {
	round uint64 // is the same for all the plans of an update
	own   uint64 // differs by replica and by attempt
}

// outcome is what came of a plan.
type outcome struct {
	Steps   int         `json:"steps"` // that were learned from
	Played  []jobCounts `json:"played"`
	Metrics Metrics     `json:"metrics"` // as far as the learner fills them in
}

// jobCounts is what came of a job.
type jobCounts struct {
	Steps    int        `json:"steps"`
	Games    int        `json:"games"`
	Finished int        `json:"finished"`
	Cut      int        `json:"cut"`
	Margin   float64    `json:"margin"`
	News     facts.News `json:"-"`
}

// round has each replica collect a batch and learn from it. It returns the number of steps.
// After an error the state is as it was, if the replicas say that it is intact.
func (t *trainer) round(ctx context.Context, m *Metrics) (steps int, _ error) {
	const attempts = 100 // a small batch may by chance have no decision of the learner's
	for attempt := range uint64(attempts) {
		plans := t.plans(attempt)
		outcomes, err := t.replicas.round(ctx, plans)
		if err != nil {
			return 0, err
		}
		for _, o := range outcomes {
			steps += o.Steps
			m.blend(&o.Metrics, float64(o.Steps)/float64(max(1, steps)))
		}
		if steps > 0 {
			t.source.record(t.state, plans, outcomes, m)
			return steps, t.learnNames(outcomes)
		}
	}
	return 0, input.Errorf("%s never asks the learner for a decision against these opponents", t.config.Game)
}

// plans shares the steps that are left among the replicas, and plans the next batch of each.
func (t *trainer) plans(attempt uint64) []plan {
	c := &t.config
	update := uint64(t.Updates)
	planned := t.plannedSteps(t.Steps)
	left := planned - t.Steps
	plans := make([]plan, min(int64(c.replicas()), left))
	onPlayed := t.countBatch(int(min(left, int64(len(plans)*c.fitConfig().Batch))))
	for i := range plans {
		seed := planSeed{
			round: env.Derive(c.Seed, planStream, update),
			own:   forReplica(i, env.Derive(c.Seed, planStream, update, attempt)),
		}
		plans[i] = plan{
			Most:      (left + int64(i)) / int64(len(plans)),
			Done:      float64(t.Steps) / float64(planned),
			OrderSeed: forReplica(i, env.Derive(c.Seed, orderStream, update)),
			Remembers: i == 0 && remembers(t.Updates),
			onPlayed:  onPlayed,
		}
		t.source.plan(&plans[i], t.state, seed)
	}
	return plans
}

// countBatch reports that a batch of about so many steps has begun, and returns what reports the steps as they come.
func (t *trainer) countBatch(total int) func(steps int) {
	var mu sync.Mutex
	p := Progress{Phase: "collecting a batch", Unit: "steps", Total: total}
	t.onProgress(p)
	return func(steps int) {
		mu.Lock()
		defer mu.Unlock()
		p.Done = min(p.Done+steps, total)
		t.onProgress(p)
	}
}

// forReplica gives each replica a seed of its own. The first has that of a run without others.
func forReplica(replica int, seed uint64) uint64 {
	if replica == 0 {
		return seed
	}
	return env.Derive(seed, uint64(replica))
}
