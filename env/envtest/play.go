package envtest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func (s *suite) checkSpec() error {
	spec := s.spec
	if err := errors.Join(spec.CheckSeats(), spec.CheckPayoff()); err != nil {
		return err
	}
	switch {
	case spec.Rules["players"] != strconv.Itoa(spec.Players):
		return fmt.Errorf("it has %d players, and the rule players=%q", spec.Players, spec.Rules["players"])
	case spec.RulesVersion < 1 || spec.LayoutVersion < 1:
		return errors.New("versions start at 1")
	case !spec.SendsJSON() && (len(spec.Actions) < 2 || len(spec.Segments) == 0):
		return errors.New("it needs two actions and a segment")
	case len(slices.Compact(slices.Sorted(slices.Values(spec.Actions)))) != len(spec.Actions):
		return errors.New("two actions have one name")
	}
	names := map[string]bool{"": true}
	for _, segment := range spec.Segments {
		if names[segment.Name] || segment.Size < 1 || len(segment.Fields) == 0 || segment.Encoding == "" {
			return fmt.Errorf("segment %q needs a name of its own, a size, fields and an encoding", segment.Name)
		}
		names[segment.Name] = true
	}
	again, err := env.New(spec.ID, spec.Rules)
	if err != nil {
		return fmt.Errorf("its own rules are refused: %w", err)
	}
	if !maps.Equal(again.Spec().Rules, spec.Rules) {
		return fmt.Errorf("its own rules resolve to %s", again.Spec().Rules)
	}
	standard, err := env.New(spec.ID, nil)
	if err != nil {
		return fmt.Errorf("the default rules are refused: %w", err)
	}
	if d := standard.Spec(); !reflect.DeepEqual(d.Segments, spec.Segments) || !slices.Equal(d.Actions, spec.Actions) {
		return errors.New("its segments or actions depend on the rules")
	}
	return nil
}

func (s *suite) checkDeterminism() error {
	used := s.game.NewState()
	if n, ok := used.(env.Narrator); ok {
		n.SetLog(new(env.Log))
	}
	for seed := range uint64(s.Games) {
		fresh := s.game.NewState()
		fresh.Reset(seed)
		used.Reset(seed)
		// Every other game is left unfinished, so that Reset meets tables in mid-play.
		limit := []int{maxDecisions, s.rng.IntN(opening)}[seed%2]
		if err := errors.Join(s.differs(fresh, used), s.playAlike(fresh, used, limit)); err != nil {
			return fmt.Errorf("seed %d, on a new table and a used one: %w", seed, err)
		}
	}
	return nil
}

func (s *suite) checkLegality() error {
	trial := s.game.NewState()
	return s.walk(func(table env.State) error {
		var legal []env.Action
		if table.Status() == env.Running {
			if legal = s.legal(table); len(legal) < 2 {
				return fmt.Errorf("seat %d is asked with %d legal actions", table.Seat(), len(legal))
			}
		} else if table.Seat() != env.NoSeat {
			return fmt.Errorf("seat %d is to decide after the end", table.Seat())
		}
		for seat := range s.spec.Players {
			if seat != table.Seat() && len(env.AppendLegal(nil, s.look(table, seat))) > 0 {
				return fmt.Errorf("seat %d has legal actions but no decision", seat)
			}
		}
		if err := env.CheckLegal(legal, s.spec.MostActions()); err != nil {
			return err
		}
		for _, a := range legal {
			trial.CopyFrom(table)
			if trial.Step(a) != nil {
				return fmt.Errorf("%s is in the mask, but is not a legal action", s.spec.ActionName(a))
			}
		}
		trial.CopyFrom(table)
		for _, a := range s.actionsToTry() {
			if !slices.Contains(legal, a) && !errors.Is(trial.Step(a), env.ErrIllegal) {
				return fmt.Errorf("%s is not in the mask, but is not refused with ErrIllegal", s.spec.ActionName(a))
			}
		}
		if err := s.playAlike(s.clone(table), trial, s.rng.IntN(2)*opening); err != nil {
			return fmt.Errorf("a refused action changed the table: %w", err)
		}
		return nil
	})
}

