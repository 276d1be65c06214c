package search_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/internal/search"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
	_ "github.com/trashgym/trashgym/env/toss"
	_ "github.com/trashgym/trashgym/env/traders"
	_ "github.com/trashgym/trashgym/env/trash"
	_ "github.com/trashgym/trashgym/env/war"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// guides returns none, a random network, and the shipped policy if there is one.
func guides(t testing.TB, g env.Game) []*policy.Policy {
	all := []*policy.Policy{nil, must(policy.Parse(modeltest.File(t, modeltest.Random(g, 1))))}
	if id := g.Spec().ID; slices.Contains(checkpoints.Games(), id) {
		all = append(all, must(checkpoints.Policy(id)))
	}
	return all
}

// decisions returns views from random play.
func decisions(g env.Game, n int) (views []env.View) {
	table, rng := g.NewState(), seeded(1)
	for table.Reset(0); len(views) < n; {
		if table.Status() != env.Running {
			table.Reset(rng.Uint64())
			continue
		}
		v := g.NewView()
		table.Look(v, table.Seat())
		views = append(views, v)
		must(0, table.Step(v.Legal().Nth(rng.IntN(v.Legal().Count()))))
	}
	return views
}

func TestPlaysLegallyAtEveryTable(t *testing.T) {
	for game, most := range map[string]int{"trash": 6, "war": 5, "traders": 6, "kuhn": 2, "leduc": 2} {
		for players := 2; players <= most; players++ {
			g := must(env.New(game, env.Rules{"players": fmt.Sprint(players)}))
			for _, guide := range guides(t, g) {
				var seats []env.Agent
				for seat := range players {
					seats = append(seats, must(search.New(g, guide, 1+3*seat)))
				}
				gametest.Play(t, g, 1, 1, seats...)
			}
		}
	}
}

func TestAMoveDependsOnlyOnTheViewAndTheChance(t *testing.T) {
	g := must(env.New("war", nil))
	for _, guide := range guides(t, g) {
		used := must(search.New(g, guide, 60))
		for i, v := range decisions(g, 40) {
			fresh := must(search.New(g, guide, 60))
			if have, want := must(used.Act(t.Context(), v, seeded(7))), must(fresh.Act(t.Context(), v, seeded(7))); have != want {
				t.Fatalf("decision %d: a used searcher chose %d, and a new one %d", i, have, want)
			}
		}
	}
}

// counter is a game that counts its deals, and ends a context after some.
type counter struct {
	env.Dealer
	deals, limit int
	cancel       func()
}

func (c *counter) Deal(dst env.State, v env.View, seed uint64) error {
	if c.deals++; c.deals == c.limit {
		c.cancel()
	}
	return c.Dealer.Deal(dst, v, seed)
}

func TestKeepsToItsBudget(t *testing.T) {
	g := &counter{Dealer: must(env.New("traders", nil)).(env.Dealer)}
	for _, guide := range guides(t, g) {
		for _, budget := range []int{1, 2, 3, 7, 50} {
			agent, most := must(search.New(g, guide, budget)), 0
			for _, v := range decisions(g, 40) {
				g.deals = 0
				must(agent.Act(t.Context(), v, seeded(1)))
				most = max(most, g.deals)
			}
			if most > budget || most < budget-1 {
				t.Errorf("the longest search ran %d simulations of %d", most, budget)
			}
		}
	}
}

func TestStopsWhenTheContextEnds(t *testing.T) {
	g := &counter{Dealer: must(env.New("war", nil)).(env.Dealer), limit: 5}
	v := decisions(g, 1)[0]
	for _, guide := range guides(t, g)[:2] {
		ctx, cancel := context.WithCancel(t.Context())
		g.deals, g.cancel = 0, cancel
		agent := must(search.New(g, guide, 500))
		if _, err := agent.Act(ctx, v, seeded(1)); !errors.Is(err, context.Canceled) || g.deals != g.limit {
			t.Errorf("after %d deals: %v", g.deals, err)
		}
		fresh := must(search.New(g, guide, 500))
		if must(agent.Act(t.Context(), v, seeded(1))) != must(fresh.Act(t.Context(), v, seeded(1))) {
			t.Error("the interrupted search changed the next one")
		}
	}
}

func TestDoesNotAllocate(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	for _, game := range []string{"trash", "war", "traders"} {
		g := must(env.New(game, nil))
		for _, guide := range guides(t, g) {
			agent, views, rng := must(search.New(g, guide, 100)), decisions(g, 10), new(env.Rand)
			source := rand.New(rng)
			allocations := testing.AllocsPerRun(3, func() {
				rng.Seed(1) // so that the first run has grown every buffer
				for _, v := range views {
					must(agent.Act(t.Context(), v, source))
				}
			})
			if allocations > 5 { // a pool may have been emptied
				t.Errorf("%s: %v allocations in ten moves", game, allocations)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := search.New(must(env.New("toss", nil)), nil, 1); !input.IsBad(err) || !strings.Contains(err.Error(), "cannot play toss") {
		t.Errorf("toss: %v", err)
	}
	g := must(env.New("war", nil))
	table, idle := g.NewState(), g.NewView()
	table.Reset(1)
	table.Look(idle, 1-table.Seat())
	for _, guide := range guides(t, g) {
		for _, v := range []env.View{idle, decisions(must(env.New("trash", nil)), 1)[0]} {
			if _, err := must(search.New(g, guide, 10)).Act(t.Context(), v, seeded(1)); err == nil {
				t.Errorf("it moved on\n%s", v)
			}
		}
	}
}

// A random network's values are noise, so what search adds to one comes from the ends of games.
func TestBeatsWhatItIsBuiltOn(t *testing.T) {
	for _, c := range []struct {
		game   string
		guided bool
		games  int
	}{{"war", false, 30}, {"traders", true, 120}} {
		g := must(env.New(c.game, nil))
		var guide *policy.Policy
		var rival env.Agent = must(bots.New(c.game, "random"))
		if c.guided {
			guide = guides(t, g)[1]
			rival = guide
		}
		wins := gametest.Play(t, g, c.games, 1, must(search.New(g, guide, 40)), rival).FirstWins
		t.Logf("%+v: %.3f ± %.3f", c, wins.Value(), 2*wins.StdErr())
		if wins.Value()-2*wins.StdErr() <= 0.5 {
			t.Errorf("%+v: that is not clearly over half", c)
		}
	}
}

func BenchmarkAct(b *testing.B) {
	g := must(env.New("war", nil))
	for i, guide := range guides(b, g) {
		b.Run([]string{"unguided", "small", "trained"}[i], func(b *testing.B) {
			agent, views, rng := must(search.New(g, guide, search.DefaultSimulations)), decisions(g, 100), seeded(1)
			for i := 0; b.Loop(); i++ {
				must(agent.Act(b.Context(), views[i%len(views)], rng))
			}
		})
	}
}
