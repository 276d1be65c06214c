package training

import (
	"context"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// source is where the batches of a run come from: the games that it plays, with or without a teacher,
// or files of decisions. All that it carries from one round to the next is in the state.
type source interface {
	// plan fills in what a replica is to collect. It may draw from the seed.
	plan(p *plan, s *state, seed planSeed)
	// newCollector returns the means for one replica to carry out plans.
	newCollector(m optim.Machine, shape nn.Shape) collector
	// record notes what came of a round's plans, for those of the next.
	record(s *state, plans []plan, outcomes []outcome, m *Metrics)
	// publish brings the weights that users get up to date, after an update of some steps.
	publish(s *state, steps int, m *Metrics)
	// checksum identifies the data, if there is any. A run goes on only with the same.
	checksum() string
	Close() error
}

// collector gets the batches of one replica.
type collector interface {
	// collect returns the samples of a plan, and what came of each of its jobs. The samples are good
	// until the next call. The learner trains net.
	collect(ctx context.Context, p plan, net *nn.Net, l learner) ([]*rollout.Sample, []jobCounts, error)
	Close() error
}

// openSource sets t.source.
func (t *trainer) openSource(ctx context.Context) error {
	if !t.config.imitatesFiles() {
		t.source = &playedGames{config: &t.config, mix: t.mix, newAgent: t.newOpponent, sender: t.sender, log: t.log}
		return nil
	}
	files, err := t.openDecisions(ctx)
	if err != nil {
		return err
	}
	t.source = files
	return nil
}
