package rollout

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/traders"
	_ "github.com/trashgym/trashgym/env/war"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func bot(name string, g env.Game) (env.Agent, error) { return bots.New(g.Spec().ID, name) }

func families(games ...env.Game) (all []*env.Family) {
	for _, g := range games {
		all = append(all, &env.Family{Example: g})
	}
	return all
}

func setUp(t *testing.T, newAgent NewAgent, games ...env.Game) (*Worker, *nn.Net) {
	t.Helper()
	mix, err := NewMix(context.Background(), families(games...), time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	net := modeltest.Random(games[0], 1).Net
	return NewWorker(mix, simd.Paths()[0], net.Shape, newAgent), net
}

// outcomes gives each step its seat's final reward, and shows each game to see.
type outcomes struct {
	see func(*Trajectory)
	all bool
}

func (o outcomes) SeesAll() bool { return o.all }

func (outcomes) Chances(dst []float64, logits []float32) ([]float64, bool) {
	return nn.Softmax(dst, logits, 1)
}

func (o outcomes) Append(dst []Sample, game *Trajectory) []Sample {
	if o.see != nil {
		o.see(game)
	}
	for _, m := range game.Moves {
		dst = append(dst, Sample{Step: m.Step, Return: float32(game.Rewards[m.Seat])})
	}
	return dst
}

func play(t *testing.T, w *Worker, job Job) *Result {
	t.Helper()
	r := new(Result)
	if job.Targets == nil {
		job.Targets = outcomes{}
	}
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
		job.Net, job.Seed, job.Games = net, uint64(seed), sideBySide+5
		fresh, _ := setUp(t, bot, games...)
		a, b := play(t, used, job), play(t, fresh, job)
		if len(a.Samples) == 0 || !reflect.DeepEqual(a.Samples, b.Samples) || a.Margin != b.Margin {
			t.Errorf("job %d differs between a used worker and a new one", seed)
		}
	}
}

func TestEverySeatGetsItsReward(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "war", "players=4"))
	for seed := range uint64(10) {
		var rewards []float64 // seat by seat, without repeats
		for _, s := range play(t, w, Job{Net: net, Seed: seed, Games: 1}).Samples {
			rewards = append(rewards, math.Round(3*float64(s.Return)))
		}
		if got := slices.Compact(slices.Sorted(slices.Values(rewards))); !slices.Equal(got, []float64{-1, 3}) {
			t.Fatalf("seed %d: three times the returns are %v, want those of a winner and of seats that are out", seed, got)
		}
	}
}

func TestAGameThatIsCutOffIsNotFinished(t *testing.T) {
	for rule, job := range map[string]Job{"max_turns=3": {Games: 2}, "max_turns=1000": {Games: 2, MaxSteps: 6}} {
		w, net := setUp(t, bot, gametest.New(t, "war", rule))
		job.Net, job.Targets = net, outcomes{see: func(game *Trajectory) {
			if game.Finished || len(game.Moves) == 0 {
				t.Errorf("%s: got %+v", rule, game)
			}
		}}
		if r := play(t, w, job); r.Truncated+r.Cut != 2 {
			t.Errorf("%s: %d games were truncated, and %d cut", rule, r.Truncated, r.Cut)
		}
	}
}

func TestLuckInPlayAddsNoBias(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "traders"))
	var sum, squares float64
	// One seat a game, since the luck of two would cancel.
	play(t, w, Job{Net: net, Opponent: "simple", Games: 2000, Targets: outcomes{see: func(game *Trajectory) {
		if len(game.Moves) > 0 {
			luck := game.Luck[game.Moves[0].Seat].Reward - game.Moves[0].Luck.Reward
			sum, squares = sum+luck, squares+luck*luck
		}
	}}})
	if squares < 100 || math.Abs(sum) > 4*math.Sqrt(squares) {
		t.Errorf("the luck sums to %g, and its squares to %g", sum, squares)
	}
}

