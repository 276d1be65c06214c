package training

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// slowGame takes a millisecond for each move. The tests play it on a simulated clock.
type slowGame struct{ env.Game }

type slowState struct{ env.State }

func (g slowGame) NewState() env.State { return slowState{g.Game.NewState()} }

func (s slowState) Step(a env.Action) error {
	time.Sleep(time.Millisecond)
	return s.State.Step(a)
}

func init() {
	market := gametest.Market("slow", 40)
	env.Register(env.Definition{ID: market.ID, New: func(o *env.Options) (env.Game, error) {
		return slowGame{must(market.New(o))}, nil
	}})
}

func slow(t *testing.T, settings ...string) Config {
	return small(t, append([]string{"game=slow", "threads=1", "eval.points=20", "eval.final_games=2k"}, settings...)...)
}

func TestTimeBoundsTheWholeRun(t *testing.T) {
	for name, c := range map[string]Config{
		"final games": slow(t, "time=14s", "steps=1M"),
		"first batch": slow(t, "time=14s", "steps=1M", "ppo.batch=20k"),
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			s := train(t, c, Options{})
			if took := time.Since(start); took > c.Time || took < c.Time*3/4 {
				t.Errorf("%s: a run of %v took %v", name, c.Time, took)
			}
			if s.Evaluation == nil || s.Evaluation.Opponents[0].Games < 16 {
				t.Errorf("%s: the evaluation is %+v", name, s.Evaluation)
			}
		})
	}
}

func TestABatchThatTimeCutsShortIsPlayedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unlimited := slow(t, "steps=4k", "ppo.batch=4k", "eval.points=0", "eval.final_games=0")
		limited := unlimited
		limited.Time = 6 * time.Second
		stopped := train(t, limited, Options{})
		resumed := train(t, unlimited, Options{Dir: stopped.Run, Resume: true})
		if stopped.Steps != 0 || !bytes.Equal(weights(resumed), weights(train(t, unlimited, Options{}))) {
			t.Errorf("it stopped at step %d, or that changed the weights", stopped.Steps)
		}
	})
}

func TestTheShortestLimitGivesOneUpdateHoweverSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := train(t, slow(t, "time=1ns", "eval.points=0", "eval.final_games=200"), Options{})
		if len(must(ReadMetrics(s.Run))) != 1 || s.Evaluation.Opponents[0].Games != 200 {
			t.Errorf("got %+v", s)
		}
	})
}

func TestAmpleTimeLeavesTheEvaluationAsItIs(t *testing.T) {
	c := small(t, "steps=100", "eval.final_games=300")
	want := train(t, c, Options{}).Evaluation.Opponents[0]
	c.Time = time.Hour
	if got := train(t, c, Options{}).Evaluation.Opponents[0]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
