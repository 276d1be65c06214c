// Package trash is the card game Trash, also called Garbage, for two to six players. Each has a
// layout of face-down cards, and races to fill its slots with an Ace, a 2, a 3 and so on.
//
// Importing the package registers the game as "trash". Its rules and options are described in
// docs/games/trash.md.
package trash

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
)

const id = "trash"

const (
	minPlayers = 2
	maxPlayers = 6
	maxSlots   = 10
	maxDecks   = 3
	maxCards   = maxDecks * (numRanks*suits + jokersPerDeck)
	minSpare   = 12 // cards outside the layouts
	mostHands  = 100
	mostTurns  = 1_000_000
)

// The actions of the decision [DecideDraw]. Those of [DecidePlace] come from [PlaceWild].
const (
	DrawStock env.Action = iota
	TakeDiscard
)

// PlaceWild returns the action that puts the wild in hand in a slot. Slots count from 1.
func PlaceWild(slot int) env.Action { return TakeDiscard + env.Action(slot) }

func placeWildIn(slots cardSet) actionset.Set { return actionset.Bits(PlaceWild(0), slots) }

func slotOf(a env.Action) Card { return Card(a - TakeDiscard) }

func init() {
	env.Register(env.Definition{
		ID: id, Aliases: []string{"garbage"}, Title: "Trash",
		Summary: "Race to turn up a layout of cards from Ace to 10.",
		New:     newGame,
	})
}

type game struct {
	spec  env.Spec
	rules Rules
	slots []int   // each seat's first layout
	wild  cardSet // from the rules
	pack  []Card  // every card in play
}

func newGame(o *env.Options) (env.Game, error) {
	rules, slots, err := readOptions(o)
	if err != nil {
		return nil, err
	}
	actions := []string{"stock", "discard"}
	for slot := 1; slot <= maxSlots; slot++ {
		actions = append(actions, fmt.Sprintf("slot_%d", slot))
	}
	return &game{
		spec: env.Spec{
			ID: id, Players: len(slots), Rules: o.Resolved(), Payoff: env.Win,
			RulesVersion: 1, LayoutVersion: 1, Segments: segments, Actions: actions,
		},
		rules: rules, slots: slots, wild: rules.wild(), pack: rules.pack().appendTo(nil),
	}, nil
}

func (g *game) Spec() env.Spec { return g.spec }

func (g *game) NewState() env.State { return &state{game: g} }

func (g *game) NewView() env.View {
	return &View{Rules: Rules{Wilds: []Card{}}, FirstOut: env.NoSeat, Layouts: [][]Card{}, Discards: []int8{}}
}
