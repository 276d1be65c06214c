package price

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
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

func entrant(name string, g env.Game) arena.Entrant { return must(must(agents.Open(name)).Entrant(g)) }

func optionsOf(t *testing.T, game, reference string, rules ...string) Options {
	g := gametest.New(t, game, rules...)
	return Options{Game: g, Reference: entrant(reference, g), Seed: 1}
}

// match plays an agent against the reference, and returns the games with only that agent to be priced.
func match(t *testing.T, o Options, agent arena.Entrant, games int) (r arena.Result, played []Game) {
	keep := func(g arena.Transcript) error {
		played = append(played, Game{g.Game, g.Seed, g.Actions, []bool{g.Seating[0] == 0, g.Seating[1] == 0}})
		return nil
	}
	m := arena.Match{Game: o.Game, Entrants: []arena.Entrant{agent, o.Reference}, Games: games, Seed: 2, Record: keep}
	return must(arena.Play(t.Context(), m)), played
}

func TestWorthsAreTheExactOnes(t *testing.T) {
	checkWorths(t, optionsOf(t, "leduc", "expert"), 8000, 0.15)
	checkWorths(t, optionsOf(t, "toss", "simple", "paper.count=1", "bottle.count=1", "can.count=0"), 3000, 0.03)
}

func TestVerdictsAreTheExactOnes(t *testing.T) {
	for _, o := range []Options{
		optionsOf(t, "leduc", "expert"),
		optionsOf(t, "toss", "expert", "paper.count=1", "bottle.count=0", "can.count=0", "paper.on_target=0.1,0.9,0.3"),
	} {
		_, games := match(t, o, entrant("random", o.Game), 30)
		truths := []*truth{newTruth(o, 0), newTruth(o, 1)}
		largest := 0.0
		for i, moves := range must(o.Moves(t.Context(), games, 300)).Games {
			for _, m := range moves {
				exact, got := truths[m.Seat].costs(games[i])[m.Decision], m.Verdict.Cost
				largest = max(largest, exact/math.Sqrt(got.Variance))
				if math.Abs(got.Mean-exact) > 4*math.Sqrt(got.Variance) {
					t.Errorf("in %+v decision %d costs %+v, and exactly %.4f", games[i], m.Decision, got, exact)
				}
			}
		}
		if largest < 6 {
			t.Errorf("the clearest cost is only %g standard errors", largest)
		}
	}
}

func TestAnEquilibriumHardlyEverBlunders(t *testing.T) {
	if n := falseBlunders(t, optionsOf(t, "leduc", "expert"), 100); n > 2 {
		t.Errorf("%d of 100 hands have a blunder", n)
	}
}

func TestNoiseIsNoBlunder(t *testing.T) {
	o := optionsOf(t, "leduc", "expert")
	_, games := match(t, o, o.Reference, 300)
	for _, moves := range must(o.Moves(t.Context(), games, 2)).Games {
		for _, m := range moves {
			if m.Verdict.Mistake != nil && m.Verdict.Mistake.Blunder {
				t.Errorf("two worlds find the blunder %+v", m.Verdict.Mistake)
			}
		}
	}
}

// lostOutcomes lists only the first of each move's outcomes.
type lostOutcomes struct{ env.Enumerable }

func (g lostOutcomes) Outcomes(s env.State, a env.Action) []env.Outcome {
	return []env.Outcome{{State: g.Enumerable.Outcomes(s, a)[0].State, Chance: 1}}
}

type failingDealer struct{ env.Game }

func (failingDealer) Deal(env.State, env.View, uint64) error { return errors.New("out of cards") }

func TestWorldsThatCannotBeTrustedGiveNoVerdicts(t *testing.T) {
	o := optionsOf(t, "leduc", "expert")
	_, games := match(t, o, entrant("random", o.Game), 20)
	trusted := must(o.Moves(t.Context(), games, 10))
	for reason, g := range map[string]env.Game{
		"env.Dealer":                 struct{ env.Game }{o.Game},
		"out of cards":               failingDealer{o.Game},
		"lack a table that was play": lostOutcomes{o.Game.(env.Enumerable)},
	} {
		o.Game = g
		prices := must(o.Moves(t.Context(), games, 10))
		if !strings.Contains(prices.Missing, reason) {
			t.Errorf("%T: the reason is %q", g, prices.Missing)
		}
		for i, moves := range trusted.Games {
			for j, want := range moves {
				want.Verdict = nil
				if prices.Games[i][j] != want {
					t.Errorf("%T: got %+v, want %+v", g, prices.Games[i][j], want)
				}
			}
		}
	}
}

// clumsy takes the useless good in one move of four, and otherwise any.
type clumsy struct{}

func (clumsy) Act(_ context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if a, _ := env.RandomAction(v, rng); rng.IntN(4) > 0 {
		return a, nil
	}
	return useless, nil
}

func TestRealCostsAddUpToWhatAMatchGaveAway(t *testing.T) {
	o := optionsOf(t, "market", "random")
	o.Game = struct{ env.Game }{o.Game}
	agent := arena.Entrant{Name: "clumsy", New: func() (env.Agent, error) { return clumsy{}, nil }}
	r, games := match(t, o, agent, 20_000)
	var costs Ratio
	for _, moves := range must(o.Moves(t.Context(), games[:600], 100)).Games {
		cost := 0.0
		for _, m := range moves {
			cost += m.RealCost
		}
		costs.Add(cost, 1)
	}
	rate := r.Agents[0].WinRate
	lost := FromCI95(0.5-rate.Value, [2]float64{rate.Low, rate.High})
	gap := costs.Estimate(1).Less(lost).CI95()
	if lost.Mean < 0.2 || gap[0] > 0 || gap[1] < 0 || gap[1]-gap[0] > 0.16 {
		t.Errorf("the costs are %+v, and the match gave away %+v", costs.Estimate(1), lost)
	}
}

func TestASurveyFindsTheStrongCardAndTheUseless(t *testing.T) {
	o := optionsOf(t, "market", "random")
	survey := must(o.Survey(t.Context(), 200))
	first, last := survey.Actions[0], survey.Actions[len(survey.Actions)-1]
	if first.Name != "good_3" || first.CI95[0] <= survey.Actions[1].CI95[1] || first.Offered != 16*200 || first.Chosen == 0 {
		t.Errorf("the first action is %+v", first)
	}
	if last.Name != "good_7" || last.CI95[1] >= 0 {
		t.Errorf("the last action is %+v", last)
	}
	o.Threads = 1
	if !reflect.DeepEqual(must(o.Survey(t.Context(), 200)), survey) {
		t.Error("one thread gives other figures")
	}
}
