package configs_test

import (
	"fmt"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

// tightrope is a game, a table and a view. One who leans against the wind for its whole length scores 1, and any other 0.
type tightrope struct {
	Wind   env.Action
	spec   env.Spec
	chance env.Rand
	left   int
	fallen bool
}

func (r *tightrope) Spec() env.Spec           { return r.spec }
func (r *tightrope) NewState() env.State      { return new(tightrope) }
func (r *tightrope) NewView() env.View        { return new(tightrope) }
func (r *tightrope) Look(dst env.View, _ int) { *dst.(*tightrope) = *r }
func (r *tightrope) CopyFrom(src env.State)   { *r = *src.(*tightrope) }
func (r *tightrope) Validate() error          { return nil }
func (r *tightrope) String() string           { return fmt.Sprintln(r.Wind) }
func (r *tightrope) over() bool               { return r.fallen || r.left == 0 }

func (r *tightrope) Reset(seed uint64) {
	*r = tightrope{left: 30}
	r.chance.Seed(seed)
}

func (r *tightrope) Step(a env.Action) error {
	r.fallen, r.Wind = a != r.Wind, env.Action(r.chance.IntN(3))
	r.left--
	return nil
}

func (r *tightrope) Seat() int {
	if r.over() {
		return env.NoSeat
	}
	return 0
}

func (r *tightrope) Status() env.Status {
	if r.over() {
		return env.Finished
	}
	return env.Running
}

func (r *tightrope) Result(dst *env.Result) {
	if dst.SetScores(1); r.fallen {
		dst.SetScores(0)
	}
}

func (r *tightrope) Legal() env.Mask {
	if r.over() {
		return env.Mask{}
	}
	return env.MaskOf(0, 1, 2)
}

func (r *tightrope) Encode(dst []float32) {
	clear(dst)
	dst[r.Wind] = 1
}

func TestAGameInWhichRandomPlayNeverScoresIsLearned(t *testing.T) {
	testenv.Long(t)
	d := env.Definition{ID: "tightrope", New: func(o *env.Options) (env.Game, error) {
		o.Int("players", 1, 1, 1, "the number of seats")
		return &tightrope{spec: env.Spec{
			ID: "tightrope", Players: 1, Payoff: env.Scores, Rules: o.Resolved(), RulesVersion: 1, LayoutVersion: 1,
			Actions: []string{"left", "ahead", "right"}, Segments: []env.Segment{{Name: "wind", Size: 3}},
		}}, nil
	}}
	c := asStranger(t, d, "steps=30k eval.points=0 eval.final_games=200")
	c.Game = d.ID
	remove, err := env.Add(d)
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	summary, err := training.Run(t.Context(), c, training.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if score := summary.Evaluation.Opponents[0].MeanReward; score < 0.9 {
		t.Errorf("the policy scores %g", score)
	}
}
