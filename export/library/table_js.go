package library

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
)

var tables handles[*table]

type table struct {
	game  env.Game
	state env.State
	log   env.Log
}

// position is how a table stands. It answers each call that moves the table on.
type position struct {
	Status string        `json:"status"`
	Seat   int           `json:"seat"`
	Legal  []bridge.Move `json:"legal"`
	Result *env.Result   `json:"result"`
}

func openTable(r request) (any, error) {
	g, err := env.New(r.Game, r.Rules)
	if err != nil {
		return nil, err
	}
	t := &table{game: g, state: g.NewState()}
	if narrator, ok := t.state.(env.Narrator); ok {
		narrator.SetLog(&t.log)
	}
	start, err := t.reset(r)
	if err != nil {
		return nil, err
	}
	return map[string]any{"handle": tables.add(t), "spec": g.Spec(), "position": start}, nil
}

func (t *table) reset(r request) (any, error) {
	seed, err := r.seed()
	if err != nil {
		return nil, err
	}
	t.log.Clear()
	t.state.Reset(seed)
	return t.position()
}

func (t *table) step(r request) (any, error) {
	if err := t.state.Step(r.Action); err != nil {
		return nil, err
	}
	return t.position()
}

func (t *table) position() (position, error) {
	p := position{Status: t.state.Status().String(), Seat: t.state.Seat(), Legal: []bridge.Move{}}
	if t.state.Status() != env.Running {
		p.Result = new(env.Result)
		return p, t.game.Spec().ReadResult(p.Result, t.state)
	}
	v := t.look(p.Seat)
	for _, a := range env.AppendLegal(nil, v) {
		p.Legal = append(p.Legal, bridge.MoveOf(t.game.Spec(), v, a))
	}
	return p, nil
}

func (t *table) look(seat int) env.View {
	v := t.game.NewView()
	t.state.Look(v, seat)
	return v
}

func (t *table) view(r request) (any, error)   { return t.look(r.Seat), nil }
func (t *table) text(r request) (any, error)   { return t.look(r.Seat).String(), nil }
func (t *table) events(r request) (any, error) { return t.log.Seen(r.Seat, 0), nil }

// seated makes a method that refuses a seat which the table does not have.
func seated(f func(*table, request) (any, error)) method {
	return on(&tables, func(t *table, r request) (any, error) {
		if players := t.game.Spec().Players; r.Seat < 0 || r.Seat >= players {
			return nil, fmt.Errorf("seat is %d; it must be from 0 to %d", r.Seat, players-1)
		}
		return f(t, r)
	})
}
