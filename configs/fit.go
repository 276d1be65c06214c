package configs

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

// Fit suits a new run's config to its steps, in the keys that no layer sets. A game's own config is for a long
// run. In a short one its batch would leave few updates, and on a slow host its evaluations would outlast the run.
// Nothing here depends on the machine.
func (s Stack) Fit(c *training.Config) {
	v := s.viper()
	unset := func(keys ...string) bool { return !slices.ContainsFunc(keys, v.IsSet) }
	g, _ := env.New(c.Game, nil) // Validate reports a game that cannot be made
	_, hosted := g.(env.Hosted)

	// A magnet is for games of bluffing, which need few and accurate updates however short the run is.
	byPPO := c.Algorithm == "ppo" && c.Imitate == "" && c.PPO.Magnet == 0
	if byPPO && unset("ppo.batch", "ppo.minibatch", "ppo.epochs") {
		fitBatches(&c.PPO.FitConfig, c.Steps, hosted)
		if c.PPO.Epochs == mostPasses && unset("ppo.learning_rate") {
			c.PPO.LearningRate = min(c.PPO.LearningRate, 3e-3)
		}
	}
	if c.Algorithm == "ppo" && c.Imitate == "" && c.Init != "" {
		goOnGently(&c.PPO, float64(c.Steps)/stepsBehind(c.Init, c.Game), unset)
	}
	if hosted && unset("eval.games") {
		c.Eval.Games = min(c.Eval.Games, max(20, int(c.Steps/8000)))
	}
	if hosted && unset("eval.final_games") {
		c.Eval.FinalGames = min(c.Eval.FinalGames, max(400, int(c.Steps/400)))
	}
}

// FitBudget is Fit for a run whose evaluations have time for only so many games against each bot.
func (s Stack) FitBudget(c *training.Config, games int) {
	s.Fit(c)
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

// goOnGently suits a run that starts from a policy, and is ratio times as long as all the training behind that.
// A short run has no time to repair what large steps and much exploring would undo, so it joins the
// schedules near their end.
func goOnGently(c *training.PPOConfig, ratio float64, unset func(keys ...string) bool) {
	left := min(1, math.Sqrt(ratio)/2)
	join := func(key string, weight, endFactor *float64) {
		if unset(key, key+"_end_factor") {
			*weight = rounded(*weight * math.Pow(*endFactor, 1-left))
			*endFactor = rounded(math.Pow(*endFactor, left))
		}
	}
	join("ppo.entropy", &c.Entropy, &c.EntropyEndFactor)
	join("ppo.barrier", &c.Barrier, &c.BarrierEndFactor)
	if unset("ppo.learning_rate") {
		c.LearningRate = rounded(c.LearningRate * left)
	}
	if unset("ppo.optimism") {
		c.Optimism = rounded(c.Optimism * left)
	}
}

// rounded keeps three figures, for the sake of whoever reads the config.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return x
}

// stepsBehind returns how long a policy has trained in all, or 0 if it cannot be read, which the trainer reports.
func stepsBehind(name, game string) float64 {
	ref, err := agents.Open(name)
	if err != nil {
		return 0
	}
	p, _ := ref.Policy(game)
	if p == nil {
		return 0
	}
	return float64(p.Model().EarlierSteps + p.Model().Steps)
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
