package training

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/fit"
	"github.com/trashgym/trashgym/training/internal/imitate"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// storedDecisions is the source of a run that imitates files, and plays no games.
type storedDecisions struct {
	data      *imitate.Dataset
	batch     int
	objective *fit.Objective // measures the held-out decisions
}

func (t *trainer) openDecisions(ctx context.Context) (*storedDecisions, error) {
	c := &t.config
	if t.sender != nil {
		return nil, input.Errorf("a run that imitates a file plays no games, " +
			"so it has nothing for workers to do: leave out --nats")
	}
	if err := c.pinDecisionFiles(); err != nil {
		return nil, err
	}
	files := c.DecisionFiles()
	t.log.Debug("reading the decisions", "files", files)
	tables := newTableCheck(t.mix)
	var mu sync.Mutex
	read := Progress{Phase: "reading the files", Unit: "decisions"}
	see := func(v env.View) {
		tables.see(v)
		mu.Lock()
		defer mu.Unlock()
		read.Done++
		t.onProgress(read)
	}
	var vocabulary *facts.Vocabulary
	shape := c.shape(t.spec())
	if t.spec().SendsJSON() { // a resumed run works out the same again
		first, err := t.firstModel(ctx)
		if err != nil {
			return nil, err
		}
		shape, vocabulary = first.Net.Shape, first.Facts
	}
	data, err := imitate.Open(ctx, files, t.mix.Games()[0], see, shape, vocabulary, t.machine)
	if err != nil {
		return nil, err
	}
	if !tables.met.Load() {
		err := input.Errorf("%s: all its decisions are under other rules than the run's; "+
			"give theirs, as in --rule players=4", imitate.Name(files))
		return nil, errors.Join(err, data.Close())
	}
	if len(data.HeldOut) == 0 {
		t.log.Warn("the file is too short to hold any decisions out, so nothing says how good the copy is",
			"decisions", data.Decisions)
	}
	return &storedDecisions{data: data, batch: c.Imitation.Batch}, nil
}

// tableCheck finds out whether any decision is at one of the run's tables, which its policy will claim to know.
type tableCheck struct {
	games []env.Game
	met   atomic.Bool // also if there is no telling
}

func newTableCheck(mix *rollout.Mix) *tableCheck {
	c := &tableCheck{games: mix.Games()}
	_, deals := c.games[0].(env.Dealer)
	c.met.Store(!deals || slices.ContainsFunc(mix.Rules(), env.Rules.Drawn))
	return c
}

func (c *tableCheck) see(v env.View) {
	for _, g := range c.games {
		if c.met.Load() {
			return
		}
		if _, err := env.NewEnv(g).ResetTo(v, 0); err == nil {
			c.met.Store(true)
		}
	}
}

func (d *storedDecisions) plan(p *plan, _ *state, seed planSeed) {
	p.Most = min(p.Most, int64(d.batch))
	p.SampleSeed = seed.round
}

func (d *storedDecisions) newCollector(m optim.Machine, shape nn.Shape) collector {
	d.objective = fit.NewObjective(m, shape, imitate.Loss)
	return decisionCollector{d.data}
}

func (*storedDecisions) record(*state, []plan, []outcome, *Metrics) {}

// publish takes only weights that foresee the held-out decisions better than any before them, since
// a run may go over a short file many times, and come to know it by heart.
func (d *storedDecisions) publish(s *state, _ int, m *Metrics) {
	m.Agreement = Agreement{}
	heldOut := d.data.HeldOut
	if len(heldOut) > 0 {
		sum := d.objective.Measure(s.Net, heldOut)
		n := float64(len(heldOut))
		m.Agreement = Agreement{Share: sum.Favourite / n, Decisions: len(heldOut), Loss: sum.Loss / n}
	}
	if s.Agreement.Decisions == 0 || m.Agreement.Loss < s.Agreement.Loss {
		s.Agreement = m.Agreement
		copy(s.published.Params, s.Net.Params)
	}
}

func (d *storedDecisions) checksum() string { return d.data.Checksum }
func (d *storedDecisions) Close() error     { return d.data.Close() }

// decisionCollector draws batches from a dataset.
type decisionCollector struct{ data *imitate.Dataset }

func (c decisionCollector) collect(
	ctx context.Context, p plan, _ *nn.Net, _ learner,
) ([]*rollout.Sample, []jobCounts, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	batch, err := c.data.Draw(int(p.Most), p.SampleSeed)
	return batch, nil, err
}

func (decisionCollector) Close() error { return nil }
