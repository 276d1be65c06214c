package war

import (
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// HowToPlay implements [env.Explainer].
func (g *game) HowToPlay() []env.Section {
	has := func(first, last Kind) bool {
		return slices.ContainsFunc(g.rules.Deck, func(row DeckRow) bool { return first <= row.Kind && row.Kind <= last })
	}
	torches := slices.ContainsFunc(g.rules.Deck, func(row DeckRow) bool { return row.Torches > 0 })
	mends := has(Burn1, Repair)
	return phrase.Sections(
		phrase.Section("The aim",
			"You have three walls and five cards. Trash that hits a wall stays on it, and at 4 damage the wall falls. "+
				"With no wall left you are out, and the last player in wins."),
		phrase.Section("Your turn",
			"The turn goes to whoever is attacked. Where you have only one possible move, it is made for you.",
			phrase.If(has(MaceLeft, Deflect), "First defend, with at most one card against each piece, or take the hit."),
			phrase.If(mends, "Before you attack, you may play one card to mend your walls."),
			"You must attack if you hold Trash: throw one piece at any wall of an opponent. "+
				"If you hold none, discard a card and draw one, and throw that at once if it is Trash.",
			"When your turn ends you draw back up to five cards."+
				phrase.If(g.rules.Redraw == RedrawImmediate, " You also do so each time that you defend or mend.")),
		phrase.Section("The cards",
			"Trash does as much damage as its number.",
			phrase.If(has(Shield1, Shield3), "A Shield defends: it stops a piece no bigger than its number."),
			phrase.If(has(Deflect, Deflect), "A Deflect defends: it moves a piece to another of your walls."),
			phrase.If(has(MaceLeft, MaceAny), "A Mace defends: it bats a piece on to the player that the card names, "+
				"and your turn ends without an attack of your own."),
			phrase.If(has(Burn1, Burn3), "A Burn mends: it clears Trash off your walls, up to its number in all."),
			phrase.If(has(Repair, Repair), "A Repair mends: it rebuilds a fallen wall."),
			phrase.If(has(Catapult, Catapult), "A Catapult attacks: it throws up to three pieces at one wall.")),
		phrase.Section("Torches",
			phrase.If(torches, "Used cards are recycled: each time the draw pile runs out they become the new one, "+
				"and the torch phase goes up by one. It starts at 1."),
			phrase.If(torches, "Some cards show small flames, their torches. A card with one torch leaves the game "+
				"when it is used. One with two does so from phase 2 on, and so forth.")),
	)
}
