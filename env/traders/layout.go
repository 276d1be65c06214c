package traders

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/obs"
)

// The lengths of the codes.
const (
	numHandCards = int(CancelOrder)
	numKinds     = int(TaxRaid) // of card, without the Rug Pull
	knownDepth   = 6            // coins of the pile that are told apart by depth
	leadReach    = 4            // bills either way that a difference in cash is told apart to
	leadSize     = 2*leadReach + 1
)

// The inputs for one seat.
const (
	seatCashLevel = 0                 // one-hot of 0 to 7 bills or more
	seatCash      = seatCashLevel + 8 // the amount
	seatCoinLevel = seatCash + 1      // one-hot of 1 to 3 or more
	seatCoins     = seatCoinLevel + 3
	seatLowHand   = seatCoins + 1 // one-hot of 0 to 2
	seatCards     = seatLowHand + 3
	seatCharted   = seatCards + 1
	seatAffords   = seatCharted + 1 // one-hot of 1 to 3 or more
	seatChange    = seatAffords + 3 // one-hot of 1 to 3 bills
	seatLead      = seatChange + 3  // one-hot of -3 to 3 bills
	seatMoreCoins = seatLead + 7    // more, fewer
	seatSize      = seatMoreCoins + 2
)

// Where each segment starts.
const (
	atDecision   = 0
	atRules      = atDecision + int(DecideKeep)
	atBox        = atRules + maxPlayers - minPlayers + 1
	atActive     = atBox + numKinds + 2
	atSkips      = atActive + maxPlayers
	atPrice      = atSkips + 2
	atEarlier    = atPrice + numPrices
	atSeats      = atEarlier + numPrices
	atHand       = atSeats + maxPlayers*seatSize
	atOwnCoins   = atHand + 2*numHandCards
	atStanding   = atOwnCoins + 5
	atPile       = atStanding + 2*leadSize + 2
	atKnownCoins = atPile + 7
	atDeck       = atKnownCoins + 2*(knownDepth+1)
	atKnownCards = atDeck + 6
	atUnseen     = atKnownCards + chartSize*int(RugPull)
	atPending    = atUnseen + numKinds
	atTarget     = atPending + numKinds
	atNewPrice   = atTarget + maxPlayers
	atOrder      = atNewPrice + numPrices
	atChain      = atOrder + 4
	atReactor    = atChain + 4
	atDrawn      = atReactor + maxPlayers
	tensorSize   = atDrawn + int(TaxRaid-Price2) + 1
)

var segments = []env.Segment{
	obs.Segment("decision", atDecision, atRules, "One-hot of action, argument, trade, react, return, keep.", "decision"),
	obs.Segment("rules", atRules, atBox, "1 for classic; one-hot of 3 to 6 players.", "rules.preset", "rules.players"),
	obs.Segment("box", atBox, atActive, "(Copies - default copies)/4 for each card from hodl to tax_raid, for plain coins and for Stop Losses.", "rules.cards", "rules.plain_coins", "rules.stop_losses"),
	obs.Segment("active", atActive, atSkips, "One-hot of the active seat, counted from the observer.", "active", "seat"),
	obs.Segment("skips", atSkips, atPrice, "1 for hodl; 1 for server_down.", "hodl", "server_down"),
	obs.Segment("price", atPrice, atEarlier, "One-hot of $2, $4, $6, $8.", "price"),
	obs.Segment("earlier_prices", atEarlier, atSeats, "1 for each of $2, $4, $6, $8 that lies under the top of the stack.", "earlier_prices"),
	obs.Segment("seats", atSeats, atHand, "33 for each of 6 seats from the observer, zeros if absent: one-hot of cash $0, $2 to $14+; cash/16; one-hot of 1, 2, 3+ coins; coins/8; "+
		"one-hot of 0, 1, 2 cards; cards/8; charted/4; one-hot of floor(cash/price) 1, 2, 3+; one-hot of cash mod price $2, $4, $6; "+
		"and, for the others only, one-hot of their cash less the observer's, clamped to -$6 to $6, then 1 for more coins than the observer and 1 for fewer.", "seats"),
	obs.Segment("hand", atHand, atOwnCoins, "Two for each card from hodl to cancel_order: 1 if it is held; min(1, copies - 1) + max(0, copies - 2)/4 if it is held.", "hand"),
	obs.Segment("own_coins", atOwnCoins, atStanding, "One-hot of 1, 2, 3+ Stop Losses; Stop Losses/4; 1 if a plain coin is held.", "stop_losses"),
	obs.Segment("standing", atStanding, atPile, "The lead is the least cash of the others, less own cash and Stop Losses at the price. One-hot of it, clamped to -$8 to $8; "+
		"the same with own cash mod price for own cash; 1 if the Rug Pull now would be a sole win, were all the others' coins plain; 1 if it would be a loss.", "seats.cash", "seats.coins", "stop_losses", "price"),
	obs.Segment("pile", atPile, atKnownCoins, "Pile/32; 1 if it is empty; 4 x the share of Stop Losses among the coins of unknown kind, at most 2; one-hot of 1, 2, 3+ planted coins; those/4.", "pile", "planted"),
	obs.Segment("known_coins", atKnownCoins, atDeck, "A pair (plain, Stop Loss) for each of the top 6 coins, 1 if known; then a pair with the known coins below those, each 1/4.", "known_coins"),
	obs.Segment("deck", atDeck, atKnownCards, "Deck/64. With p the chance of the Rug Pull in the active seat's draw (0 once that is made), and q its chance in the next seat's, both for the hands as they are: "+
		"p; min(1, 8p); q; min(1, 8q); the chance that it is in the top 8 cards.", "deck", "stage"),
	obs.Segment("known_cards", atKnownCards, atUnseen, "For each of the top 3 cards, if known: one-hot from hodl to rug_pull.", "known_cards"),
	obs.Segment("unseen", atUnseen, atPending, "For each card from hodl to tax_raid: the copies that are neither spent nor in hand, over 4.", "spent"),
	obs.Segment("pending_card", atPending, atTarget, "One-hot from hodl to tax_raid.", "pending.card"),
	obs.Segment("pending_target", atTarget, atNewPrice, "One-hot of the seat, counted from the observer.", "pending.target"),
	obs.Segment("pending_price", atNewPrice, atOrder, "One-hot of $2, $4, $6, $8.", "pending.price"),
	obs.Segment("pending_trade", atOrder, atChain, "1 for a purchase; its coins/4; 1 for a sale; its coins/4.", "pending.buy", "pending.sell"),
	obs.Segment("chain", atChain, atReactor, "1 if the chain is odd, so that the play is cancelled as it is; its length/4; 1 if it ends in Fake News; 1 if in Cancel Order.", "pending.reactions", "pending.reaction"),
	obs.Segment("reactor", atReactor, atDrawn, "One-hot of the last seat to react, counted from the observer.", "pending.reactor"),
	obs.Segment("drawn", atDrawn, tensorSize, "1 for each of the two drawn cards, from price_2 to tax_raid.", "drawn"),
}
