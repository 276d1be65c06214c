package training

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/internal/imitate"
)

// A run that imitates a file plays no games: it draws its batches from there. It may go over a short
// file many times, and come to know it by heart. So it publishes only the weights that foresee the
// held-out decisions better than any before them.

// Agreement says how well a policy foresees decisions that it has not learned from.
type Agreement struct {
	Share     float64 `json:"share"` // of them in which its favourite move is the teacher's
	Decisions int     `json:"decisions"`
	Loss      float64 `json:"loss"` // minus the mean log-probability of the teacher's move
}

// add pools two.
func (a *Agreement) add(o Agreement) {
	if a.Decisions += o.Decisions; o.Decisions > 0 {
		share := float64(o.Decisions) / float64(a.Decisions)
		a.Share, a.Loss = a.Share+share*(o.Share-a.Share), a.Loss+share*(o.Loss-a.Loss)
	}
}

func (t *trainer) openDecisions(ctx context.Context) (err error) {
	if t.config.DecisionFile() == "" {
		return nil
	}
	if t.sender != nil {
		return input.Errorf("a run that imitates a file plays no games, so it has nothing for workers to do: leave out --nats")
	}
	t.log.Debug("reading the decisions", "file", t.config.Imitate)
	var atHome atomic.Bool // whether any decision is at one of the run's tables, which its policy will claim to know
	games := t.mix.Games()
	_, canTell := games[0].(env.Dealer)
	atHome.Store(!canTell || slices.ContainsFunc(t.mix.Rules(), env.Rules.Drawn))
	see := func(v env.View) {
		for i := 0; i < len(games) && !atHome.Load(); i++ {
			if _, err := env.NewEnv(games[i]).ResetTo(v, 0); err == nil {
				atHome.Store(true)
			}
		}
	}
	switch t.decisions, err = imitate.Open(ctx, t.config.Imitate, games[0], see, t.config.shape(t.spec()), t.machine); {
	case err != nil:
		return err
	case !atHome.Load():
		return input.Errorf("%s: all its decisions are under other rules than the run's; give theirs, as in --rule players=4", t.config.Imitate)
	case len(t.decisions.HeldOut) == 0:
		t.log.Warn("the file is too short to hold any decisions out, so nothing says how good the copy is", "decisions", t.decisions.Decisions)
	}
	t.config.Imitate, err = filepath.Abs(t.config.Imitate) // so that it can go on from any working folder
	return err
}

// study takes the place of a round.
func (t *trainer) study(ctx context.Context, m *Metrics) (steps int, _ error) {
	c, update := &t.config, uint64(t.Updates)
	steps = int(min(int64(c.Imitation.Batch), c.Steps-t.Steps))
	batch, err := t.decisions.Draw(steps, env.Derive(c.Seed, planStream, update))
	if err != nil || ctx.Err() != nil {
		return 0, cmp.Or(err, ctx.Err())
	}
	err = t.learner.update(batch, float64(t.Steps)/float64(c.Steps), env.Derive(c.Seed, orderStream, update), m)
	t.alone.torn = err != nil
	return steps, err
}

// publishBest takes the place of publish.
func (t *trainer) publishBest(m *Metrics) {
	m.Agreement = Agreement{}
	heldOut := t.decisions.HeldOut
	if n := float64(len(heldOut)); n > 0 {
		sum := t.learner.(fitLearner).Measure(t.Net, heldOut)
		m.Agreement = Agreement{Share: sum.Favourite / n, Decisions: len(heldOut), Loss: sum.Loss / n}
	}
	if t.Agreement.Decisions == 0 || m.Agreement.Loss < t.Agreement.Loss {
		t.Agreement = m.Agreement
		copy(t.published.Params, t.Net.Params)
	}
}
