package traders

import (
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

var effects = [numCards]string{
	Hodl:          "skip your trade this turn.",
	FUD:           "a player of your choice must sell a coin.",
	Shill:         "a player of your choice must buy a coin, or sell one if they cannot buy.",
	ChartAnalysis: "see the top three cards of the deck.",
	ServerDown:    "the next player only draws.",
	PriceRigging:  "set the price to $2 or $8.",
	Swap:          "swap cash with another player.",
	HighGasFees:   "pay another player $2.",
	Rewind:        "bring back an earlier price.",
	Meme:          "play two to give anyone a free coin.",
	FakeNews:      "cancel a new price or an event. You are asked whenever you could, even out of turn.",
	CancelOrder:   "cancel a card from a hand, or a trade. You are asked whenever you could, even out of turn.",
	ScamRumours:   "everyone who holds a coin sells one.",
	Airdrop:       "everyone who has no coin gets one.",
	TaxRaid:       "the richest pay $2.",
}

// glossary says what each card from first to last does, if it is in play.
func (r *Rules) glossary(first, last Card) (lines []string) {
	for c := first; c <= last; c++ {
		if title := c.title(); r.Cards.Of(c) > 0 {
			lines = append(lines, strings.ToUpper(title[:1])+title[1:]+": "+effects[c])
		}
	}
	return lines
}

// HowToPlay implements [env.Explainer].
func (g *game) HowToPlay() []env.Section {
	r := &g.rules
	bothKinds := r.PlainCoins > 0 && r.StopLosses > 0
	return phrase.Sections(
		phrase.Section("The aim",
			"Get rid of your $8. The Rug Pull lies somewhere in "+phrase.If(r.Preset == Classic, "the lower half of ")+
				"the deck. When it is drawn, the player with the least cash wins. A tie goes to the most coins.",
			phrase.If(r.PlainCoins > 0, "Plain coins end up worthless, which is good."),
			phrase.If(r.StopLosses > 0, "A Stop Loss (SL) is a coin that is sold for you at the last price, which is bad.")+
				phrase.If(bothKinds, " Nobody sees which kind the others hold.")),
		phrase.Section("Your turn",
			"First play as many cards as you like. Then you must trade: buy coins off the top of the pile, or sell some, "+
				"at the price shown. If only one move is possible, it is made for you.",
			"You put each coin that you sell on top of the pile, at the bottom or in the middle."+phrase.If(bothKinds,
				" The others see where, but not its kind, so you can plant a Stop Loss on top for the next buyer."),
			"If you have no coin and cannot afford one, you are broke: you skip the trade and get a free coin.",
			"Last, draw a card, or two if you hold one card or none. A price or an event takes effect at once, and any "+
				"other card goes to your hand. If you draw two that would take effect, you pick one and discard the other."),
		phrase.Section("Cards in hand", r.glossary(Hodl, CancelOrder)...),
		phrase.Section("Events", r.glossary(ScamRumours, TaxRaid)...),
	)
}
