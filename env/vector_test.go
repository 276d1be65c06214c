package env_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func newVector(g env.Game) (*env.Vector, *env.Buffers, []*env.Env) {
	envs := []*env.Env{env.NewEnv(g), must(env.NewSeatEnv(g, env.NoSeat, random)), env.NewEnv(g)}
	v := must(env.NewVector(envs...))
	return v, v.NewBuffers(), envs
}

func row[T any](buffer []T, i int) []T { return buffer[i*len(buffer)/3 : (i+1)*len(buffer)/3] }

// lowest fills actions with each table's lowest legal one.
func lowest(actions []env.Action, b *env.Buffers) []env.Action {
	for i := range actions {
		actions[i] = env.Action(slices.Index(row(b.Masks, i), true))
	}
	return actions
}

func succeed(t *testing.T, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestVectorReportsWhatItsTablesDo(t *testing.T) {
	g := newTrash(t, "max_turns=12")
	v, b, envs := newVector(g)
	_, _, twins := newVector(g)
	mask, terminated, truncated, starts := make([]bool, len(g.Spec().Actions)), 0, 0, map[string]bool{}
	succeed(t, v.Reset(b, 1))
	for range 100 {
		for i, twin := range twins {
			now := must(twin.CopyFrom(envs[i]))
			now.Mask.Bools(mask)
			if over(now) || b.Seats[i] != now.Seat || !slices.Equal(row(b.Observations, i), now.Observation) || !slices.Equal(row(b.Masks, i), mask) {
				t.Fatalf("row %d is not the decision at its table", i)
			}
		}
		actions := lowest(make([]env.Action, 3), b)
		succeed(t, v.Step(b, actions))
		for i, twin := range twins {
			want := must(twin.Step(actions[i]))
			if b.Terminated[i] != want.Terminated || b.Truncated[i] != want.Truncated || !slices.Equal(row(b.Rewards, i), want.Rewards) {
				t.Fatalf("row %d does not report the step %v", i, *want)
			}
			if !over(want) {
				continue
			}
			if b.FinalSeats[i] != want.Seat || !slices.Equal(row(b.FinalObservations, i), want.Observation) {
				t.Fatalf("row %d does not show the end of its game", i)
			}
			starts[envs[i].View().String()] = true
			if want.Truncated {
				truncated++
			} else {
				terminated++
			}
		}
	}
	if terminated == 0 || truncated == 0 || len(starts) < (terminated+truncated)/2 {
		t.Errorf("%d games ended and %d were cut off, with %d different ones after them", terminated, truncated, len(starts))
	}
}

func TestOneSeedFixesAVector(t *testing.T) {
	v, _, _ := newVector(newTrash(t))
	run := func(seed uint64) *env.Buffers {
		b := v.NewBuffers()
		b.Rewards[0], b.Terminated[0], b.Truncated[0] = 1, true, true
		succeed(t, v.Reset(b, seed))
		if b.Rewards[0] != 0 || b.Terminated[0] || b.Truncated[0] || slices.Equal(row(b.Observations, 0), row(b.Observations, 2)) {
			t.Error("Reset left an old ending, or dealt two tables alike")
		}
		for range 50 {
			succeed(t, v.Step(b, lowest(make([]env.Action, 3), b)))
		}
		return b
	}
	if first := run(1); reflect.DeepEqual(first, run(2)) || !reflect.DeepEqual(first, run(1)) {
		t.Error("the games do not follow the seed")
	}
}

func TestOneIllegalActionMovesNoTable(t *testing.T) {
	v, b, envs := newVector(newTrash(t))
	succeed(t, v.Reset(b, 1))
	before, actions := envs[0].View().String(), lowest(make([]env.Action, 3), b)
	actions[2] = 99
	if err := v.Step(b, actions); !errors.Is(err, env.ErrIllegal) || !strings.HasPrefix(err.Error(), "table 2") || envs[0].View().String() != before {
		t.Errorf("%v, and table 0 is now\n%s", err, envs[0].View())
	}
}

func TestVectorRefusesWhatDoesNotFit(t *testing.T) {
	v, b, envs := newVector(newTrash(t))
	for i, tables := range [][]*env.Env{nil, {nil}, {envs[0], envs[0]}, {envs[0], env.NewEnv(newTrash(t, "players=3"))}} {
		if _, err := env.NewVector(tables...); err == nil {
			t.Errorf("list %d of tables was taken", i)
		}
	}
	if err := v.Step(b, make([]env.Action, 3)); !needsReset(err) {
		t.Errorf("a step before Reset gives %v", err)
	}
	succeed(t, v.Reset(b, 1))
	actions := lowest(make([]env.Action, 3), b)
	if v.Step(b, actions[:2]) == nil {
		t.Error("two actions were taken for three tables")
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[env.Buffers]()) {
		short := *b
		reflect.ValueOf(&short).Elem().FieldByIndex(field.Index).SetLen(1)
		for _, err := range []error{v.Reset(&short, 1), v.Step(&short, actions)} {
			if err == nil || !strings.Contains(err.Error(), "buffer "+field.Name) {
				t.Errorf("a short %s gives %v", field.Name, err)
			}
		}
	}
}

func TestPlayAllocatesNothing(t *testing.T) {
	v, b, _ := newVector(newTrash(t))
	actions := make([]env.Action, 3)
	allocs := testing.AllocsPerRun(3, func() {
		succeed(t, v.Reset(b, 1))
		for range 100 {
			succeed(t, v.Step(b, lowest(actions, b)))
		}
	})
	if allocs > 0 {
		t.Errorf("%g allocations in 100 steps of both forms of Env", allocs)
	}
}
