package configs

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

// Fit suits a new run's config to its steps, in the keys that no layer sets. A game's own config is for a long
// run. In a short one its batch would leave few updates, and on a slow host its evaluations would outlast the run.
// Nothing here depends on the machine.
func (s Stack) Fit(c *training.Config) {
	v := s.viper()
	unset := func(keys ...string) bool { return !slices.ContainsFunc(keys, v.IsSet) }
	changeUnset := func(change func(*training.Config)) {
		changed := *c
		change(&changed)
		for _, k := range changed.Keys() {
			if schedule := strings.TrimSuffix(k.Name, "_end_factor"); unset(schedule, schedule+"_end_factor") {
				_ = c.Set(k.Name, k.Value) // the value is a config's own
			}
		}
	}
	g, _ := env.New(c.Game, nil) // Validate reports a game that cannot be made
	_, hosted := g.(env.Hosted)
	d, _ := env.Lookup(c.Game)
	untuned := g != nil && !hasConfig(d.ID)

	if c.PPO.Magnet > 0 && untuned && g.Spec().Sides() > 1 {
		changeUnset(suitBluffing)
	}
	if start := initialPolicy(c); start != nil {
		changeUnset(func(c *training.Config) { c.GoOnFrom(start) })
		if untuned {
			changeUnset(func(c *training.Config) { c.KeepMixing(start) })
		}
	}
	// A magnet is for games of bluffing, which need few and accurate updates however short the run is.
	byPPO := c.Algorithm == "ppo" && c.Imitate == "" && c.PPO.Magnet == 0
	if byPPO && unset("ppo.batch", "ppo.minibatch", "ppo.epochs") {
		fitBatches(&c.PPO.FitConfig, c.Steps, hosted)
		if c.PPO.Epochs == mostPasses && unset("ppo.learning_rate") {
			c.PPO.LearningRate = min(c.PPO.LearningRate, 3e-3)
		}
	}
	if hosted && unset("eval.games") {
		c.Eval.Games = min(c.Eval.Games, max(20, int(c.Steps/8000)))
	}
	if hosted && unset("eval.final_games") {
		c.Eval.FinalGames = min(c.Eval.FinalGames, max(400, int(c.Steps/400)))
	}
}

// Usual returns the config that a new run of so many steps gets, if nothing else is set.
func Usual(game string, steps int64) (training.Config, error) {
	c, err := For(game)
	c.Steps = steps
	Stack{}.Fit(&c)
	return c, err
}

// FitGames cuts a run's evaluations to about so many games in all against each bot, in the keys that no layer sets.
func (s Stack) FitGames(c *training.Config, games int) {
	const fewest = 20
	v, e := s.viper(), &c.Eval
	if !v.IsSet("eval.final_games") {
		e.FinalGames = min(e.FinalGames, max(fewest, games*2/3))
	}
	if !v.IsSet("eval.games") {
		e.Games = min(e.Games, max(fewest, games/3/(e.Points+1)))
	}
	if !v.IsSet("eval.points") {
		e.Points = min(e.Points, games/3/e.Games)
	}
}

// initialPolicy returns nil if there is none, or if it cannot be read, which the trainer reports.
func initialPolicy(c *training.Config) *policy.Policy {
	if c.Init == "" {
		return nil
	}
	ref, err := agents.Open(c.Init)
	if err != nil {
		return nil
	}
	p, _ := ref.Policy(c.Game)
	return p
}

const mostPasses = 3

func fitBatches(c *training.FitConfig, steps int64, hosted bool) {
	const updates, smallestBatch = 128, 1024
	batch := max(smallestBatch, 1<<bits.Len64(uint64(steps/updates))/2) // a power of 2 that leaves as many updates
	if batch < c.Batch {
		c.Batch, c.Minibatch = batch, min(c.Minibatch, batch/4)
	}
	short := int64(1_000_000)
	if hosted { // where a step is dear, learn more from each
		short *= 4
	}
	switch {
	case steps <= short:
		c.Epochs = max(c.Epochs, mostPasses)
	case steps <= 2*short:
		c.Epochs = max(c.Epochs, 2)
	}
}
