package rollout

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/war"
	"github.com/trashgym/trashgym/internal/gametest"
	"github.com/trashgym/trashgym/internal/modeltest"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/ppo"
	"github.com/trashgym/trashgym/internal/simd"
)

func bot(name string, g env.Game) (env.Agent, error) { return bots.New(g.Spec().ID, name) }

func setUp(t *testing.T, newAgent NewAgent, games ...env.Game) (*Worker, *nn.Net) {
	t.Helper()
	tables, err := NewTables(games)
	if err != nil {
		t.Fatal(err)
	}
	net := modeltest.Random(games[0], 1).Net
	return NewWorker(tables, simd.Paths()[0], net.Shape, newAgent), net
}

func play(t *testing.T, w *Worker, job Job) *Result {
	t.Helper()
	r := new(Result)
	if err := w.Play(t.Context(), r, job); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAJobIsAPureFunction(t *testing.T) {
	games := []env.Game{gametest.New(t, "war"), gametest.New(t, "war", "players=4")}
	used, net := setUp(t, bot, games...)
	past := modeltest.Random(games[0], 2).Net
	for seed, job := range []Job{{}, {Past: past}, {Opponent: "random"}} {
		job.Net, job.Seed, job.Games, job.Lambda = net, uint64(seed), lanes+5, 0.9
		fresh, _ := setUp(t, bot, games...)
		a, b := play(t, used, job), play(t, fresh, job)
		if len(a.Steps) == 0 || !reflect.DeepEqual(a.Steps, b.Steps) || a.Margin != b.Margin {
			t.Errorf("job %d differs between a used worker and a new one", seed)
		}
	}
}

// With lambda 1 the return of a step is its seat's final reward.
func TestEverySeatGetsItsReward(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "war", "players=4"))
	for seed := range uint64(10) {
		var rewards []float64 // seat by seat, without repeats
		for _, s := range play(t, w, Job{Net: net, Seed: seed, Games: 1, Lambda: 1}).Steps {
			rewards = append(rewards, math.Round(3*float64(s.Return)))
		}
		if got := slices.Compact(slices.Sorted(slices.Values(rewards))); !slices.Equal(got, []float64{-1, 3}) {
			t.Fatalf("seed %d: three times the returns are %v, want those of a winner and of seats that are out", seed, got)
		}
	}
}

func TestATruncatedGameIsBootstrapped(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "war", "max_turns=3"))
	steps := play(t, w, Job{Net: net, Games: 1, Lambda: 1}).Steps
	if last := steps[len(steps)-1]; last.Value == 0 || last.Return != last.Value {
		t.Errorf("the last step has the value %g and the return %g", last.Value, last.Return)
	}
}

func TestAgainstAnOpponentOnlyTheLearnerLearns(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "war"))
	r := play(t, w, Job{Net: net, Opponent: "expert", Games: 100, Lambda: 1})
	wins := len(slices.DeleteFunc(slices.Clone(r.Steps), func(s ppo.Step) bool { return s.Return < 0 }))
	if r.Margin > -50 || wins > len(r.Steps)/3 {
		t.Errorf("noise has the margin %g over 100 games with the expert, and %d of its %d steps won", r.Margin, wins, len(r.Steps))
	}
}

func TestTablesGiveEqualSteps(t *testing.T) {
	tables, err := NewTables([]env.Game{gametest.New(t, "war"), gametest.New(t, "war", "players=3")})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := tables.odds[0]/tables.odds[1], 119.62/68.74; math.Abs(got/want-1) > 0.15 {
		t.Errorf("two seats are dealt %g times as often as three, want about %g", got, want)
	}
}

// eavesdropper counts what it hears.
type eavesdropper struct {
	env.Agent
	events map[string]int
}

func (e eavesdropper) Hear(table string, events []env.Event) { e.events[table] += len(events) }

func TestAListenerHearsEachOfItsTables(t *testing.T) {
	events := map[string]int{}
	w, net := setUp(t, func(name string, g env.Game) (env.Agent, error) {
		a, err := bot(name, g)
		return eavesdropper{a, events}, err
	}, gametest.New(t, "war"))
	play(t, w, Job{Net: net, Opponent: "random", Games: 30})
	for table, n := range events {
		if n == 0 {
			t.Errorf("nothing was heard at %s", table)
		}
	}
	if len(events) != 30 {
		t.Errorf("%d tables for 30 games", len(events))
	}
}

type cheat struct{}

func (cheat) Act(context.Context, env.View, *rand.Rand) (env.Action, error) { return -1, nil }

func TestFailuresEndTheJob(t *testing.T) {
	w, net := setUp(t, func(string, env.Game) (env.Agent, error) { return cheat{}, nil }, gametest.New(t, "war"))
	if err := w.Play(t.Context(), new(Result), Job{Net: net, Opponent: "cheat", Games: 5}); !errors.Is(err, env.ErrIllegal) {
		t.Errorf("an illegal move: %v", err)
	}
	net.Trunk[0].B[0] = float32(math.NaN())
	if err := w.Play(t.Context(), new(Result), Job{Net: net, Games: 5}); !errors.Is(err, ppo.ErrNotFinite) {
		t.Errorf("a NaN: %v", err)
	}
}
