package price

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// In the test's market every good is always on offer. One is far too good, and one useless.
const strong, useless = 3, 7

func init() {
	prices := slices.Repeat([]int{4, 5, 6, 5}, gametest.Stalls/4)
	prices[strong], prices[useless] = 10, 0
	env.Register(gametest.Market("market", gametest.Stalls, prices...))
}

func optionsOf(t *testing.T, game string) Options {
	g := gametest.New(t, game)
	return Options{Game: g, Reference: must(must(agents.Open("random")).Entrant(g)), Seed: 1}
}

// clumsy takes the useless good in one move of four, and otherwise any.
type clumsy struct{}

func (clumsy) Act(_ context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if a, _ := env.RandomAction(v, rng); rng.IntN(4) > 0 {
		return a, nil
	}
	return useless, nil
}

// match plays an agent against the reference, and returns the games with only that agent to be reviewed.
func match(t *testing.T, o Options, agent arena.Entrant, games int) (r arena.Result, played []Game) {
	r = must(arena.Play(t.Context(), arena.Match{Game: o.Game, Entrants: []arena.Entrant{agent, o.Reference}, Games: games, Seed: 2, Record: func(g arena.Transcript) error {
		played = append(played, Game{g.Game, g.Seed, g.Actions, []int{-g.Seating[0], -g.Seating[1]}})
		return nil
	}}))
	return r, played
}

func TestCostsAddUpToWhatAMatchGaveAway(t *testing.T) {
	o := optionsOf(t, "market")
	r, games := match(t, o, arena.Entrant{Name: "clumsy", New: func() (env.Agent, error) { return clumsy{}, nil }}, 20_000)
	review := must(o.Review(t.Context(), []string{"clumsy"}, games[:300], 30))
	a, rate := review.Agents[0], r.Agents[0].WinRate
	lost := FromCI95(0.5-rate.Value, [2]float64{rate.Low, rate.High})
	if ci := FromCI95(a.GameCost, a.GameCostCI95).Less(lost).CI95(); lost.Mean < 0.2 || ci[0] > 0 || ci[1] < 0 || ci[1]-ci[0] > 0.12 {
		t.Errorf("the costs are %+v, and the match gave away %+v", a.Costs, lost)
	}
	if a.Decisions != 8*300 || math.Abs(a.MeanCost*8-a.GameCost) > 1e-9 || a.Blunders == 0 || review.Points {
		t.Errorf("got %+v and %+v", a, a.Costs)
	}
	if m := review.Moves[0]; m.Played != "good_7" || m.Gain < 0.1 || !m.Blunder {
		t.Errorf("the worst move is %+v", m)
	}
}

// expected returns a seat's mean reward if all play at random, in a game with no chance after the deal.
func expected(g env.Game, table env.State, seat int, first ...env.Action) (mean float64) {
	if table.Seat() == env.NoSeat {
		var r env.Result
		table.Result(&r)
		return r.Rewards[seat]
	}
	if first == nil {
		first = env.AppendLegal(nil, look(g, table))
	}
	for _, a := range first {
		next := g.NewState()
		next.CopyFrom(table)
		_ = next.Step(a) // it is legal
		mean += expected(g, next, seat) / float64(len(first))
	}
	return mean
}

func TestKuhnsCostsAreTheExactOnes(t *testing.T) {
	const n = 2000
	o := optionsOf(t, "kuhn")
	p := &player{game: o.Game, spec: o.Game.Spec(), agent: must(o.Reference.New()), points: must(InPoints(o.Game))}
	largest, world := 0.0, o.Game.NewState()
	for i, v := range must(env.SampleViews(o.Game, 40)) {
		for _, a := range env.AppendLegal(nil, v) {
			exact := 0.0
			for _, seed := range worldsOf(uint64(i), firstLook, n) {
				if err := o.Game.(env.Dealer).Deal(world, v, seed); err != nil {
					t.Fatal(err)
				}
				exact += (expected(o.Game, world, world.Seat()) - expected(o.Game, world, world.Seat(), a)) / n
			}
			got := must(p.judge(t.Context(), v, a, uint64(i), n)).Cost
			if largest = max(largest, exact); math.Abs(got.Mean-exact) > 4*math.Sqrt(got.Variance) || got.Variance > 2e-3 {
				t.Errorf("%s: action %d costs %+v, and exactly %.4f", v, a, got, exact)
			}
		}
	}
	if largest < 1 {
		t.Errorf("folding a king costs 1.5, and the largest cost is %g", largest)
	}
}

func TestNoiseIsNoBlunder(t *testing.T) {
	remove := must(env.Add(gametest.Market("flat", 2*gametest.Stalls, slices.Repeat([]int{5, 5, 5, 5, 5, 5, 5, 6}, 5)...)))
	defer remove()
	o := optionsOf(t, "flat") // the cheap goods, which are nearly all, cost under 0.1
	_, games := match(t, o, o.Reference, 100)
	for _, m := range must(o.Review(t.Context(), []string{"random"}, games, 4)).Moves {
		if m.Blunder {
			t.Errorf("four worlds find the blunder %+v", m)
		}
	}
}

func TestASurveyFindsTheStrongCardAndTheUseless(t *testing.T) {
	o := optionsOf(t, "market")
	actions := must(o.Survey(t.Context(), 200, false))
	first, last := actions[0], actions[len(actions)-1]
	if first.Name != "good_3" || last.Name != "good_7" || first.CI95[0] <= actions[1].CI95[1] || last.CI95[1] >= 0 || first.Offered != 16*200 || first.Chosen == 0 {
		t.Errorf("of %d actions the first is %+v, and the last %+v", len(actions), first, last)
	}
	if o.Threads = 1; !reflect.DeepEqual(must(o.Survey(t.Context(), 200, false)), actions) {
		t.Error("one thread gives other figures")
	}
}
