package traders

import (
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/packed"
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

func segment(name string, start, end int, encoding string, fields ...string) env.Segment {
	return env.Segment{Name: name, Size: end - start, Fields: fields, Encoding: encoding}
}

var segments = []env.Segment{
	segment("decision", atDecision, atRules, "One-hot of action, argument, trade, react, return, keep.", "decision"),
	segment("rules", atRules, atBox, "1 for classic; one-hot of 3 to 6 players.", "rules.preset", "rules.players"),
	segment("box", atBox, atActive, "(Copies - default copies)/4 for each card from hodl to tax_raid, for plain coins and for Stop Losses.", "rules.cards", "rules.plain_coins", "rules.stop_losses"),
	segment("active", atActive, atSkips, "One-hot of the active seat, counted from the observer.", "active", "seat"),
	segment("skips", atSkips, atPrice, "1 for hodl; 1 for server_down.", "hodl", "server_down"),
	segment("price", atPrice, atEarlier, "One-hot of $2, $4, $6, $8.", "price"),
	segment("earlier_prices", atEarlier, atSeats, "1 for each of $2, $4, $6, $8 that lies under the top of the stack.", "earlier_prices"),
	segment("seats", atSeats, atHand, "33 for each of 6 seats from the observer, zeros if absent: one-hot of cash $0, $2 to $14+; cash/16; one-hot of 1, 2, 3+ coins; coins/8; "+
		"one-hot of 0, 1, 2 cards; cards/8; charted/4; one-hot of floor(cash/price) 1, 2, 3+; one-hot of cash mod price $2, $4, $6; "+
		"and, for the others only, one-hot of their cash less the observer's, clamped to -$6 to $6, then 1 for more coins than the observer and 1 for fewer.", "seats"),
	segment("hand", atHand, atOwnCoins, "Two for each card from hodl to cancel_order: 1 if it is held; min(1, copies - 1) + max(0, copies - 2)/4 if it is held.", "hand"),
	segment("own_coins", atOwnCoins, atStanding, "One-hot of 1, 2, 3+ Stop Losses; Stop Losses/4; 1 if a plain coin is held.", "stop_losses"),
	segment("standing", atStanding, atPile, "The lead is the least cash of the others, less own cash and Stop Losses at the price. One-hot of it, clamped to -$8 to $8; "+
		"the same with own cash mod price for own cash; 1 if the Rug Pull now would be a sole win, were all the others' coins plain; 1 if it would be a loss.", "seats.cash", "seats.coins", "stop_losses", "price"),
	segment("pile", atPile, atKnownCoins, "Pile/32; 1 if it is empty; 4 x the share of Stop Losses among the coins of unknown kind, at most 2; one-hot of 1, 2, 3+ planted coins; those/4.", "pile", "planted"),
	segment("known_coins", atKnownCoins, atDeck, "A pair (plain, Stop Loss) for each of the top 6 coins, 1 if known; then a pair with the known coins below those, each 1/4.", "known_coins"),
	segment("deck", atDeck, atKnownCards, "Deck/64. With p the chance of the Rug Pull in the active seat's draw (0 once that is made), and q its chance in the next seat's, both for the hands as they are: "+
		"p; min(1, 8p); q; min(1, 8q); the chance that it is in the top 8 cards.", "deck", "stage"),
	segment("known_cards", atKnownCards, atUnseen, "For each of the top 3 cards, if known: one-hot from hodl to rug_pull.", "known_cards"),
	segment("unseen", atUnseen, atPending, "For each card from hodl to tax_raid: the copies that are neither spent nor in hand, over 4.", "spent"),
	segment("pending_card", atPending, atTarget, "One-hot from hodl to tax_raid.", "pending.card"),
	segment("pending_target", atTarget, atNewPrice, "One-hot of the seat, counted from the observer.", "pending.target"),
	segment("pending_price", atNewPrice, atOrder, "One-hot of $2, $4, $6, $8.", "pending.price"),
	segment("pending_trade", atOrder, atChain, "1 for a purchase; its coins/4; 1 for a sale; its coins/4.", "pending.buy", "pending.sell"),
	segment("chain", atChain, atReactor, "1 if the chain is odd, so that the play is cancelled as it is; its length/4; 1 if it ends in Fake News; 1 if in Cancel Order.", "pending.reactions", "pending.reaction"),
	segment("reactor", atReactor, atDrawn, "One-hot of the last seat to react, counted from the observer.", "pending.reactor"),
	segment("drawn", atDrawn, tensorSize, "1 for each of the two drawn cards, from price_2 to tax_raid.", "drawn"),
}

type tensor = [tensorSize]float32

// Encode overwrites dst with the observation.
func (v *View) Encode(dst []float32) {
	clear(dst)
	x := (*tensor)(dst)
	if v.Decision != NoDecision {
		x[atDecision+int(v.Decision-DecideAction)] = 1
	}
	v.encodeRules(x)
	x[atActive+v.places(v.Active)] = 1
	x[atSkips], x[atSkips+1] = flag(v.Hodl), flag(v.ServerDown)
	x[atPrice+priceIndex(int(v.Price))] = 1
	for _, price := range v.EarlierPrices {
		x[atEarlier+priceIndex(int(price))] = 1
	}
	v.encodeSeats(x)
	v.encodeCoins(x)
	v.encodeCards(x)
	v.encodeRug(x)
	v.encodePending(x)
}

// places counts the seats from the observer to seat.
func (v *View) places(seat int8) int { return placesFrom(v.Seat, int(seat), len(v.Seats)) }

func (v *View) encodeRules(x *tensor) {
	r := &v.Rules
	x[atRules] = float32(r.Preset)
	if r.Players > minPlayers {
		x[atRules+int(r.Players)-minPlayers] = 1
	}
	if *r.Cards.byCard() != *box.Cards.byCard() {
		for c := Hodl; c <= TaxRaid; c++ {
			x[atBox+int(c-Hodl)] = float32(r.Cards.Of(c)-box.Cards.Of(c)) * (1.0 / 4)
		}
	}
	x[atBox+numKinds] = float32(r.PlainCoins-box.PlainCoins) * (1.0 / 4)
	x[atBox+numKinds+1] = float32(r.StopLosses-box.StopLosses) * (1.0 / 4)
}

// hot sets the code of n in a one-hot of 1 to len(code) or more, in which 0 has no input.
func hot(code []float32, n int) { code[min(max(n, 1), len(code))-1] = float32(min(n, 1)) }

var codesOf3 = [...][3]float32{1: {1, 0, 0}, 2: {0, 1, 0}, 3: {0, 0, 1}}

// hot3 is hot for the first three inputs of code, and quicker.
func hot3(code []float32, n int) { *(*[3]float32)(code) = codesOf3[min(uint(n), 3)] }

// atMost is min without its costly care for NaN.
func atMost(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	return x
}

// signedHot sets the code of a sum of dollars in a one-hot that is centred on 0 and counts bills.
func signedHot(code []float32, dollars int32) {
	code[min(max(int(dollars>>1)+len(code)/2, 0), len(code)-1)] = 1
}

func (v *View) encodeSeats(x *tensor) {
	me, price := &v.Seats[v.Seat], uint32(v.Price)
	best := int32(math.MaxInt32) // the least rank of the others
	for places := range len(v.Seats) {
		p, y := &v.Seats[leftOf(v.Seat, places, len(v.Seats))], (*[seatSize]float32)(x[atSeats+places*seatSize:])
		cash := uint32(p.Cash)
		y[seatCashLevel+min(cash/bill, seatCash-1)] = 1
		y[seatCash] = float32(p.Cash) * (1.0 / 16)
		hot3(y[seatCoinLevel:], int(p.Coins))
		y[seatCoins] = float32(p.Coins) * (1.0 / 8)
		y[seatLowHand+min(p.Cards, seatCards-seatLowHand)] = 1 // a larger hand spills into the next input, which is then overwritten
		y[seatCards] = float32(p.Cards) * (1.0 / 8)
		y[seatCharted] = float32(p.Charted) * (1.0 / 4)
		hot3(y[seatAffords:], int(cash/price))
		hot3(y[seatChange:], int(cash%price/bill))
		if places == 0 {
			continue
		}
		signedHot(y[seatLead:seatMoreCoins], p.Cash-me.Cash)
		y[seatMoreCoins], y[seatMoreCoins+1] = flag(p.Coins > me.Coins), flag(p.Coins < me.Coins)
		best = min(best, rank(p.Cash, p.Coins))
	}
	payout := int32(v.StopLosses) * int32(price)
	room := best>>rankShift - payout
	signedHot(x[atStanding:][:leadSize], room-me.Cash)
	signedHot(x[atStanding+leadSize:][:leadSize], room-int32(uint32(me.Cash)%price))
	own := rank(me.Cash+payout, me.Coins-v.StopLosses)
	x[atPile-2], x[atPile-1] = flag(own < best), flag(own > best)
}

func (v *View) encodeCoins(x *tensor) {
	hot3(x[atOwnCoins:], int(v.StopLosses))
	x[atOwnCoins+3] = float32(v.StopLosses) * (1.0 / 4)
	x[atOwnCoins+4] = flag(v.Seats[v.Seat].Coins > v.StopLosses)
	x[atPile] = float32(v.Pile) * (1.0 / maxCoins)
	x[atPile+1] = flag(v.Pile == 0)
	x[atPile+2] = atMost(4*v.StopLossChance(), 2)
	hot3(x[atPile+3:], int(v.Planted))
	x[atPile+6] = float32(v.Planted) * (1.0 / 4)
	for depth, c := range v.KnownCoins {
		switch {
		case c == UnknownCoin:
		case depth < knownDepth:
			x[atKnownCoins+2*depth+int(c)] = 1
		default:
			x[atKnownCoins+2*knownDepth+int(c)] += 1.0 / 4
		}
	}
}

// heldCode is the pair of inputs for each number of copies in hand.
var heldCode = func() (code [math.MaxUint8 + 1][2]float32) {
	for n := 1; n <= maxCopies; n++ {
		code[n] = [2]float32{1, float32(min(1, n-1)) + float32(max(0, n-2))/4}
	}
	return code
}()

func (v *View) encodeCards(x *tensor) {
	all, spent, hand := v.Rules.Cards.byCard(), v.Spent.byCard(), v.Hand.byCard()
	for i := 0; i < numHandCards; i += 4 {
		held, y := (*[4]int8)(hand[int(Hodl)+i:]), (*[8]float32)(x[atHand+2*i:])
		*(*[2]float32)(y[0:]), *(*[2]float32)(y[2:]) = heldCode[uint8(held[0])], heldCode[uint8(held[1])]
		*(*[2]float32)(y[4:]), *(*[2]float32)(y[6:]) = heldCode[uint8(held[2])], heldCode[uint8(held[3])]
	}
	unseen := func(first Card) packed.Counts {
		return packed.Of((*[8]int8)(all[first:])) - packed.Of((*[8]int8)(spent[first:])) - packed.Of((*[8]int8)(hand[first:]))
	}
	for _, first := range [...]Card{Hodl, Hodl + 8, TaxRaid - 7} { // the last eight overlap those before
		packed.Whole.Spread((*[8]float32)(x[atUnseen+int(first-Hodl):]), unseen(first), 1.0/4)
	}
	for depth, c := range v.KnownCards {
		x[atKnownCards+depth*int(RugPull)+int(c-Hodl)] = 1
	}
	if v.Drawn != (Drawn{}) {
		x[atDrawn+int(v.Drawn.First)-int(Price2)], x[atDrawn+int(v.Drawn.Second)-int(Price2)] = 1, 1
	}
}

func (v *View) encodeRug(x *tensor) {
	const horizon = 8
	draws := v.Seats[v.Active].Draws() * one(v.Stage != DecideKeep) * one(v.Pending.Card < Price2)
	next := v.Seats[leftOf(int(v.Active), 1, len(v.Seats))].Draws()
	rug := v.rugRange()
	p := rug.chance(draws)
	q := rug.chance(draws+next) - p
	x[atDeck] = float32(v.Deck) * (1.0 / 64)
	x[atDeck+1], x[atDeck+2] = p, atMost(8*p, 1)
	x[atDeck+3], x[atDeck+4] = q, atMost(8*q, 1)
	x[atDeck+5] = rug.chance(horizon)
}

func (v *View) encodePending(x *tensor) {
	p := &v.Pending
	hot(x[atPending:atTarget], int(p.Card))
	x[atTarget+v.places(max(p.Target, 0))] = flag(p.Target != env.NoSeat)
	hot(x[atNewPrice:atOrder], int(p.Price/bill))
	x[atOrder], x[atOrder+1] = float32(min(p.Buy, 1)), float32(p.Buy)*(1.0/4)
	x[atOrder+2], x[atOrder+3] = float32(min(p.Sell, 1)), float32(p.Sell)*(1.0/4)
	x[atChain], x[atChain+1] = float32(p.Reactions&1), float32(p.Reactions)*(1.0/4)
	if p.Reaction != NoCard {
		x[atChain+2+int(p.Reaction)-int(FakeNews)] = 1
	}
	if p.Reactor != env.NoSeat {
		x[atReactor+v.places(p.Reactor)] = 1
	}
}
