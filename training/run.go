package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// The streams that the seed of a run feeds.
const (
	weightStream = iota
	planStream
	orderStream
	evalStream
	finalEvalStream
	criticStream
	verdictStream
)

// Run trains a policy, and leaves it in the folder o.Dir.
//
// When ctx ends it saves, and returns what it has done with an error that wraps ctx's.
// Resuming then gives the weights that an unbroken run would have.
func Run(ctx context.Context, c Config, o Options) (_ Summary, err error) {
	t, err := newTrainer(ctx, c, o)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	if o.OnStart != nil {
		o.OnStart(t.summary(nil))
	}

	final, err := t.train(ctx)
	if errors.Is(err, ErrNotFinite) {
		err = fmt.Errorf("update %d: %w; %s keeps the last good policy, from step %d. "+
			"A lower %s.learning_rate may help",
			t.Updates+1, err, t.folder.path(PolicyFile), t.savedSteps, t.config.method())
	} else if t.replicas.intact() {
		err = cmp.Or(t.save(), err)
	}
	s := t.summary(final)
	if err == nil {
		s.Verdict, err = t.judge(ctx, final)
	}
	return s, err
}

// train is the training loop. It returns the final evaluation.
func (t *trainer) train(ctx context.Context) (_ *Evaluation, err error) {
	var start *Evaluation
	if t.Updates == 0 && t.config.Eval.Points > 0 {
		if start, err = t.evaluateOnTheWay(ctx); err != nil {
			return nil, err
		}
	}
	learning, stop := t.limit.forLearning(ctx)
	defer stop()
	for t.Steps < t.config.Steps {
		m := Metrics{Start: start}
		start = nil
		before := t.Steps
		began := time.Now()
		err := t.update(learning, &m)
		if timeUp(learning, err) {
			t.log.Warn("the time ran out in the middle of a batch, which is dropped", "update", t.Updates+1)
			break
		} else if err != nil {
			return nil, err
		}

		t.forecast.noteRound(t.Steps-before, time.Since(began))
		last := t.Steps >= t.config.Steps || !t.limit.allowsRound(time.Since(began))
		if last {
			m.Evaluation, err = t.evaluateFinally(ctx)
		} else if t.passed(before, t.config.Eval.Points) {
			m.Evaluation, err = t.evaluateOnTheWay(ctx)
		}
		if err := errors.Join(err, t.report(m)); err != nil || last {
			return m.Evaluation, err
		}
		if err := t.betweenRounds(); err != nil {
			return nil, err
		}
	}
	// The last update was not known to be the last, or an interrupt cut its evaluation short.
	final, err := t.evaluateFinally(ctx)
	if final != nil {
		err = t.folder.completeMetrics(final)
	}
	return final, err
}

// betweenRounds does what the clock calls for.
func (t *trainer) betweenRounds() error {
	if t.budget.Time == 0 {
		t.announceTime()
	} else if err := t.keepToBudget(); err != nil {
		return err
	}
	if time.Since(t.savedAt) < t.config.CheckpointEvery {
		return nil
	}
	return t.save()
}

// update moves the run on by one round, and says in m how that went.
func (t *trainer) update(ctx context.Context, m *Metrics) error {
	steps, err := t.round(ctx, m)
	if err != nil {
		return err
	}
	before := t.Steps
	t.Steps += int64(steps)
	t.Updates++
	t.source.publish(t.state, steps, m)
	if t.passed(before, t.config.League.Snapshots+1) {
		t.takeSnapshot(t.config.League)
	}
	if t.passed(before, t.config.Keep) {
		if err := t.keep(); err != nil {
			return err
		}
	}
	t.extendTrail()
	t.clock(m, steps)
	return nil
}

// passed reports whether the steps since before crossed one of n evenly spaced marks.
func (t *trainer) passed(before int64, n int) bool {
	mark := func(steps int64) int { return int(float64(steps) * float64(n) / float64(t.plannedSteps(before))) }
	return mark(t.Steps) > mark(before)
}

// clock adds how far the run has come, and how fast, to the metrics of an update of some steps.
func (t *trainer) clock(m *Metrics, steps int) {
	now := time.Now()
	took := max(now.Sub(t.updatedAt).Seconds(), 1e-9)
	t.Seconds += took
	t.updatedAt = now
	m.Version = metricsVersion
	m.Update = t.Updates
	m.Steps = t.Steps
	m.Games = t.Games
	m.Seconds = t.Seconds
	m.StepsPerSecond = float64(steps) / took
	m.CheckpointTime = t.savedAt.UTC()
}

func (t *trainer) report(m Metrics) error {
	if t.onUpdate != nil {
		t.onUpdate(m)
	}
	return t.folder.appendMetrics(m)
}

func (t *trainer) summary(final *Evaluation) Summary {
	return Summary{
		Run: t.folder.dir, Policy: t.folder.path(PolicyFile), Steps: t.Steps, Games: t.Games,
		Seconds: t.Seconds, StepsPerSecond: float64(t.Steps) / max(t.Seconds, 1e-9),
		Agreement: t.Agreement, Evaluation: final,
	}
}
