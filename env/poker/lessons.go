package poker

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// HowToPlay implements [env.Explainer].
func (g *game) HowToPlay() []env.Section {
	const (
		aim     = "Win the other player's chips. Each player puts 1 chip in the pot and gets one card, unseen by the other."
		betting = "If there is no bet to answer, check (pay nothing) or bet. " +
			"Against a bet, call (match it) or fold (give up the pot). You may bet on a low card, as a bluff."
	)
	if g.variant == kuhn {
		return phrase.Sections(
			phrase.Section("The aim", aim, "The pack has three cards: a Jack, a Queen and a King, which is the highest."),
			phrase.Section("Betting", betting, "A bet is 1 chip, and cannot be raised.",
				"After two checks or a call, the cards are shown and the higher one takes the pot."),
		)
	}
	return phrase.Sections(
		phrase.Section("The aim", aim, "The pack has two Jacks, two Queens and two Kings, which are the highest."),
		phrase.Section("Betting", betting, "A bet can also be raised, once a round. Two checks or a call end the round.",
			"In the first round a bet or a raise is 2 chips. Then a shared card, the board, is turned up. "+
				"In the second round a bet or a raise is 4.",
			"Then the cards are shown. One that pairs the board takes the pot, or else the higher one does. "+
				"Equal ranks split it."),
	)
}