// actionsToTry returns the numbers just outside the game's actions, and all of those or a large sample.
func (s *suite) actionsToTry() []env.Action {
	n := max(len(s.spec.Actions), env.MaxActions)
	stride := (n + 1023) / 1024
	actions := []env.Action{-1, env.Action(n)}
	for a := s.rng.IntN(stride); a < n; a += stride {
		actions = append(actions, env.Action(a))
	}
	return actions
}

func (s *suite) checkResults() error {
	var r env.Result
	return s.walk(func(table env.State) error {
		if table.Status() == env.Running {
			return nil
		}
		if err := s.spec.ReadResult(&r, table); err != nil {
			return err
		}
		if err := s.spec.CheckPaid(&r); err != nil || table.Status() != env.Truncated || !s.spec.ZeroSum() {
			return err
		}
		bySide := make([]float64, s.spec.Sides())
		for seat, share := range r.Shares {
			bySide[s.spec.Side(seat)] += share
		}
		if slices.Max(bySide)-slices.Min(bySide) > 1e-6 {
			return fmt.Errorf("a truncated game has the unequal shares %v", bySide)
		}
		return nil
	})
}

func (s *suite) checkLuck() error {
	table, ok := s.game.NewState().(env.SuddenDeath)
	if !ok {
		return nil
	}
	view, games := s.game.NewView(), 50*s.Games
	var sums, squares [2]float64
	var legal []env.Action
	for seed := range games {
		for table.Reset(uint64(seed)); table.Status() == env.Running; {
			table.Look(view, table.Seat())
			legal = env.AppendLegal(legal[:0], view)
			if err := table.Step(pick(legal, s.rng)); err != nil {
				return err
			}
		}
		luck := table.Luck(0)
		for i, x := range []float64{luck.Surprise, luck.Reward} {
			sums[i], squares[i] = sums[i]+x, squares[i]+x*x
		}
	}
	for i, name := range []string{"Surprise", "Reward"} {
		if math.IsNaN(sums[i]) || math.Abs(sums[i]) > 5*math.Sqrt(squares[i]) {
			return fmt.Errorf("%s has the mean %.3f over %d games, five standard errors from 0", name, sums[i]/float64(games), games)
		}
	}
	return nil
}

func (s *suite) checkCopies() error {
	const moves = 8
	used := s.game.NewState()
	return s.walkDecisions(func(table env.State) error {
		before := s.snapshotAt(table, table.Seat())
		used.CopyFrom(table)
		if err := s.differs(table, used); err != nil {
			return fmt.Errorf("a copy is not exact: %w", err)
		}
		if err := s.playAlike(used, s.clone(used), moves); err != nil {
			return fmt.Errorf("copies play on differently: %w", err)
		}
		if err := before.differs(s.snapshotAt(table, table.Seat())); err != nil {
			return fmt.Errorf("playing on a copy changed the original: %w", err)
		}
		return nil
	})
}

func (s *suite) checkAllocation() error {
	if s.spec.SendsJSON() { // its moves are values, and reading their facts costs more than making them
		return nil
	}
	table, twin, view := s.game.NewState(), s.game.NewState(), s.game.NewView()
	tensor := make([]float32, s.spec.ObservationSize())
	var result env.Result
	var legal []env.Action
	var chance env.Rand
	rng := rand.New(&chance)
	// Several runs, because the count is process-wide and is rounded down.
	allocs := testing.AllocsPerRun(3, func() {
		chance.Seed(0)
		for seed := range uint64(s.Games) {
			table.Reset(seed)
			for n := 0; n < maxDecisions && table.Status() == env.Running; n++ {
				twin.CopyFrom(table)
				table.Look(view, table.Seat())
				view.Encode(tensor)
				if legal = env.AppendLegal(legal[:0], view); table.Step(pick(legal, rng)) != nil {
					return // checkLegality reports it
				}
			}
			table.Result(&result)
		}
	})
	if allocs > 0 {
		return fmt.Errorf("%g allocations in %d games", allocs, s.Games)
	}
	return nil
}
