package training

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

// Budget has a run choose its own steps, so that it finishes in about so long. The run times a few rounds
// before it begins, and changes its plan if the speed changes. Each choice is saved.
type Budget struct {
	// Time counts from [Options.Started]. With 0 there is no budget.
	Time time.Duration
	// Fit, if set, suits the config to its Steps, and to evaluations that have time for so many games in all
	// against each bot. In a resumed run it may change only those.
	Fit func(c *Config, games int)
}

// The shares of a budget.
const (
	trialShare      = 0.01 // for timing one config
	evaluationShare = 0.15 // at most
	driftShare      = 0.04 // by which a run may be early or late before it changes its plan
	memoryShare     = 0.15 // over which the speed is measured
)

func (b Budget) share(x float64) time.Duration { return time.Duration(x * float64(b.Time)) }

func (t *trainer) budgetLeft() float64 { return (t.budget.Time - time.Since(t.limit.start)).Seconds() }

// affordableSteps returns how many more steps end the run on time.
func (t *trainer) affordableSteps() int64 {
	steps := (t.budgetLeft() - t.secondsToEvaluate()) / t.forecast.perStep()
	unit := math.Pow(10, math.Floor(math.Log10(max(steps, 100)))-2) // three figures are enough
	return int64(math.Round(steps/unit) * unit)
}

// planBudget sets the steps of a run that is about to start.
func (t *trainer) planBudget(ctx context.Context) (err error) {
	if t.budget.Time == 0 {
		return nil
	}
	if err := t.timeEvaluation(ctx); err != nil {
		return err
	}
	if t.Steps == 0 {
		err = t.chooseConfig(ctx)
	} else {
		t.fit(t.config, t.config.Steps)
		t.forecast.seconds, t.forecast.steps = 1, float64(t.Steps)/t.Seconds // until it has timed a round
	}
	if err != nil {
		return err
	}
	steps := t.affordableSteps()
	if steps < 1 {
		return input.Errorf("a budget of %v leaves no time to learn: starting took %.1f seconds, and the "+
			"evaluations need %.1f more", t.budget.Time, time.Since(t.limit.start).Seconds(), t.secondsToEvaluate())
	}
	return cmp.Or(t.setSteps(t.Steps+steps), t.config.Validate())
}

// fit sets the config to the one that was asked for, suited to so many steps.
func (t *trainer) fit(asked Config, steps int64) {
	t.config = asked
	t.config.Steps = max(steps, 1)
	if t.budget.Fit != nil {
		games := t.budget.share(evaluationShare).Seconds() / t.forecast.perGame
		t.budget.Fit(&t.config, int(min(games, math.MaxInt32)))
	}
}

// chooseConfig starts from the config of the shortest run. A longer one has larger batches and fewer passes,
// which are quicker and so allow a longer one still. Each is timed, until that settles.
func (t *trainer) chooseConfig(ctx context.Context) (err error) {
	const mostTrials = 4
	work := func() [4]int {
		c := t.config.fitConfig()
		return [...]int{c.Batch, c.Minibatch, c.Epochs, len(t.config.critic())}
	}
	asked := t.config
	t.fit(asked, 1)
	for range mostTrials {
		timed := work()
		if err := t.timeRounds(ctx); err != nil {
			return err
		}
		t.fit(asked, t.affordableSteps())
		if work() == timed {
			break
		}
	}
	t.state, err = t.firstState(ctx)
	return err
}

// timeEvaluation plays ever more games, until they take long enough to time.
func (t *trainer) timeEvaluation(ctx context.Context) error {
	most := max(t.config.Eval.FinalGames, min(t.config.Eval.Points, 1)*t.config.Eval.Games)
	for games := 8; games < 4*most; games *= 4 {
		began := time.Now()
		_, err := t.evaluate(ctx, games, evalStream)
		warm := games > 8 // the first also starts the bots
		if err != nil || warm && time.Since(began) > t.budget.share(trialShare/4) {
			return err
		}
	}
	return nil
}

// timeRounds learns for a moment under the config, in a state of its own.
func (t *trainer) timeRounds(ctx context.Context) (err error) {
	const longest = 5 * time.Second
	t.config.Steps = math.MaxInt32 // so that no batch is cut short
	if t.state, err = t.firstState(ctx); err != nil {
		return err
	}
	if err := t.openReplicas(); err != nil {
		return err
	}
	t.forecast.rounds = 0
	enough := min(t.budget.share(trialShare), longest)
	for round := 0; err == nil && (round < 2 || t.forecast.rounds < enough); round++ {
		if round == 1 { // the first also finds its memory, and starts programs
			t.forecast.seconds, t.forecast.steps = 0, 0
		}
		began := time.Now()
		var learned int
		learned, err = t.round(ctx, new(Metrics))
		t.Updates++
		t.forecast.noteRound(int64(learned), time.Since(began))
	}
	err = errors.Join(err, t.replicas.Close())
	t.replicas = nil
	return err
}

// keepToBudget changes the plan of a run that would be too early or too late.
func (t *trainer) keepToBudget() error {
	drift := t.budget.share(driftShare)
	if time.Since(t.plannedAt) < drift || math.Abs(t.secondsLeft()-t.budgetLeft()) < drift.Seconds() {
		return nil
	}
	lastBatch := min(int64(t.config.fitConfig().Batch), t.config.Steps-t.Steps)
	steps := t.Steps + max(lastBatch, t.affordableSteps())
	if steps == t.config.Steps {
		return nil
	}
	if err := t.setSteps(steps); err != nil {
		return err
	}
	t.onPlan(t.config)
	t.plannedAt = time.Now()
	if err := t.save(); err != nil { // before the config, whose steps may be fewer than those of an older save
		return err
	}
	config, err := t.configFile()
	if err != nil {
		return err
	}
	return atomicfile.Write(t.folder.path(ConfigFile), config)
}

func (t *trainer) setSteps(steps int64) error {
	planned := t.config.Steps
	t.config.Steps = steps
	return t.replan(t.state, planned)
}
