// Package war is Trash War, the card game: players throw Trash at each other's three walls, and
// the last one with a wall standing wins.
//
// Importing it registers the game "war" with package env. What it exports is what a bot or a front
// end needs: the [View] and the actions. docs/games/war.md has the rules.
package war

import "github.com/trashgym/trashgym/env"

// The numbers that no option changes.
const (
	NumWalls     = 3 // that each player starts with
	WallStrength = 4 // the damage at which a wall falls
	HandSize     = 5
	MaxVolley    = 3 // the most pieces in a Catapult
	MaxPlayers   = 5

	minPlayers = 2
	maxDamage  = 3 // of one piece
)

func init() {
	env.Register(env.Definition{
		ID:      "war",
		Aliases: []string{"trash-war"},
		Title:   "Trash War",
		Summary: "Throw Trash at the others' walls, and keep one of your own standing.",
		New:     newGame,
	})
}

type game struct {
	spec     env.Spec
	rules    Rules
	rowOf    [numCards]uint8 // by Card.id
	fullDeck pile            // every card of the deck
}

func newGame(o *env.Options) (env.Game, error) {
	g := &game{rules: readRules(o)}
	if err := g.rules.checkDeck(); err != nil {
		return nil, err
	}
	for i, row := range g.rules.Deck {
		g.rowOf[row.card().id()] = uint8(i)
		g.fullDeck.add(row.card(), int(row.Copies))
	}
	g.spec = env.Spec{
		ID: "war", Players: g.rules.Players, Rules: o.Resolved(), Payoff: env.Win,
		RulesVersion: 1, LayoutVersion: 1, Segments: segments, Actions: actionNames(),
	}
	return g, nil
}

func (g *game) Spec() env.Spec      { return g.spec }
func (g *game) NewState() env.State { return &state{game: g} }
func (g *game) NewView() env.View   { return new(View) }
