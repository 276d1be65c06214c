package bench

import (
	"context"
	"time"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/training"
)

// Training is the speed of a whole run with the settings of the reference job.
type Training struct {
	Game           string  `json:"game"`
	Threads        int     `json:"threads"`
	StepsPerSecond float64 `json:"steps_per_second"`
}

// Learning is the shortest run with a game's own config that was seen to beat its best bot, or else the longest that was tried.
type Learning struct {
	Game    string  `json:"game"`
	Threads int     `json:"threads"`
	Steps   int64   `json:"steps"`
	Seconds float64 `json:"seconds"`
	Passed  bool    `json:"passed"` // the whole interval lies above an even result
	Points  bool    `json:"points"` // the mean reward counts, and not the win rate
	training.Score
}

func timeTraining(ctx context.Context, g env.Game, d time.Duration, threads int) (Training, error) {
	spec := g.Spec()
	c := training.DefaultConfig(spec.ID)
	c.Rules, c.Steps, c.Time, c.Threads = spec.Rules, 1e12, max(d, 1), threads
	c.Net.Hidden, c.PPO.Batch, c.PPO.Minibatch, c.PPO.Epochs = referenceHidden, 16384, 1024, 4
	c.Optimizer, c.Critic.Hidden, c.Eval.Points, c.Eval.FinalGames = "adam", nil, 0, 0
	summary, err := train(ctx, c)
	return Training{spec.ID, threads, summary.StepsPerSecond}, err
}

// timeLearning doubles the steps up to the config's own. Each try is a run of its own, since a policy
// is at its best only where its schedules end.
func timeLearning(ctx context.Context, g env.Game, threads int) (l Learning, _ error) {
	const fewestSteps = 250_000
	spec := g.Spec()
	c, err := configs.For(spec.ID)
	if err != nil {
		return l, err
	}
	most := c.Steps
	c.Rules, c.Tables, c.Threads, c.Eval.Points = spec.Rules, nil, threads, 0
	for c.Steps = min(fewestSteps, most); !l.Passed && l.Steps < most; c.Steps = min(2*c.Steps, most) {
		summary, err := train(ctx, c)
		if err != nil {
			return l, err
		}
		e := summary.Evaluation
		l = Learning{Game: spec.ID, Threads: threads, Steps: c.Steps, Seconds: summary.Seconds, Points: e.Points, Score: e.Opponents[len(e.Opponents)-1]}
		l.Passed = e.Lead(l.Score) > 0
	}
	return l, nil
}

func train(ctx context.Context, c training.Config) (training.Summary, error) {
	c.Keep = 0
	dir, err := scratch.Folder("bench")
	if err != nil {
		return training.Summary{}, err
	}
	defer dir.Remove() //nolint:errcheck // The next command tries again.
	return training.Run(ctx, c, training.Options{Dir: dir.Path})
}