func TestAgainstAnOpponentOnlyTheLearnerLearns(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "war"))
	r := play(t, w, Job{Net: net, Opponent: "expert", Games: 100})
	wins := len(slices.DeleteFunc(slices.Clone(r.Samples), func(s Sample) bool { return s.Return < 0 }))
	if r.Margin > -50 || wins > len(r.Samples)/3 {
		t.Errorf("noise has the margin %g over 100 games with the expert, and %d of its %d steps won", r.Margin, wins, len(r.Samples))
	}
}

func TestTablesGiveEqualSteps(t *testing.T) {
	mix, err := NewMix(context.Background(), families(gametest.New(t, "war"), gametest.New(t, "war", "players=3")), time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := mix.odds[0]/mix.odds[1], 119.62/68.74; math.Abs(got/want-1) > 0.15 {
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
	if err := w.Play(t.Context(), new(Result), Job{Net: net, Opponent: "cheat", Games: 5, Targets: outcomes{}}); !errors.Is(err, env.ErrIllegal) {
		t.Errorf("an illegal move: %v", err)
	}
	net.Trunk[0].B[0] = float32(math.NaN())
	if err := w.Play(t.Context(), new(Result), Job{Net: net, Games: 5, Targets: outcomes{}}); !errors.Is(err, nn.ErrNotFinite) {
		t.Errorf("a NaN: %v", err)
	}
}

// The same games are played with and without the other seats' observations being recorded.
func TestNoHiddenCardReachesAMove(t *testing.T) {
	for _, rules := range []string{"players=2", "players=4"} {
		w, net := setUp(t, bot, gametest.New(t, "war", rules))
		blind, seeing := play(t, w, Job{Net: net, Games: 30}), play(t, w, Job{Net: net, Games: 30, Targets: outcomes{all: true}})
		if len(blind.Samples) != len(seeing.Samples) {
			t.Fatalf("%s: there are %d steps, and %d for a critic", rules, len(blind.Samples), len(seeing.Samples))
		}
		for i, s := range seeing.Samples {
			if len(s.All.Index) <= len(s.Features.Index) {
				t.Fatalf("%s: the critic sees no more than the policy in %+v", rules, s)
			}
			if s.All = (simd.Sparse{}); !reflect.DeepEqual(s, blind.Samples[i]) {
				t.Fatalf("%s: the policy's step is %+v, and for a critic %+v", rules, blind.Samples[i], s)
			}
		}
	}
}

func TestEachGameDrawsItsRules(t *testing.T) {
	family, err := env.NewFamily("war", env.Rules{"players": "{uniform: [2, 5]}"})
	if err != nil {
		t.Fatal(err)
	}
	mix, err := NewMix(context.Background(), []*env.Family{family}, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	net, seats, opponents := modeltest.Random(family.Example, 1).Net, map[int]int{}, map[int]int{}
	w := NewWorker(mix, simd.Paths()[0], net.Shape, func(name string, g env.Game) (env.Agent, error) {
		opponents[g.Spec().Players]++
		return bot(name, g)
	})
	play(t, w, Job{Net: net, Opponent: "simple", Games: 40, Targets: outcomes{see: func(game *Trajectory) { seats[len(game.Rewards)]++ }}})
	opponents[family.Example.Spec().Players]-- // the first shows what kind of agent it is
	if len(seats) != 4 || !reflect.DeepEqual(seats, opponents) {
		t.Errorf("by their seats the games are %v, and the opponents were made for %v", seats, opponents)
	}
}

func TestAMixInAHurryTimesOneGame(t *testing.T) {
	kuhn := families(gametest.New(t, "kuhn"))
	whole, _ := NewMix(t.Context(), kuhn, time.Time{})
	hurried, err := NewMix(t.Context(), kuhn, time.Unix(1, 0))
	if err != nil || hurried.Decisions != 2 && hurried.Decisions != 3 || whole.Decisions == hurried.Decisions {
		t.Errorf("a game has %v decisions, and in a hurry %v: %v", whole.Decisions, hurried.Decisions, err)
	}
}
