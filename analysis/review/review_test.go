package review_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// match plays two agents, and returns the games with the first one selected.
func match(t *testing.T, g env.Game, games int, names ...string) (result arena.Result, played []record.Game) {
	m := arena.Match{Game: g, Games: games, Seed: 5}
	for _, name := range names {
		m.Entrants = append(m.Entrants, must(must(agents.Open(name)).Entrant(g)))
	}
	m.Record = func(t arena.Transcript) error {
		game := record.Game{Number: t.Game, Table: g, Deal: t.Seed, Actions: t.Actions}
		for _, agent := range t.Seating {
			game.Agents = append(game.Agents, names[agent])
			game.Selected = append(game.Selected, agent == 0)
		}
		played = append(played, game)
		return nil
	}
	return must(arena.Play(t.Context(), m)), played
}

func by(t *testing.T, reference string, games []record.Game, worlds int) review.Report {
	return must(review.Games(t.Context(), games, must(agents.Open(reference)), review.Options{Worlds: worlds}))
}

func TestAnAgentsCostsAddUpToWhatItGaveAway(t *testing.T) {
	result, games := match(t, gametest.New(t, "kuhn"), 100_000, "random", "expert")
	r := by(t, "expert", games[:2000], 4)
	a, lost := r.Agents[0], -result.Agents[0].MeanReward
	reach := a.GameCostCI95[1] - a.GameCost
	if len(r.Agents) != 1 || !r.Points || math.Abs(a.GameCost-lost) > 1.5*reach || reach > lost/2 {
		t.Errorf("the agents are %+v, and the match gave away %g", r.Agents, lost)
	}
	if math.Abs(a.MeanCost*float64(a.Decisions)-a.GameCost*2000) > 1e-6 {
		t.Errorf("the moves of %+v do not add up to its games", a)
	}
}

func TestIntervalsFromFewGamesHoldTheTruth(t *testing.T) {
	const runs = 100
	_, games := match(t, gametest.New(t, "leduc"), 8*runs, "random", "random")
	for _, n := range []int{1, 2, 8} {
		held := 0
		for some := range slices.Chunk(games[:n*runs], n) {
			ci := by(t, "random", some, 4).Agents[0].GameCostCI95
			if ci[0] <= 0 && ci[1] >= 0 {
				held++
			}
		}
		if held < 0.95*runs {
			t.Errorf("with %d games, %d of %d intervals hold the true 0", n, held, runs)
		}
	}
}

func TestOneGameIsPricedWithoutItsLuck(t *testing.T) {
	_, games := match(t, gametest.New(t, "kuhn"), 20, "expert", "expert")
	for _, g := range games {
		a := by(t, "expert", []record.Game{g}, 400).Agents[0]
		if math.Abs(a.GameCost) > 0.3 || a.GameCostCI95[1]-a.GameCost > 0.3 {
			t.Errorf("game %d of an equilibrium has %+v", g.Number, a)
		}
	}
}

func TestEveryDecisionIsListedWithABetterMoveOnlyIfThereIsOne(t *testing.T) {
	_, games := match(t, gametest.New(t, "kuhn"), 20, "random", "expert")
	r := by(t, "expert", games, 200)
	mistakes := 0
	for _, d := range r.Decisions {
		game := games[slices.IndexFunc(games, func(g record.Game) bool { return g.Number == d.Game })]
		other := d.Best != game.Actions[d.Decision-1]
		if d.Agreement == 0 && !other || d.Agreement > 0.5 && other || d.Mistake && d.Cost.CI95[0] <= 0 {
			t.Errorf("got %+v, which cost %v", d, d.Cost)
		}
		if d.Mistake {
			mistakes++
		}
	}
	if len(r.Decisions) != r.Agents[0].Decisions || mistakes != len(r.Moves) || mistakes == 0 {
		t.Errorf("%d decisions have %d mistakes in %+v", len(r.Decisions), mistakes, r)
	}

	war := struct{ env.Game }{gametest.New(t, "war", "players=5", "max_turns=20")}
	_, games = match(t, war, 1, slices.Repeat([]string{"random"}, 5)...)
	for _, d := range by(t, "random", games[:1], 25).Decisions {
		if d.Best != games[0].Actions[d.Decision-1] || d.Cost != nil {
			t.Errorf("random play, without worlds, has %+v", d)
		}
	}
}

func TestGamesUnderOtherRulesAreReviewedTogether(t *testing.T) {
	_, short := match(t, gametest.New(t, "toss", "paper.count=1", "bottle.count=0", "can.count=0"), 2, "simple", "expert")
	_, long := match(t, gametest.New(t, "toss", "paper.count=2", "bottle.count=0", "can.count=0"), 2, "simple", "expert")
	r := by(t, "expert", []record.Game{short[0], long[0], short[1]}, 10)
	if r.Games != 3 || len(r.Agents) != 1 || r.Agents[0].Decisions != 2+4+2 || r.Missing != "" {
		t.Errorf("got %+v", r)
	}
}

func TestAGameWithoutWorldsHasCostsAndAReason(t *testing.T) {
	_, games := match(t, struct{ env.Game }{gametest.New(t, "kuhn")}, 1000, "random", "expert")
	r := by(t, "expert", games, 25)
	if !strings.Contains(r.Missing, "env.Dealer") || len(r.Moves) > 0 || r.Agents[0].GameCostCI95[0] <= 0 {
		t.Errorf("got %+v", r)
	}
}

func TestAGameThatCannotBePlayedIsRefused(t *testing.T) {
	_, games := match(t, gametest.New(t, "kuhn"), 2, "random", "expert")
	for want, change := range map[string]func(*record.Game){
		"illegal action": func(g *record.Game) { g.Actions = []env.Action{0} },
		"is over after":  func(g *record.Game) { g.Actions = append(slices.Clone(g.Actions), 1) },
		"needs a Table":  func(g *record.Game) { g.Selected = nil },
	} {
		g := games[0]
		change(&g)
		_, err := review.Games(t.Context(), []record.Game{g}, must(agents.Open("expert")), review.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
