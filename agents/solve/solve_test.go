package solve_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func build(t testing.TB, id string, rules ...string) *solve.Tree {
	t.Helper()
	tree, err := solve.New(t.Context(), gametest.New(t, id, rules...))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func bot(t testing.TB, id, name string) env.Strategy {
	t.Helper()
	s, err := bots.New(id, name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func exploit(t testing.TB, tree *solve.Tree, s env.Strategy) solve.Report {
	t.Helper()
	report, err := tree.Exploit(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// stated is a strategy that only states its probabilities.
type stated func(dst []float64, v env.View)

func (stated) Act(context.Context, env.View, *rand.Rand) (env.Action, error) {
	return 0, errors.ErrUnsupported
}

func (s stated) Probabilities(_ context.Context, dst [][]float64, views []env.View) error {
	for i, v := range views {
		s(dst[i], v)
	}
	return nil
}

// The figures are OpenSpiel's.
func TestPublishedFigures(t *testing.T) {
	for _, c := range []struct {
		id             string
		size           solve.Size
		uniform, value float64
	}{
		{"kuhn", solve.Size{Views: 12, Decisions: 24, Endings: 30}, 11.0 / 12, -1.0 / 18},
		{"leduc", solve.Size{Views: 936, Decisions: 3780, Endings: 5520}, 4.747222222222222, -0.085606424078},
	} {
		tree := build(t, c.id)
		if tree.Size() != c.size {
			t.Errorf("%s has %+v, want %+v", c.id, tree.Size(), c.size)
		}
		if r := exploit(t, tree, bot(t, c.id, "random")); !near(r.NashConv, c.uniform, 1e-9) || r.Exploitability != r.NashConv/2 {
			t.Errorf("uniform play in %s: %+v, want NashConv %g", c.id, r, c.uniform)
		}
		r := exploit(t, tree, bot(t, c.id, "expert"))
		t.Logf("CFR+ in %s: %+v", c.id, r)
		// The true value lies between the two best responses.
		if !near(r.Value, c.value, 1e-3) || r.NashConv > 1e-3 || r.BestResponse[0] < c.value || -r.BestResponse[1] > c.value {
			t.Errorf("CFR+ in %s: %v, want the value %g", c.id, r, c.value)
		}
	}
}

func TestEachViewIsAskedOnce(t *testing.T) {
	tree, asked, calls := build(t, "leduc"), map[string]bool{}, 0
	exploit(t, tree, stated(func(dst []float64, v env.View) {
		asked[v.String()], dst[v.Legal().Nth(0)] = true, 1
		calls++
	}))
	if want := tree.Size().Views; calls != want || len(asked) != want {
		t.Errorf("%d questions about %d views, want %d", calls, len(asked), want)
	}
}

func TestBadProbabilitiesShowTheView(t *testing.T) {
	tree := build(t, "kuhn")
	for want, row := range map[string][]float64{
		"sum to 0.5":           {0, 0.5, 0},
		"sum to 0 ":            {0, 0, 0},
		"sum to +Inf":          {0, math.Inf(1), 0},
		"call the probability": {0, math.NaN(), 0},
		"probability -1":       {0, -1, 0},
		"illegal action":       {0.25, 0.5, 0.25},
	} {
		_, err := tree.Exploit(t.Context(), stated(func(dst []float64, _ env.View) { copy(dst, row) }))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "You are Seat") {
			t.Errorf("%v: %v", row, err)
		}
	}
}

type oneKey struct{ env.Enumerable }

func (oneKey) Key(env.State) string { return "" }

type lostStart struct{ env.Enumerable }

func (g lostStart) Starts() []env.Outcome { return g.Enumerable.Starts()[1:] }

func TestRefusals(t *testing.T) {
	kuhn := gametest.New(t, "kuhn").(env.Enumerable)
	for want, g := range map[error]env.Game{solve.ErrNotEnumerable: struct{ env.Game }{kuhn}, solve.ErrTooBig: gametest.New(t, "toss", "can.count=10", "paper.count=10")} {
		if _, err := solve.New(t.Context(), g); !errors.Is(err, want) || !input.IsBad(err) {
			t.Errorf("%v, want %v", err, want)
		}
	}
	for want, g := range map[string]env.Game{"come round": oneKey{kuhn}, "sum to 0.83": lostStart{kuhn}} {
		if _, err := solve.New(t.Context(), g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, building := solve.New(ctx, kuhn)
	_, exploiting := build(t, "kuhn").Exploit(ctx, bot(t, "kuhn", "random"))
	if !errors.Is(building, context.Canceled) || !errors.Is(exploiting, context.Canceled) {
		t.Errorf("after a cancel: %v and %v", building, exploiting)
	}
}

// Each listed outcome must come up in real play as often as its chance says, and no other.
func TestOutcomesAgreeWithPlay(t *testing.T) {
	const games = 20_000
	type tally struct{ seen, mean, variance float64 }
	for _, g := range []env.Game{
		gametest.New(t, "kuhn"), gametest.New(t, "leduc"), gametest.New(t, "toss", "paper.count=1", "bottle.count=0", "can.count=1"),
	} {
		game, tallies := g.(env.Enumerable), map[string]tally{}
		table, view, rng := game.NewState(), game.NewView(), rand.New(rand.NewPCG(1, 1))
		record := func(outcomes []env.Outcome) {
			reached, listed := game.Key(table), false
			for _, o := range outcomes {
				key := game.Key(o.State)
				if len(outcomes) == 1 {
					listed = key == reached
					break
				}
				c := tallies[key]
				c.mean, c.variance = c.mean+o.Chance, c.variance+o.Chance*(1-o.Chance)
				if key == reached {
					c.seen, listed = c.seen+1, true
				}
				tallies[key] = c
			}
			if !listed {
				t.Fatalf("%s: play reached %q, which is not listed", g.Spec().ID, reached)
			}
		}
		starts := game.Starts()
		for seed := range uint64(games) {
			table.Reset(seed)
			for record(starts); table.Status() == env.Running; {
				table.Look(view, table.Seat())
				a := view.Legal().Nth(rng.IntN(view.Legal().Count()))
				outcomes := game.Outcomes(table, a)
				if err := table.Step(a); err != nil {
					t.Fatal(err)
				}
				record(outcomes)
			}
		}
		for key, c := range tallies {
			if !near(c.seen, c.mean, 4.5*math.Sqrt(c.variance)) {
				t.Errorf("%s: %q: %+v", g.Spec().ID, key, c)
			}
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, id := range []string{"leduc", "toss"} {
		b.Run("New/"+id, func(b *testing.B) {
			for b.Loop() {
				build(b, id)
			}
		})
		b.Run("Exploit/"+id, func(b *testing.B) {
			tree := build(b, id)
			for b.Loop() {
				exploit(b, tree, bot(b, id, "random"))
			}
		})
	}
}
