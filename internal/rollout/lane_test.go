package rollout

import (
	"math"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/traders"
	"github.com/trashgym/trashgym/internal/gametest"
	"github.com/trashgym/trashgym/internal/ppo"
)

// luckyTable gives each seat whatever luck a test sets.
type luckyTable struct {
	env.State
	luck [2]env.Luck
}

func (t *luckyTable) Luck(seat int) env.Luck { return t.luck[seat] }

func TestAStepGetsTheLuckUpToItsSeatsNextDecision(t *testing.T) {
	table := new(luckyTable)
	l := lane{table: table, steps: make([][]ppo.Step, 2), luck: make([]env.Luck, 2)}
	decide := func(seat int, value float32) {
		l.settleLuck(seat)
		l.steps[seat] = append(l.steps[seat], ppo.Step{Value: value})
	}
	table.luck[0] = env.Luck{Surprise: -0.125, Reward: 0.125} // before the seat's first decision, so it counts for none
	decide(0, 0.5)
	decide(1, 0)
	table.luck[0] = env.Luck{Surprise: -0.375, Reward: -0.125} // a win at the odds 0.25 did not come
	decide(0, -0.5)
	table.luck[0] = env.Luck{Surprise: 0.125, Reward: 0.375} // and one at the odds 0.5 did
	l.settleLuck(0)
	l.settleLuck(1)
	have := [3]float32{l.steps[0][0].Luck, l.steps[0][1].Luck, l.steps[1][0].Luck}
	if want := [3]float32{-0.25 * (1 - 0.5), 0.5 * (1 + 0.5), 0}; have != want {
		t.Errorf("the steps have the luck %v, want %v", have, want)
	}
}

func TestLuckInPlayAddsNoBias(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "traders"))
	// One seat a game, since the luck of two would cancel.
	var sum, squares float64
	for _, s := range play(t, w, Job{Net: net, Opponent: "simple", Games: 2000, Lambda: 1}).Steps {
		sum, squares = sum+float64(s.Luck), squares+float64(s.Luck*s.Luck)
	}
	if squares < 100 || math.Abs(sum) > 4*math.Sqrt(squares) {
		t.Errorf("the luck sums to %g, and its squares to %g", sum, squares)
	}
}
