package ppo

import (
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

func move(seat int, value float32) rollout.Move {
	return rollout.Move{Seat: seat, Step: rollout.Step{Value: value}}
}

func TestAdvantages(t *testing.T) {
	for _, c := range []struct {
		name      string
		truncated bool
		lambda    float32
		want      []float32
	}{
		{"the outcome alone", false, 1, []float32{1, 0.5, 0.75}},
		{"one step ahead", false, 0, []float32{0.5, -0.25, 0.75}},
		{"between", false, 0.5, []float32{0.5625, 0.125, 0.75}},
		{"truncated", true, 1, []float32{0.25, -0.25, 0}},
	} {
		game := &rollout.Trajectory{
			Moves:    []rollout.Move{move(0, 0), move(0, 0.5), move(1, 9), move(0, 0.25), move(1, 9)},
			Finished: !c.truncated, Rewards: []float64{1, -1}, Luck: make([]env.Luck, 2),
		}
		for i, s := range (Targets{Lambda: c.lambda}).Append(nil, game)[:3] {
			if s.Advantage != c.want[i] || s.Return != s.Value+c.want[i] {
				t.Errorf("%s: step %d has advantage %g and return %g, want advantage %g", c.name, i, s.Advantage, s.Return, c.want[i])
			}
		}
	}
}

func TestAStepLosesTheLuckUpToItsSeatsNextDecision(t *testing.T) {
	game := &rollout.Trajectory{Moves: []rollout.Move{move(0, 0.5), move(1, 0), move(0, -0.5)}, Finished: true, Rewards: []float64{1, -1}, Luck: make([]env.Luck, 2)}
	plain := Targets{}.Append(nil, game)
	game.Moves[0].Luck = env.Luck{Surprise: -0.125, Reward: 0.125}  // before the seat's first decision, so it counts for none
	game.Moves[2].Luck = env.Luck{Surprise: -0.375, Reward: -0.125} // a win at the odds 0.25 did not come
	game.Luck[0] = env.Luck{Surprise: 0.125, Reward: 0.375}         // and one at the odds 0.5 did
	for i, s := range (Targets{}).Append(nil, game) {
		if have, want := plain[i].Advantage-s.Advantage, [...]float32{-0.25 * (1 - 0.5), 0.5 * (1 + 0.5), 0}[i]; have != want {
			t.Errorf("sample %d has the luck %v, want %v", i, have, want)
		}
	}
}

func TestNormalise(t *testing.T) {
	batch := []sample{{Sample: &rollout.Sample{Advantage: 1, Return: -2}}, {Sample: &rollout.Sample{Advantage: 3, Return: 2}}}
	if explained := normalise(batch, 0); explained != 0.75 || batch[0].Advantage != -1 || batch[1].Advantage != 1 {
		t.Errorf("explained %g, advantages %g and %g", explained, batch[0].Advantage, batch[1].Advantage)
	}
	lone := []sample{{Sample: &rollout.Sample{Advantage: 5}}}
	if explained := normalise(lone, 0); explained != 0 || lone[0].Advantage != 0 {
		t.Errorf("one step: explained %g, advantage %g", explained, lone[0].Advantage)
	}
}

func TestOptimismFavoursAMoveThatSometimesWorks(t *testing.T) {
	for optimism, favoured := range map[float32]bool{0: false, 0.9: true} {
		var batch []sample
		for _, advantage := range []float32{1, -3, 0} { // the move twice, and a safe one
			batch = append(batch, sample{Sample: &rollout.Sample{Advantage: advantage}})
		}
		normalise(batch, optimism)
		if risky := (batch[0].Advantage + batch[1].Advantage) / 2; risky > batch[2].Advantage != favoured {
			t.Errorf("with optimism %g it has %g, and the safe one %g", optimism, risky, batch[2].Advantage)
		}
		if batch[0].Return != 0 || batch[1].Return != 3*optimism {
			t.Errorf("with optimism %g its returns are raised by %g and %g", optimism, batch[0].Return, batch[1].Return)
		}
	}
}

func TestScoresAreNotTakenForTheOthersLoss(t *testing.T) {
	net := nn.New(nn.Shape{Inputs: 2, Hidden: []int{1}, Actions: 1})
	kernels, err := simd.Active()
	if err != nil {
		t.Fatal(err)
	}
	game := &rollout.Trajectory{
		Moves: []rollout.Move{move(0, 0), move(1, 0)}, Finished: true,
		Rewards: []float64{5, 3}, Luck: make([]env.Luck, 2),
	}
	samples := Targets{Lambda: 1, Critic: NewCritic(kernels, net)}.Append(nil, game)
	if len(samples) != 2 || samples[0].Return != 5 || samples[1].Return != 3 || samples[1].Reward != 3 {
		t.Errorf("got %+v", samples)
	}
}
