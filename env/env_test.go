package env_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/trash"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func newTrash(t *testing.T, rules ...string) env.Game { return gametest.New(t, "trash", rules...) }

// must is for calls that fail only if the test's premises do.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type agentFunc func(v env.View, rng *rand.Rand) (env.Action, error)

func (f agentFunc) Act(_ context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	return f(v, rng)
}

var random agentFunc = func(v env.View, rng *rand.Rand) (env.Action, error) {
	return v.Legal().Nth(rng.IntN(v.Legal().Count())), nil
}

func over(step *env.TimeStep) bool { return step.Terminated || step.Truncated }

// finish takes the lowest legal action to the end of the game, and returns each step as text.
func finish(e *env.Env, step *env.TimeStep) (story []string) {
	for ; !over(step); step = must(e.Step(step.Mask.Nth(0))) {
		story = append(story, fmt.Sprint(*step))
	}
	return append(story, fmt.Sprint(*step))
}

func TestEnvFollowsTheTable(t *testing.T) {
	g := newTrash(t, "players=3", "max_turns=18")
	e, table, view := env.NewEnv(g), g.NewState(), g.NewView()
	endings := map[env.Status]int{}
	for seed := range uint64(40) {
		if table.Reset(seed); table.Status() != env.Running {
			continue
		}
		want := env.TimeStep{Observation: make([]float32, e.Spec().ObservationSize()), Rewards: make([]float64, 3)}
		for step := must(e.Reset(seed)); ; step = must(e.Step(want.Mask.Nth(0))) {
			if table.Status() == env.Running {
				want.Seat = table.Seat()
			} else {
				var r env.Result
				table.Result(&r)
				want.Rewards, want.Terminated, want.Truncated = r.Rewards, table.Status() == env.Finished, table.Status() == env.Truncated
			}
			table.Look(view, want.Seat)
			view.Encode(want.Observation)
			want.Mask, want.Legal = view.Legal(), slices.Collect(view.Legal().All())
			if fmt.Sprint(*step, e.View()) != fmt.Sprint(want, view) {
				t.Fatalf("seed %d:\n%v\nwant\n%v", seed, *step, want)
			}
			if over(step) {
				break
			}
			if err := table.Step(want.Mask.Nth(0)); err != nil {
				t.Fatal(err)
			}
		}
		endings[table.Status()]++
		if rewards := slices.Sorted(slices.Values(want.Rewards)); !slices.Equal(rewards, map[bool][]float64{true: {-0.5, -0.5, 1}, false: {0, 0, 0}}[want.Terminated]) {
			t.Errorf("seed %d: a %s game pays %v", seed, table.Status(), want.Rewards)
		}
	}
	if endings[env.Finished] == 0 || endings[env.Truncated] == 0 {
		t.Errorf("the games ended only as %v", endings)
	}
}

func TestGamesWithoutADecisionAreDealtAgain(t *testing.T) {
	g := newTrash(t, "slots=2")
	table, empty := g.NewState(), 0
	for _, e := range []*env.Env{env.NewEnv(g), must(env.NewSeatEnv(g, 1, random))} {
		for seed := range uint64(30) {
			if table.Reset(seed); table.Status() != env.Running {
				empty++
			}
			if step := must(e.Reset(seed)); over(step) || step.Mask.Count() < 2 {
				t.Fatalf("seed %d starts with %v", seed, *step)
			}
		}
	}
	if empty == 0 {
		t.Error("no game needed a new deal")
	}
}

func TestATableThatNeverAsksIsRefused(t *testing.T) {
	for _, e := range []*env.Env{env.NewEnv(newTrash(t, "slots=1", "max_turns=1")), must(env.NewSeatEnv(newTrash(t, "max_turns=1"), 1, random))} {
		if _, err := e.Reset(1); !input.IsBad(err) || !strings.Contains(err.Error(), "never asks for a decision") {
			t.Errorf("%s: %v", e.Spec().Rules, err)
		}
	}
}

func TestIllegalActionsChangeNothing(t *testing.T) {
	e := must(env.NewSeatEnv(newTrash(t), 0, random))
	want := finish(e, must(e.Reset(1)))
	step := must(e.Reset(1))
	for a := env.Action(-1); a <= env.MaxActions; a++ {
		if step.Mask.Has(a) {
			continue
		}
		if _, err := e.Step(a); !errors.Is(err, env.ErrIllegal) {
			t.Fatalf("action %d gives %v", a, err)
		}
	}
	if !slices.Equal(finish(e, step), want) {
		t.Error("the game went differently")
	}
}

func needsReset(err error) bool { return err != nil && strings.Contains(err.Error(), "call Reset") }

func TestStepNeedsAGame(t *testing.T) {
	g := newTrash(t)
	e := env.NewEnv(g)
	_, before := e.Step(0)
	_, copied := env.NewEnv(g).CopyFrom(e)
	finish(e, must(e.Reset(1)))
	if _, after := e.Step(0); !needsReset(before) || !needsReset(copied) || !needsReset(after) {
		t.Errorf("before a game: %v; a copy then: %v; after it: %v", before, copied, after)
	}
}

