package envtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/trashgym/trashgym/env"
)

const (
	maxDecisions = 1_000_000 // in one game, beyond which it is taken to be endless
	opening      = 40        // decisions of a game that are all looked at; later ones are sampled
)

// walk plays the random games, and calls visit at their ends and at a sample of their decisions.
func (s *suite) walk(visit func(table env.State) error) error {
	table := s.game.NewState()
	for seed := range uint64(s.Games) {
		table.Reset(seed)
		for n := 0; ; n++ {
			over := table.Status() != env.Running
			if over || s.rng.IntN(n+1) < opening {
				if err := visit(table); err != nil {
					return fmt.Errorf("seed %d, decision %d: %w", seed, n, err)
				}
			}
			if over {
				break
			}
			if n == maxDecisions {
				return fmt.Errorf("seed %d: no end after %d decisions", seed, n)
			}
			if err := table.Step(pick(s.legal(table), s.rng)); err != nil {
				return fmt.Errorf("seed %d, decision %d: an action in the mask was refused: %w", seed, n, err)
			}
		}
	}
	return nil
}

// walkDecisions is walk without the ends.
func (s *suite) walkDecisions(visit func(table env.State) error) error {
	return s.walk(func(table env.State) error {
		if table.Status() != env.Running {
			return nil
		}
		return visit(table)
	})
}

func pick(legal []env.Action, rng *rand.Rand) env.Action {
	if len(legal) == 0 {
		panic("the deciding seat has no legal action")
	}
	return legal[rng.IntN(len(legal))]
}

func (s *suite) look(table env.State, seat int) env.View {
	v := s.game.NewView()
	table.Look(v, seat)
	return v
}

func (s *suite) legal(table env.State) []env.Action {
	return env.AppendLegal(nil, s.look(table, table.Seat()))
}

func (s *suite) clone(table env.State) env.State {
	twin := s.game.NewState()
	twin.CopyFrom(table)
	return twin
}

// snapshot is a view in every form that it takes.
type snapshot struct {
	json, text string
	tensor     []float32
	legal      []env.Action
}

func (s *suite) snapshot(v env.View) snapshot {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	text := v.String()
	for a := 0; s.spec.SendsJSON() && a < s.spec.ActionsAt(v); a++ { // moves can give secrets away too
		text += "\n" + s.spec.MoveName(v, env.Action(a))
	}
	return snapshot{string(data), text, s.tensor(v), env.AppendLegal(nil, v)}
}

func (s *suite) snapshotAt(table env.State, seat int) snapshot {
	return s.snapshot(s.look(table, seat))
}

func (s *suite) tensor(v env.View) []float32 {
	tensor := make([]float32, s.spec.ObservationSize())
	v.Encode(tensor)
	return tensor
}

func (a snapshot) differs(b snapshot) error {
	switch {
	case a.json != b.json:
		return fmt.Errorf("the views differ:\n%s\n%s", a.json, b.json)
	case a.text != b.text:
		return fmt.Errorf("the texts differ:\n%s\n%s", a.text, b.text)
	case !slices.Equal(a.tensor, b.tensor):
		return errors.New("the tensors differ")
	case !slices.Equal(a.legal, b.legal):
		return errors.New("the masks differ")
	}
	return nil
}

// differsFor compares what one seat sees of two tables.
func (s *suite) differsFor(seat int, a, b env.State) error {
	return s.snapshotAt(a, seat).differs(s.snapshotAt(b, seat))
}

// differs compares all that can be seen of two tables.
func (s *suite) differs(a, b env.State) error {
	if a.Status() != b.Status() || a.Seat() != b.Seat() {
		return fmt.Errorf("one is %s at seat %d, the other %s at seat %d", a.Status(), a.Seat(), b.Status(), b.Seat())
	}
	for seat := range s.spec.Players {
		if err := s.differsFor(seat, a, b); err != nil {
			return fmt.Errorf("seat %d: %w", seat, err)
		}
	}
	if a.Status() != env.Running {
		var ra, rb env.Result
		a.Result(&ra)
		b.Result(&rb)
		if !reflect.DeepEqual(ra, rb) {
			return fmt.Errorf("the results differ: %v and %v", ra, rb)
		}
	}
	return nil
}

// playAlike takes the same actions at both tables, up to limit, and says how they came to differ.
func (s *suite) playAlike(a, b env.State, limit int) error {
	for n := 0; n < limit && a.Status() == env.Running && a.Seat() == b.Seat(); n++ {
		action := pick(s.legal(a), s.rng)
		if err := errors.Join(a.Step(action), b.Step(action)); err != nil {
			return err
		}
	}
	return s.differs(a, b)
}
