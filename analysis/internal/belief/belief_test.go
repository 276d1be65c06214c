package belief

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func kuhnOptions(t *testing.T, reference string, pairs int) Options {
	g := gametest.New(t, "kuhn")
	entrant := must(must(agents.Open(reference)).Entrant(g))
	return Options{Game: g.(env.Dealer), Reference: entrant, Decisions: 2.3, Pairs: pairs}
}

func look(g env.Game, table env.State, seat int) *poker.View {
	v := g.NewView()
	table.Look(v, seat)
	return v.(*poker.View)
}

// kuhnTable returns the start of a hand with these cards.
func kuhnTable(g env.Game, first, second poker.Card) env.State {
	starts := g.(env.Enumerable).Starts()
	return starts[slices.IndexFunc(starts, func(o env.Outcome) bool {
		return look(g, o.State, 0).Card == first && look(g, o.State, 1).Card == second
	})].State
}

// kingAfter returns how often seat 1, with the queen, believes that seat 0 has the king after a move.
func kingAfter(t *testing.T, g env.Game, b Belief, move poker.Move) (share float64) {
	const n = 1000
	table := kuhnTable(g, poker.JackOfSpades, poker.QueenOfSpades)
	must(0, table.Step(move.Action()))
	must(0, b.Observe(t.Context(), 1, look(g, table, 1), poker.Call.Action()))
	world := b.Game().NewState()
	for _, w := range must(b.Draw(n, 1)) {
		must(0, w.Open(world))
		if look(g, world, 0).Card == poker.KingOfSpades {
			share += 1.0 / n
		}
	}
	return share
}

// In every equilibrium of Kuhn poker, seat 0 bets a king three times as often as a jack.
func TestABetSaysWhatItSaysAtARealTable(t *testing.T) {
	o := kuhnOptions(t, "expert", 40_000)
	expert, listed := must(o.Reference.New()), o.Game.(env.Enumerable)
	for name, test := range map[string]struct {
		belief Belief
		within float64
	}{
		"exact":           {NewExact(listed, expert), 0.01},
		"exact, by tries": {NewExact(listed, struct{ env.Agent }{expert}), 0.06},
		"weighted":        {must(NewWeighted(o.Game, must(Learn(t.Context(), o)))), 0.06},
	} {
		if got := kingAfter(t, o.Game, test.belief, poker.Raise); math.Abs(got-0.75) > test.within {
			t.Errorf("%s: the king has %.3f of the worlds", name, got)
		}
	}
}

func TestRandomPlaySaysNothing(t *testing.T) {
	o := kuhnOptions(t, "random", 20_000)
	weighted := must(NewWeighted(o.Game, must(Learn(t.Context(), o))))
	if got := kingAfter(t, o.Game, weighted, poker.Raise); math.Abs(got-0.5) > 0.06 {
		t.Errorf("the king has %.3f of the worlds", got)
	}
}

func TestAMoveThatTheReferenceNeverMakesRulesNothingOut(t *testing.T) {
	g := gametest.New(t, "kuhn")
	b := NewExact(g.(env.Enumerable), caller{})
	if got := kingAfter(t, g, b, poker.Raise); math.Abs(got-0.5) > 0.01 {
		t.Errorf("the king has %.3f of the worlds", got)
	}
}

// noKings never deals the king to the other seat.
type noKings struct{ env.Dealer }

func (g noKings) Deal(dst env.State, v env.View, seed uint64) error {
	for {
		if err := g.Dealer.Deal(dst, v, seed); err != nil || look(g, dst, 1-dst.Seat()).Card != poker.KingOfSpades {
			return err
		}
		seed = env.Derive(seed, 1)
	}
}

func TestADealerWithAHoleIsNotTrusted(t *testing.T) {
	o := kuhnOptions(t, "expert", 60_000)
	o.Game = noKings{o.Game}
	_, err := Learn(t.Context(), o)
	if _, ok := errors.AsType[Untrusted](err); !ok || !strings.Contains(err.Error(), "hardly ever") {
		t.Errorf("got %v", err)
	}
}

// reseeded deals as fairly as its Dealer, but other tables.
type reseeded struct{ env.Dealer }

func (g reseeded) Deal(dst env.State, v env.View, seed uint64) error {
	return g.Dealer.Deal(dst, v, ^seed)
}

func TestTheCacheChangesOnlyTheTime(t *testing.T) {
	o := kuhnOptions(t, "expert", 2000)
	want := must(Learn(t.Context(), o))
	learns := func(o Options, same bool) (learned bool) {
		t.Helper()
		o.Progress = func(int, int) { learned = true }
		if got := must(Learn(t.Context(), o)); reflect.DeepEqual(got, want) != same {
			t.Errorf("the weights are the same: %v", !same)
		}
		return learned
	}
	o.Cache, o.Threads = filepath.Join(t.TempDir(), "new"), 1
	if !learns(o, true) || learns(o, true) {
		t.Error("the weights are not learned just once")
	}
	file := must(filepath.Glob(filepath.Join(o.Cache, "*")))[0]
	must(0, os.Truncate(file, 1000))
	if !learns(o, true) || learns(o, true) {
		t.Error("a damaged file is not replaced")
	}

	edited, other, blocked := o, o, o
	edited.Game = reseeded{o.Game}
	other.Reference.New = kuhnOptions(t, "random", 0).Reference.New
	blocked.Cache = file
	if !learns(edited, false) || !learns(other, false) || !learns(blocked, true) {
		t.Error("an edited dealer, an edited bot or a folder that cannot be made finds weights in the cache")
	}
}

func TestAFullCacheLosesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "mine"+suffix), nil, 0o600))
	for i := range mostFiles + 3 {
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%064x%s", i, suffix)), nil, 0o600))
	}
	must(0, prune(dir))
	if left := must(os.ReadDir(dir)); len(left) != mostFiles+1 || left[mostFiles].Name() != "mine"+suffix {
		t.Errorf("%d files are left", len(left))
	}
}

func TestResamplingFollowsTheWeights(t *testing.T) {
	for seed := range uint64(20) {
		if got := resample([]float64{0, 3, 0, 1, 0}, 8, seed); !slices.Equal(got, []int{1, 1, 1, 1, 1, 1, 3, 3}) {
			t.Errorf("the picks are %v", got)
		}
	}
}

type caller struct{}

func (caller) Act(context.Context, env.View, *rand.Rand) (env.Action, error) {
	return poker.Call.Action(), nil
}
