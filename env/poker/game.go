// Package poker holds "kuhn" and "leduc", two tiny poker games for two players.
//
// Their solutions are published, so a trainer can be checked against them. Importing the package
// registers both; make one with [env.New].
package poker

import (
	"slices"

	"github.com/trashgym/trashgym/env"
)

const (
	players   = 2
	ante      = 1
	maxRounds = 2
	maxMoves  = 8 // check, bet, raise and call, in each round
)

// variant tells the two games apart.
type variant uint8

const (
	kuhn variant = iota
	leduc
)

var variants = [...]struct {
	id, title, summary string
	top                Card            // the deck is the cards up to this one
	rounds, raises     int8            // betting rounds, and the most raises in one
	stakes             [maxRounds]int8 // the size of a raise in each round
}{
	kuhn:  {"kuhn", "Kuhn poker", "Three cards and one bet: a solved game to check a trainer on", KingOfSpades, 1, 1, [maxRounds]int8{1}},
	leduc: {"leduc", "Leduc poker", "Six cards and two betting rounds: a solved game to check a trainer on", KingOfHearts, 2, 2, [maxRounds]int8{2, 4}},
}

func init() {
	for i, v := range variants {
		env.Register(env.Definition{
			ID: v.id, Aliases: []string{v.id + "_poker"}, Title: v.title, Summary: v.summary,
			New: func(o *env.Options) (env.Game, error) { return newGame(variant(i), o), nil },
		})
	}
}

type game struct {
	variant variant
	spec    env.Spec
}

func newGame(v variant, o *env.Options) *game {
	o.Int("players", players, players, players, "the number of seats")
	return &game{v, env.Spec{
		ID: variants[v].id, Players: players, Rules: o.Resolved(), Payoff: env.Points, RulesVersion: 1, LayoutVersion: 1,
		Segments: v.segments(), Actions: slices.Clone(moveNames),
	}}
}

func (g *game) Spec() env.Spec      { return g.spec }
func (g *game) NewState() env.State { return &state{table: table{betting: newBetting(g.variant)}} }

func (g *game) NewView() env.View {
	return &View{Moves: make([]Move, 0, maxMoves), Chips: make([]int, 0, players), variant: g.variant}
}
