package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/pinned"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// trainer is a run in progress: its state, and the means of moving that on.
type trainer struct {
	*state
	config     Config
	usual      func(game string, steps int64) (Config, error) // or nil
	onUpdate   func(Metrics)
	onProgress func(Progress) // never nil
	onPlan     func(Config)   // never nil
	limit      timeLimit
	budget     Budget
	forecast   forecast
	log        *slog.Logger
	machine    optim.Machine
	mix        *rollout.Mix
	agents     *pinned.Set       // the fixed opponents, and the policy that it began from
	rivals     []arena.Entrant   // whom it is evaluated against
	surveyed   *facts.Vocabulary // with which it began, once that is needed
	tree       *solve.Tree       // nil unless the game can be solved

	folder   *folder
	sender   *sender // of jobs to other machines, or nil
	source   source
	replicas replicas
	trail    trail

	updatedAt, savedAt time.Time
	plannedAt          time.Time
	savedSteps         int64
	announced          bool // how long it will take
	warnedOfNames      bool
}

// newTrainer checks all that it can before it touches the folder.
func newTrainer(ctx context.Context, c Config, o Options) (*trainer, error) {
	t := &trainer{config: c, onUpdate: o.OnUpdate, onProgress: o.OnProgress, log: cmp.Or(o.Log, slog.Default())}
	if t.onProgress == nil {
		t.onProgress = func(Progress) {}
	}
	t.onPlan = o.OnPlan
	if t.onPlan == nil {
		t.onPlan = func(Config) {}
	}
	t.usual = o.Usual
	t.limit = newTimeLimit(&c, o.Started)
	t.budget = o.Budget
	t.forecast.memory = max(o.Budget.share(memoryShare), time.Second)
	ctx, stop := t.limit.forSetUp(ctx)
	defer stop()
	err := t.setUp(ctx, o)
	if timeUp(ctx, err) {
		err = input.Errorf("time: the %v were up before the run could begin: allow more", c.Time)
	}
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	return t, nil
}

func (t *trainer) setUp(ctx context.Context, o Options) (err error) {
	t.agents = pinned.New(o.Dir, t.log)
	if o.Resume {
		if t.agents, err = pinned.Load(o.Dir, t.log); err != nil {
			return err
		}
	}
	if o.Open != nil {
		t.agents.Fresh = o.Open
	}
	if err := t.setUpGames(ctx); err != nil {
		return err
	}
	if err := t.checkFacts(o); err != nil {
		return err
	}
	if o.Remote != nil {
		if t.sender, err = t.newSender(o.Remote); err != nil {
			return err
		}
	}
	if t.machine.Kernels, err = simd.Active(); err != nil {
		return err
	}
	t.machine.Team = parallel.New(t.config.threads())
	if err := t.openSource(ctx); err != nil {
		return err
	}
	if !o.Resume {
		if t.state, err = t.firstState(ctx); err != nil {
			return err
		}
	}
	if t.folder, err = openFolder(o.Dir, o.Resume); err != nil {
		return err
	}
	if o.Repeat != nil {
		t.followPlanOf(o.Repeat)
	}
	return t.start(ctx)
}

func (t *trainer) setUpGames(ctx context.Context) error {
	t.config.ListDecisionFolders()
	if err := t.config.Validate(); err != nil {
		return err
	}
	families, err := t.config.families()
	if err != nil {
		return err
	}
	t.config.Game = families[0].Example.Spec().ID
	t.onProgress(Progress{Phase: "trying the game at random"})
	if t.mix, err = rollout.NewMix(ctx, families, t.limit.hurry(families[0].Example)); err != nil {
		return err
	}
	if err := t.warnOfGame(ctx); err != nil {
		return err
	}
	if err := t.openAgents(); err != nil {
		return err
	}
	return t.setUpEvaluation(ctx)
}

// warnOfGame tells of what may leave nothing to learn.
func (t *trainer) warnOfGame(ctx context.Context) error {
	if t.config.Rewards.Center && t.spec().Sides() == 1 {
		t.log.Warn("rewards.center makes every reward of a game with one side 0, so the run learns nothing; " +
			"start one without it")
	}
	if t.mix.Hosted() { // whoever started its program has been told
		return nil
	}
	return agents.WarnOfDoubts(ctx, t.mix.Games()[0], t.log)
}

func (t *trainer) start(ctx context.Context) (err error) {
	if t.state == nil {
		if t.state, err = t.resume(ctx); err != nil {
			return err
		}
	}
	t.config.Net.Hidden = t.Net.Hidden
	if err := t.planBudget(ctx); err != nil {
		return err
	}
	t.onPlan(t.config)
	if err := t.openReplicas(); err != nil {
		return err
	}
	config, err := t.configFile()
	if err != nil {
		return err
	}
	if err := cmp.Or(t.agents.Save(t.config.Game), t.dropUnsaved()); err != nil {
		return err
	}
	if err := t.folder.begin(config, t.Updates); err != nil {
		return err
	}
	t.updatedAt, t.plannedAt = time.Now(), time.Now()
	return t.save()
}

func (t *trainer) openReplicas() (err error) {
	if t.sender != nil {
		if err := t.sender.describe(t.config, t.mix.Rules(), t.spec().Names()); err != nil {
			return err
		}
	}
	t.replicas, err = t.newReplicas()
	return err
}

// configFile returns the config for the run's folder. It names a game that is another program by
// its command, which is pinned like an agent's.
func (t *trainer) configFile() (_ []byte, err error) {
	c := t.config
	if hosted, ok := t.mix.Games()[0].(env.Hosted); ok {
		c.Game = hosted.Command()
		if !t.agents.Has(c.Game) {
			_, err = t.agents.Open(c.Game)
		}
	}
	return append([]byte(t.history()), c.YAML()...), err
}

func (t *trainer) close() (err error) {
	if t.machine.Team != nil {
		t.machine.Team.Close()
	}
	if t.replicas != nil {
		err = t.replicas.Close()
	}
	if t.source != nil {
		err = errors.Join(err, t.source.Close())
	}
	if t.folder != nil {
		err = errors.Join(err, t.folder.close())
	}
	return err
}

func (t *trainer) spec() env.Spec { return t.mix.Families[0].Example.Spec() }

// openAgents opens the teacher and the fixed opponents.
func (t *trainer) openAgents() error {
	if teacher := t.config.teacher(); teacher != "" {
		if err := t.openAgent(teacher); err != nil {
			return fmt.Errorf("imitate takes an agent, a file of decisions that ends in .jsonl, "+
				"or a folder of those: %w", err)
		}
	}
	for _, name := range t.config.League.Opponents {
		if err := t.openAgent(name); err != nil {
			return fmt.Errorf("league.opponents: %w", err)
		}
	}
	return nil
}

func (t *trainer) openAgent(name string) error {
	ref, err := t.agents.Open(name)
	if err != nil {
		return err
	}
	for _, g := range t.mix.Games() {
		if _, err := ref.Entrant(g); err != nil {
			return err
		}
		if warning := ref.Warning(g); warning != "" {
			t.log.Warn(warning)
		}
	}
	return nil
}

func (t *trainer) newOpponent(name string, g env.Game) (env.Agent, error) {
	entrant, err := t.agents.Refs()[name].Entrant(g)
	if err != nil {
		return nil, err
	}
	return entrant.New()
}
