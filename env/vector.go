package env

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Vector steps many environments a call, and writes what they give into the caller's [Buffers].
// Its environments are called tables, and are numbered from 0.
type Vector struct {
	envs  []*Env   // nil until first needed, but for the first
	all   []int    // the number of each table
	seeds []uint64 // of each table's current game

	playing []*Table // those of the call in hand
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
	v := NewVectorOf(envs[0], len(envs))
	copy(v.envs, envs)
	return v, nil
}

// NewVectorOf returns a vector of n tables, and at least one. The first is e. Each of the others is
// made when it is first needed, with the game, the seat and the opponents of e.
func NewVectorOf(e *Env, n int) *Vector {
	n = max(n, 1)
	v := &Vector{envs: make([]*Env, n), all: make([]int, n), seeds: make([]uint64, n)}
	v.envs[0] = e
	for i := range v.all {
		v.all[i] = i
	}
	return v
}

// Env returns one of the tables.
func (v *Vector) Env(table int) *Env {
	if v.envs[table] == nil {
		v.envs[table] = v.envs[0].another()
	}
	return v.envs[table]
}

// NewBuffers returns buffers of the sizes that v needs.
func (v *Vector) NewBuffers() *Buffers {
	n, inputs, _, _ := v.sizes()
	b := &Buffers{FinalSeats: make([]int, n), FinalObservations: make([]float32, n*inputs)}
	v.resize(b, n)
	return b
}

// Reset starts a game at every table. The seed fixes these games and all that follow them.
func (v *Vector) Reset(dst *Buffers, seed uint64) error {
	if err := v.fits(dst); err != nil {
		return err
	}
	for i := range v.seeds {
		v.seeds[i] = Derive(seed, uint64(i))
	}
	if err := v.ResetTables(context.Background(), v.all, v.seeds); err != nil {
		return err
	}
	return v.Each(dst, v.all, latest)
}

func latest(_ int, e *Env) (*TimeStep, error) { return e.TimeStep(), nil }

// Step takes one action at each table. If any is illegal, no table moves.
// A table whose game ends starts the next one within the same step.
func (v *Vector) Step(dst *Buffers, actions []Action) error {
	if err := v.fits(dst); err != nil {
		return err
	}
	if len(actions) != len(v.envs) {
		return fmt.Errorf("%d actions for %d tables", len(actions), len(v.envs))
	}
	if err := v.StepTables(context.Background(), v.all, actions); err != nil {
		return err
	}
	if err := v.Each(dst, v.all, latest); err != nil {
		return err
	}
	for i, e := range v.envs {
		if !dst.Terminated[i] && !dst.Truncated[i] {
			continue
		}
		dst.FinalSeats[i] = e.step.Seat
		copy(dst.FinalObservations[i*len(e.step.Observation):], e.step.Observation)
		v.seeds[i] = Derive(v.seeds[i], nextGameStream)
		t, err := e.Reset(v.seeds[i])
		if err != nil {
			return atTable(i, err)
		}
		v.writeDecision(dst, i, t)
	}
	return nil
}

// ResetTables is [Env.Reset] at some tables, each named once. Opponents that they share decide for all together.
func (v *Vector) ResetTables(ctx context.Context, tables []int, seeds []uint64) error {
	for i, table := range tables {
		v.Env(table).beginReset(seeds[i])
	}
	return v.playOpponents(ctx, tables)
}

// StepTables is the same for [Env.Step]. If any action is illegal, no table moves.
func (v *Vector) StepTables(ctx context.Context, tables []int, actions []Action) error {
	for i, table := range tables {
		if err := v.Env(table).check(actions[i]); err != nil {
			return atTable(table, err)
		}
	}
	for i, table := range tables {
		if err := v.Env(table).beginStep(actions[i]); err != nil {
			return atTable(table, err)
		}
	}
	return v.playOpponents(ctx, tables)
}

func (v *Vector) playOpponents(ctx context.Context, tables []int) error {
	v.playing = v.playing[:0]
	for _, table := range tables {
		t := v.envs[table].table
		t.Place = table
		v.playing = append(v.playing, t)
	}
	return v.envs[0].drive(ctx, (*vectorScript)(v), v.playing)
}

// vectorScript hands each table to the script of its Env.
type vectorScript Vector

func (v *vectorScript) of(t *Table) *envScript { return (*envScript)(v.envs[t.Place]) }
func (v *vectorScript) Deal(t *Table) error    { return v.of(t).Deal(t) }
func (v *vectorScript) End(t *Table) error     { return atTable(t.Place, v.of(t).End(t)) }

func (v *vectorScript) Decide(ctx context.Context, t *Table) error {
	return atTable(t.Place, v.of(t).Decide(ctx, t))
}

func atTable(table int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("table %d: %w", table, err)
}

// Each is for a caller that picks the tables, and deals their games itself. It calls do for each
// table in the list, and writes the time step that do returns into that row of dst. It gives dst
// as many rows as the list has, and leaves FinalSeats and FinalObservations alone.
func (v *Vector) Each(dst *Buffers, tables []int, do func(row int, e *Env) (*TimeStep, error)) error {
	if spec := &v.envs[0].spec; spec.SendsJSON() {
		return fmt.Errorf("%s has no encoder, so it has no arrays to give", spec.ID)
	}
	v.resize(dst, len(tables))
	for row, table := range tables {
		t, err := do(row, v.Env(table))
		if err != nil {
			return atTable(table, err)
		}
		copy(dst.Rewards[row*len(t.Rewards):], t.Rewards)
		dst.Terminated[row], dst.Truncated[row] = t.Terminated, t.Truncated
		v.writeDecision(dst, row, t)
	}
	return nil
}

func (v *Vector) writeDecision(dst *Buffers, row int, t *TimeStep) {
	_, inputs, actions, _ := v.sizes()
	dst.Seats[row] = t.Seat
	copy(dst.Observations[row*inputs:], t.Observation)
	mask := dst.Masks[row*actions : (row+1)*actions]
	clear(mask)
	for _, a := range t.Legal {
		mask[a] = true
	}
}

func (v *Vector) resize(b *Buffers, n int) {
	_, inputs, actions, players := v.sizes()
	b.Seats, b.Observations, b.Masks = resized(b.Seats, n), resized(b.Observations, n*inputs), resized(b.Masks, n*actions)
	b.Rewards, b.Terminated, b.Truncated = resized(b.Rewards, n*players), resized(b.Terminated, n), resized(b.Truncated, n)
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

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
