package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Game is an engine's game under one set of rules.
type Game struct {
	engine *Engine
	spec   env.Spec
	rules  []byte // as the program is sent them
}

func (e *Engine) newGame(typed *env.Options) (_ env.Game, err error) {
	var sizes []string
	for _, players := range e.Players.list {
		sizes = append(sizes, strconv.Itoa(int(players)))
	}
	g := &Game{engine: e, spec: e.layout}
	g.spec.Players = int(e.Players.list[typed.Choice("players", sizes, "seats at the table")])
	rules := map[string]any{"players": g.spec.Players}
	for _, o := range e.Options {
		rules[o.Name] = o.declare(typed)
	}
	g.spec.Rules, g.spec.Teams = typed.Resolved(), e.teams(g.spec.Players)
	g.rules, err = json.Marshal(rules)
	return g, err
}

// Spec describes the game.
func (g *Game) Spec() env.Spec { return g.spec }

// NewView returns an empty [View] or [JSONView].
func (g *Game) NewView() env.View {
	if g.engine.sendsJSON {
		return &JSONView{origin: origin{engine: g.engine}, Moves: []json.RawMessage{}}
	}
	return &View{origin: origin{engine: g.engine}, Actions: []env.Action{}, Indices: []int32{}, Values: []float32{}}
}

// NewState returns a table that asks the program at each Reset and Step.
func (g *Game) NewState() env.State {
	single := &group{engine: g.engine, ctx: g.engine.ctx, single: true}
	return single.Table(0, g)
}

// OpenTables returns a group of tables that move with one request. A context that never ends stands for that of [Start].
func (g *Game) OpenTables(ctx context.Context, seesAll bool) env.TableGroup {
	if ctx.Done() == nil {
		ctx = g.engine.ctx
	}
	return &group{engine: g.engine, ctx: ctx, seesAll: seesAll}
}

// Command returns the name that [Start] was given.
func (g *Game) Command() string { return g.engine.name }

// Has is [Engine.Has].
func (g *Game) Has(a env.Ability) bool { return g.engine.Has(a) }

// TryOut asks the program whether it takes the rules. [env.New] calls it in place of playing games,
// since every answer is checked anyway.
func (g *Game) TryOut() error {
	if _, known := g.engine.taken.Load(string(g.rules)); known { // so a run's report can be drawn after the program's end
		return nil
	}
	b := &group{engine: g.engine, ctx: g.engine.ctx}
	defer b.Close()
	b.Table(0, g).Reset(0)
	err := b.settle()
	if refused, ok := errors.AsType[refusal](err); ok {
		return input.Errorf("its program refuses the rules %s; %w", g.spec.Rules, refused)
	}
	if err == nil {
		g.engine.taken.Store(string(g.rules), true)
	}
	return b.fail(err)
}

// repeats plays one deal at two tables, with the same actions, and reports whether they stayed alike.
func (g *Game) repeats() (bool, error) {
	moves := uint64(100)
	if g.spec.SendsJSON() { // its views may hold times and IDs, so only the course of its games is compared
		moves = 400
	}
	b := &group{engine: g.engine, ctx: g.engine.ctx}
	defer b.Close()
	one, other := b.Table(0, g).(*table), b.Table(1, g).(*table)
	var chance env.Rand
	for move := range moves {
		if move == 0 || one.status != env.Running {
			one.Reset(move)
			other.Reset(move)
		} else {
			a := one.legal[chance.IntN(len(one.legal))]
			if err := errors.Join(one.Step(a), other.Step(a)); err != nil {
				return false, err
			}
		}
		if err := b.Sync(); err != nil || !one.looksLike(other) {
			return false, err
		}
	}
	return true, nil
}

func (t *table) looksLike(other *table) bool {
	if t.seat != other.seat || t.seat == env.NoSeat {
		return t.seat == other.seat && slices.Equal(t.end.Rewards, other.end.Rewards)
	}
	inputs := t.game.engine.inputs
	ours, theirs := make([]float32, inputs), make([]float32, inputs)
	t.observations[t.seat].encode(ours)
	other.observations[t.seat].encode(theirs)
	return slices.Equal(t.legal, other.legal) && slices.Equal(ours, theirs)
}

// interrupted reports whether err is only the end of ctx, and so no fault of the program's.
func interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, context.Cause(ctx))
}
