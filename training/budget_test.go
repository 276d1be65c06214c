package training

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// slowed returns options under which a batch takes as long as cost says, and a game of an evaluation 10 ms.
// The tests here run on a clock that only sleep moves, so they do not depend on the machine.
func slowed(t *testing.T, cost func() time.Duration) Options {
	return Options{Dir: t.TempDir(), OnProgress: func(p Progress) {
		switch {
		case p.Done > 0:
		case p.Unit == "steps":
			time.Sleep(cost())
		case p.Unit == "games":
			time.Sleep(time.Duration(p.Total) * 10 * time.Millisecond)
		}
	}}
}

func TestABudgetIsKeptAndItsRunRepeats(t *testing.T) {
	const budget = 2 * time.Minute
	for name, later := range map[string]time.Duration{"steady": 2, "slowing down": 6, "speeding up": 1} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				o := slowed(t, func() time.Duration {
					if time.Since(start) > budget/2 {
						return later * time.Second
					}
					return 2 * time.Second
				})
				c := small(t, "threads=1", "eval.points=4", "eval.games=50", "eval.final_games=90", "league.past=0.5")
				plans := 0
				o.Budget = Budget{budget, func(c *Config, _ int) { c.PPO.Entropy = 100 / float64(c.Steps) }}
				o.OnPlan = func(planned Config) { c, plans = planned, plans+1 }
				first := train(t, c, o)
				if took := time.Since(start); (took - budget).Abs() > budget/10 {
					t.Errorf("took %v", took)
				}
				saved := must(ReadSaved(o.Dir))
				if first.Steps != c.Steps || saved.Config.Steps != c.Steps || first.Evaluation == nil {
					t.Errorf("did %d steps of %d, and saved a plan of %d", first.Steps, c.Steps, saved.Config.Steps)
				}
				if plans == 1 && name != "steady" {
					t.Error("the plan never changed")
				}
				if !bytes.Equal(weights(first), weights(train(t, saved.Config, Options{Repeat: saved}))) {
					t.Error("the repeat has other weights")
				}
			})
		})
	}
}

func TestABudgetExtendsAFinishedRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := small(t, "threads=1")
		o := slowed(t, func() time.Duration { return time.Second })
		train(t, c, o)
		start := time.Now()
		o.Resume, o.Budget.Time = true, 30*time.Second
		if s := train(t, c, o); s.Steps < 3*c.Steps || (time.Since(start)-o.Budget.Time).Abs() > 3*time.Second {
			t.Errorf("came to %d steps in %v", s.Steps, time.Since(start))
		}
	})
}

func TestABudgetThatTheEvaluationsWouldUseUpIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := slowed(t, func() time.Duration { return time.Second })
		o.Budget.Time = time.Minute
		refused(t, small(t, "threads=1", "eval.final_games=100k"), o, "leaves no time to learn")

		train(t, small(t, "threads=1"), Options{Dir: o.Dir, OnProgress: o.OnProgress})
		o.Resume = true
		refused(t, small(t, "threads=1", "eval.final_games=100k"), o, "leaves no time to learn")
	})
}

func TestALongRunSaysEarlyHowLongItWillTake(t *testing.T) {
	for cost, want := range map[time.Duration]string{time.Minute: "about 10 minutes", time.Second: ""} {
		synctest.Test(t, func(t *testing.T) {
			var log bytes.Buffer
			o := slowed(t, func() time.Duration { return cost })
			o.Log = slog.New(slog.NewTextHandler(&log, nil))
			train(t, small(t, "threads=1"), o)
			if !strings.Contains(log.String(), want) || strings.Count(log.String(), "--budget") != min(len(want), 1) {
				t.Errorf("with %v a batch, it logged %q", cost, log.String())
			}
		})
	}
}
