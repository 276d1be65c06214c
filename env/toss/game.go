// Package toss holds "toss", the tossing game of Trash War.
//
// Two players take turns to throw a piece down one of three lanes, while the other guards a lane
// without knowing which. Any predictable player loses, so the game shows whether training finds a
// mixed strategy. Importing the package registers it; make it with [env.New].
package toss

import "github.com/trashgym/trashgym/env"

func init() {
	env.Register(env.Definition{
		ID:      "toss",
		Title:   "Trash War: tossing",
		Summary: "Throw pieces at the other player's can, and guess where theirs will come",
		New:     newGame,
	})
}

type game struct {
	rules Rules
	spec  env.Spec
}

func newGame(o *env.Options) (env.Game, error) {
	rules := readRules(o)
	return &game{rules, env.Spec{
		ID: "toss", Players: players, Rules: o.Resolved(), Payoff: env.Win, RulesVersion: 1, LayoutVersion: 1,
		Segments: segments, Actions: actionNames,
	}}, rules.validate()
}

func (g *game) Spec() env.Spec      { return g.spec }
func (g *game) NewState() env.State { return &state{rules: &g.rules} }
func (g *game) NewView() env.View   { return &View{Seats: make([]Seat, 0, players)} }
