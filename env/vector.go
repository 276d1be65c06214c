package env

import (
	"errors"
	"fmt"
	"slices"
)

// Vector steps many environments a call, and writes what they give into the caller's [Buffers].
// A table whose game ends starts the next one within the same step.
type Vector struct {
	envs  []*Env
	seeds []uint64 // of each table's current game
}

// Buffers holds one row for each table of a [Vector], rows one after another.
//
// When a game ends, Rewards, Terminated and Truncated tell of that game, while Seats, Observations
// and Masks are already those of the next one.
type Buffers struct {
	Seats        []int
	Observations []float32 // tables x Spec.ObservationSize
	Masks        []bool    // tables x actions
	Rewards      []float64 // tables x players
	Terminated   []bool
	Truncated    []bool
	// FinalSeats and FinalObservations are written only for a table whose game has just ended.
	// They hold the seat that decided last, and how the end looked to it.
	FinalSeats        []int
	FinalObservations []float32
}

// NewVector joins environments of one game and one number of players.
func NewVector(envs ...*Env) (*Vector, error) {
	if len(envs) == 0 {
		return nil, errors.New("a vector needs at least one environment")
	}
	for i, e := range envs {
		if e == nil || slices.Contains(envs[:i], e) {
			return nil, fmt.Errorf("table %d needs an environment of its own", i)
		}
		if first := envs[0].spec; e.spec.ID != first.ID || e.spec.Players != first.Players {
			return nil, fmt.Errorf("table %d is %s for %d, but table 0 is %s for %d", i, e.spec.ID, e.spec.Players, first.ID, first.Players)
		}
	}
	return &Vector{envs: slices.Clone(envs), seeds: make([]uint64, len(envs))}, nil
}

// NewBuffers returns buffers of the sizes that v needs.
func (v *Vector) NewBuffers() *Buffers {
	n, inputs, actions, players := v.sizes()
	return &Buffers{
		Seats: make([]int, n), Observations: make([]float32, n*inputs), Masks: make([]bool, n*actions),
		Rewards: make([]float64, n*players), Terminated: make([]bool, n), Truncated: make([]bool, n),
		FinalSeats: make([]int, n), FinalObservations: make([]float32, n*inputs),
	}
}

// Reset starts a game at every table. The seed fixes these games and all that follow them.
func (v *Vector) Reset(dst *Buffers, seed uint64) error {
	if err := v.fits(dst); err != nil {
		return err
	}
	clear(dst.Rewards)
	clear(dst.Terminated)
	clear(dst.Truncated)
	for i := range v.envs {
		if err := v.deal(dst, i, Derive(seed, uint64(i))); err != nil {
			return err
		}
	}
	return nil
}

// Step takes one action at each table. If any is illegal, no table moves.
func (v *Vector) Step(dst *Buffers, actions []Action) error {
	if err := v.fits(dst); err != nil {
		return err
	}
	if len(actions) != len(v.envs) {
		return fmt.Errorf("%d actions for %d tables", len(actions), len(v.envs))
	}
	for i, e := range v.envs {
		if err := e.check(actions[i]); err != nil {
			return fmt.Errorf("table %d: %w", i, err)
		}
	}
	for i, e := range v.envs {
		t, err := e.Step(actions[i])
		if err != nil {
			return fmt.Errorf("table %d: %w", i, err)
		}
		copy(dst.Rewards[i*len(t.Rewards):], t.Rewards)
		dst.Terminated[i], dst.Truncated[i] = t.Terminated, t.Truncated
		if !t.Terminated && !t.Truncated {
			v.write(dst, i, t)
			continue
		}
		dst.FinalSeats[i] = t.Seat
		copy(dst.FinalObservations[i*len(t.Observation):], t.Observation)
		if err := v.deal(dst, i, Derive(v.seeds[i], nextGameStream)); err != nil {
			return err
		}
	}
	return nil
}

func (v *Vector) deal(dst *Buffers, i int, seed uint64) error {
	v.seeds[i] = seed
	t, err := v.envs[i].Reset(seed)
	if err != nil {
		return fmt.Errorf("table %d: %w", i, err)
	}
	v.write(dst, i, t)
	return nil
}

func (v *Vector) write(dst *Buffers, i int, t *TimeStep) {
	_, inputs, actions, _ := v.sizes()
	dst.Seats[i] = t.Seat
	copy(dst.Observations[i*inputs:], t.Observation)
	t.Mask.Bools(dst.Masks[i*actions : (i+1)*actions])
}

func (v *Vector) sizes() (tables, inputs, actions, players int) {
	e := v.envs[0]
	return len(v.envs), len(e.step.Observation), len(e.spec.Actions), e.spec.Players
}

func (v *Vector) fits(b *Buffers) error {
	n, inputs, actions, players := v.sizes()
	for _, buffer := range [...]struct {
		name       string
		have, need int
	}{
		{"Seats", len(b.Seats), n}, {"Observations", len(b.Observations), n * inputs},
		{"Masks", len(b.Masks), n * actions}, {"Rewards", len(b.Rewards), n * players},
		{"Terminated", len(b.Terminated), n}, {"Truncated", len(b.Truncated), n},
		{"FinalSeats", len(b.FinalSeats), n}, {"FinalObservations", len(b.FinalObservations), n * inputs},
	} {
		if buffer.have != buffer.need {
			return fmt.Errorf("buffer %s has length %d, and needs %d", buffer.name, buffer.have, buffer.need)
		}
	}
	return nil
}
