package ppo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// echo returns a critic whose value is its one unseen input, if that is not negative.
func echo() *Critic {
	net := nn.New(CriticShape(nn.Shape{Inputs: 1}, []int{1}))
	net.Trunk[0].W.Row(1)[0], net.Head.W.Row(1)[0] = 1, 1
	return NewCritic(simd.Paths()[0], net)
}

func TestWithACriticTheReturnsOfTwoSeatsRunOverBoth(t *testing.T) {
	for seats, want := range map[int][]float32{
		2: {-0.25 - 0.5 + 0.5*(1+0.5*0.25), -0.75 - 0.25 - 0.5*0.25, 0.25},
		3: {0.75 - 0.5 + 0.5*0.25, 0.25, -1 - 0.25}, // seat by seat
	} {
		game := &rollout.Trajectory{Finished: true, ZeroSum: true, Rewards: []float64{1, -1, 0}[:seats], Luck: make([]env.Luck, seats)}
		for i, value := range []float32{0.5, 0.25, 0.75} {
			m := move(i%2, 9) // the policy's own value counts for nothing
			m.All = simd.Sparse{Index: []int32{1}, Value: []float32{value}}
			game.Moves = append(game.Moves, m)
		}
		var have []float32
		for _, s := range (Targets{Lambda: 0.5, Critic: echo()}).Append(nil, game) {
			if have = append(have, s.Advantage); s.Return != s.Advantage+s.All.Value[0] {
				t.Errorf("%d seats: got %+v", seats, s)
			}
		}
		if !slices.Equal(have, want) {
			t.Errorf("%d seats: the advantages are %v, want %v", seats, have, want)
		}
	}
}

func TestTheCriticsGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 0))
	critic, samples := NewCritic(simd.Paths()[0], nn.Random(nn.Shape{Inputs: shape.Inputs, Hidden: []int{8}, Actions: 1}, rng)), randomSteps(rng, nn.Rows+5, 0.3)
	moves := make([]rollout.Move, len(samples))
	for i, s := range samples {
		s.All = s.Features
		moves[i].Step = s.Step
	}
	loss := func() (sum float64) {
		critic.revalue(moves)
		for i, m := range moves {
			sum += math.Pow(float64(m.Value-samples[i].Return), 2) / 2
		}
		return sum
	}
	grad := nn.New(critic.Net.Shape)
	critic.addGradient(grad, samples, 1)
	for unit := range 8 {
		const h = 0.01
		weight := &critic.Net.Head.W.Row(1)[unit]
		*weight += h
		above := loss()
		*weight -= 2 * h
		want := (above - loss()) / (2 * h)
		*weight += h
		if have := float64(grad.Head.W.Row(1)[unit]); !(math.Abs(have-want) < 1e-2) || have == 0 {
			t.Errorf("unit %d has the derivative %g, and %g by differences", unit, have, want)
		}
	}
}

func TestWithACriticTheReturnsOfATeamRunOverItsSeats(t *testing.T) {
	// Seats 0, 1 and 2 move in turn, at the values 0.5, 0.25 and 0.75.
	for _, c := range []struct {
		teams   []int
		rewards []float64
		want    []float32 // each move's return, which with lambda 0 is the value of the next position
	}{
		{[]int{0, 1, 0, 1}, []float64{1, -1, 1, -1}, []float32{-0.25, -0.75, 1}},
		{[]int{0, 1, 1}, []float64{1, -0.5, -0.5}, []float32{-0.5, 0.75, -0.5}},
		{[]int{1, 1, 0}, []float64{-0.5, -0.5, 1}, []float32{0.25, -0.375, 1}},
		{[]int{0, 1, 0, 2}, []float64{0.5, -0.5, 0.5, -0.5}, []float32{0.75, 0.5, -0.5}}, // team by team
	} {
		game := &rollout.Trajectory{Finished: true, ZeroSum: true, Teams: c.teams, Rewards: c.rewards, Luck: make([]env.Luck, len(c.teams))}
		for seat, value := range []float32{0.5, 0.25, 0.75} {
			game.Moves = append(game.Moves, rollout.Move{Seat: seat, Step: rollout.Step{All: simd.Sparse{Index: []int32{1}, Value: []float32{value}}}})
		}
		var have []float32
		for _, s := range (Targets{Critic: echo()}).Append(nil, game) {
			if have = append(have, s.Return); s.Return != s.Advantage+s.All.Value[0] {
				t.Errorf("teams %v: got %+v", c.teams, s)
			}
		}
		if !slices.Equal(have, c.want) {
			t.Errorf("teams %v: the returns are %v, want %v", c.teams, have, c.want)
		}
	}
}
