package trash

import (
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// HowToPlay implements [env.Explainer].
func (g *game) HowToPlay() []env.Section {
	r := &g.rules
	var wild, dead []string
	for i, name := range []string{"Jacks", "Queens", "Kings"} {
		c := Jack + Card(i)
		if slices.Contains(r.Wilds, c) {
			wild = append(wild, name)
		} else if c != King || !r.KingRedraw {
			dead = append(dead, name)
		}
	}
	if r.Jokers {
		wild = append(wild, "Jokers")
	}
	afterWild := "There a wild stays, so that slot's number is dead for you."
	if r.SwapWilds {
		afterWild = "If you get that slot's number later, it takes the slot and you place the wild again."
	}
	return phrase.Sections(
		phrase.Section("The aim",
			"You have a row of face-down cards in numbered slots. Be the first to fill each slot with its own card: "+
				"an Ace in the first, a 2 in the second, and so on. Suits do not matter.",
			phrase.If(r.LastTurn, "Once a row is complete, each of the others has one more turn. All who finish win the round."),
			phrase.If(r.Match != Round, "The game is a ladder: win a round, and your next row is one card shorter. "+
				"Win with a row of one, and the game is yours."),
			phrase.If(r.Match == Hands, "After "+phrase.Count(r.Hands, "round")+" at the latest, the shortest row wins.")),
		phrase.Section("Your turn",
			"Draw from the stock, or take the top discard if you can use it. Put the card in its slot, "+
				"pick up the one that lay there, and play that in the same way.",
			"A card is dead if its slot is filled or your row has no such slot. "+
				phrase.If(dead != nil, phrase.And(dead)+" are always dead. ")+"Discard a dead card, and your turn is over.",
			phrase.If(wild != nil, phrase.And(wild)+" are wild, and fill any face-down slot that you choose. "+afterWild),
			phrase.If(r.KingRedraw, "A King is discarded, but you draw again from the stock."),
			phrase.If(r.AllowPass, "If the top discard is no use to you, you may pass.")),
	)
}
