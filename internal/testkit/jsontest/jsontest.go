// Package jsontest takes the encoder away from a game, so that only its view's JSON is left to learn from.
package jsontest

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
)

// Suffix follows the ID of a game in that of its twin with no encoder.
const Suffix = "-json"

// Register adds the twin of a built-in game, with its options and its bots.
// A move is the name of its action, in two parts: {"do": "play", "what": "shield_1"}, or {"do": "buy", "what": 3}.
func Register(id string) {
	inner, err := env.Lookup(id)
	if err != nil {
		panic(err)
	}
	env.Register(env.Definition{ID: id + Suffix, Title: inner.Title, New: func(o *env.Options) (env.Game, error) {
		g, err := inner.New(o)
		if err != nil {
			return nil, err
		}
		return newGame(g), nil
	}})
	for _, name := range bots.Names(id) {
		if name == "random" { // which plays every game
			continue
		}
		agents.Register(agents.Definition{
			Name: name, Baseline: true,
			Plays: func(game string) bool { return game == id+Suffix },
			New: func(agents.Setup) (env.Agent, error) {
				inner, err := bots.New(id, name)
				return bot{inner}, err
			},
		})
	}
}

type game struct {
	inner env.Game
	spec  env.Spec
	moves []any // by the inner game's action
}

type move struct {
	Do   string `json:"do"`
	What any    `json:"what,omitempty"`
}

func newMove(name string) *move {
	do, what, _ := strings.Cut(name, "_")
	if n, err := strconv.Atoi(what); err == nil {
		return &move{do, n}
	}
	return &move{do, what}
}

func newGame(inner env.Game) *game {
	g := &game{inner: inner, spec: inner.Spec()}
	for _, name := range g.spec.Actions {
		g.moves = append(g.moves, newMove(name))
	}
	g.spec.ID += Suffix
	g.spec.Segments, g.spec.Actions = nil, nil
	return g
}

func (g *game) Spec() env.Spec    { return g.spec }
func (g *game) NewView() env.View { return &view{Game: g.inner.NewView(), game: g} }

func (g *game) NewState() env.State {
	return &state{State: g.inner.NewState(), scratch: g.inner.NewView()}
}

type state struct {
	env.State
	scratch env.View
	legal   []env.Action // the inner game's, or none if they have not been looked at
}

func (s *state) Reset(seed uint64) {
	s.legal = s.legal[:0]
	s.State.Reset(seed)
}

func (s *state) CopyFrom(src env.State) {
	s.legal = s.legal[:0]
	s.State.CopyFrom(src.(*state).State)
}

func (s *state) Look(dst env.View, seat int) {
	v := dst.(*view)
	s.State.Look(v.Game, seat)
	v.list()
	if seat == s.Seat() {
		s.legal = append(s.legal[:0], v.legal...)
	}
}

func (s *state) Step(a env.Action) error {
	if len(s.legal) == 0 && s.Status() == env.Running {
		s.State.Look(s.scratch, s.Seat())
		s.legal = env.AppendLegal(s.legal, s.scratch)
	}
	if a < 0 || int(a) >= len(s.legal) {
		return env.ErrIllegal
	}
	inner := s.legal[a]
	s.legal = s.legal[:0]
	return s.State.Step(inner)
}

type view struct {
	env.NoEncoder
	Game env.View `json:"game"`

	game  *game
	legal []env.Action
	moves []any
}

func (v *view) list() {
	v.legal, v.moves = env.AppendLegal(v.legal[:0], v.Game), v.moves[:0]
	for _, a := range v.legal {
		v.moves = append(v.moves, v.game.moves[a])
	}
}

func (v *view) UnmarshalJSON(data []byte) error {
	fields := struct{ Game env.View }{v.Game}
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	err := v.Validate()
	if err == nil {
		v.list()
	}
	return err
}

func (v *view) WrappedView() any { return v.Game }
func (v *view) ListMoves() []any { return v.moves }
func (v *view) Validate() error  { return v.Game.Validate() }
func (v *view) String() string   { return v.Game.String() }

type bot struct{ inner env.Agent }

func (b bot) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	own := v.(*view)
	a, err := b.inner.Act(ctx, own.Game, rng)
	return env.Action(slices.Index(own.legal, a)), err
}