func TestSeatEnvSeatsEverybody(t *testing.T) {
	for seat, want := range map[int]int{0: 1, 2: 1, env.NoSeat: 6} {
		var seating [3]byte
		named := func(name byte) agentFunc {
			return func(v env.View, rng *rand.Rand) (env.Action, error) {
				seating[v.(*trash.View).Seat] = name
				return random(v, rng)
			}
		}
		e := must(env.NewSeatEnv(newTrash(t, "players=3", "hands=3"), seat, named('a'), named('b')))
		seatings := map[string]bool{}
		for seed := range uint64(50) {
			seating = [3]byte{}
			for step := must(e.Reset(seed)); !over(step); step = must(e.Step(step.Mask.Nth(0))) {
				seating[step.Seat] = '*'
			}
			seatings[string(seating[:])] = true
		}
		if len(seatings) != want || !seatings[map[int]string{0: "*ab", 2: "ab*", env.NoSeat: "b*a"}[seat]] {
			t.Errorf("seat %d gives the seatings %v", seat, seatings)
		}
	}
}

func TestSeatEnvRefusesBadSeating(t *testing.T) {
	for _, c := range []struct {
		seat      int
		opponents []env.Agent
	}{{0, nil}, {0, []env.Agent{nil}}, {0, []env.Agent{random, random}}, {2, []env.Agent{random}}, {-2, []env.Agent{random}}} {
		if _, err := env.NewSeatEnv(newTrash(t), c.seat, c.opponents...); !input.IsBad(err) {
			t.Errorf("seat %d with %d opponents gives %v", c.seat, len(c.opponents), err)
		}
	}
}

func TestAnOpponentsFaultIsNotTheCallers(t *testing.T) {
	for _, fault := range []error{nil, context.Canceled, fmt.Errorf("my own move is an %w", env.ErrIllegal)} {
		broken := false
		e := must(env.NewSeatEnv(newTrash(t, "match=ladder"), 0, agentFunc(func(v env.View, rng *rand.Rand) (env.Action, error) {
			if broken {
				return 99, fault
			}
			return random(v, rng)
		})))
		step, err := e.Reset(1)
		for broken = true; err == nil; {
			step, err = e.Step(step.Mask.Nth(0))
		}
		if errors.Is(err, env.ErrIllegal) || !strings.HasPrefix(err.Error(), "opponent in seat 1") || errors.Is(err, context.Canceled) != errors.Is(fault, context.Canceled) {
			t.Errorf("%v is reported as %v", fault, err)
		}
		if _, err := e.Step(0); !needsReset(err) {
			t.Errorf("after %v, Step gives %v", fault, err)
		}
	}
}

func TestCopiesPlayOnAlike(t *testing.T) {
	g := newTrash(t, "players=3", "hands=2")
	original, twin := must(env.NewSeatEnv(g, env.NoSeat, random, random)), must(env.NewSeatEnv(g, env.NoSeat, random, random))
	for seed := range uint64(5) {
		step := must(original.Step(must(original.Reset(seed)).Mask.Nth(0)))
		if !slices.Equal(finish(twin, must(twin.CopyFrom(original))), finish(original, step)) {
			t.Errorf("seed %d: the copy went its own way", seed)
		}
	}
}

// listener keeps what it hears, by table.
type listener struct {
	agentFunc
	heard map[string][]env.Event
}

func (l listener) Hear(table string, events []env.Event) {
	l.heard[table] = append(l.heard[table], events...)
}

func TestListenersHearEachEventOnce(t *testing.T) {
	g := newTrash(t, "hands=3")
	l := listener{func(v env.View, _ *rand.Rand) (env.Action, error) { return v.Legal().Nth(0), nil }, map[string][]env.Event{}}
	e, twin := must(env.NewSeatEnv(g, 0, l)), must(env.NewSeatEnv(g, 0, l))
	finish(e, must(e.Reset(1)))
	step := must(e.Reset(1))
	for range 3 {
		step = must(e.Step(step.Mask.Nth(0)))
	}
	finish(twin, must(twin.CopyFrom(e)))
	finish(e, step)

	var log env.Log
	var want []env.Event
	table, view := g.NewState().(env.Narrator), g.NewView()
	table.SetLog(&log)
	for table.Reset(1); table.Status() == env.Running; {
		if table.Seat() == 1 {
			want = log.Seen(1, 0)
		}
		table.Look(view, table.Seat())
		if err := table.Step(view.Legal().Nth(0)); err != nil {
			t.Fatal(err)
		}
	}
	if len(l.heard) != 3 {
		t.Errorf("two games and a copy have %d names", len(l.heard))
	}
	for name, events := range l.heard {
		if !slices.Equal(events, want) {
			t.Errorf("table %s told %d events, want the %d up to the listener's last decision", name, len(events), len(want))
		}
	}
}
