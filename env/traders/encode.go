package traders

import (
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/obs"
	"github.com/trashgym/trashgym/env/internal/packed"
)

type tensor = [tensorSize]float32

// Encode overwrites dst with the observation that layout.go describes.
func (v *View) Encode(dst []float32) {
	clear(dst)
	x := (*tensor)(dst)
	if v.Decision != NoDecision {
		x[atDecision+int(v.Decision-DecideAction)] = 1
	}
	v.encodeRules(x)
	x[atActive+v.places(v.Active)] = 1
	x[atSkips], x[atSkips+1] = obs.Flag(v.Hodl), obs.Flag(v.ServerDown)
	x[atPrice+priceIndex(int(v.Price))] = 1
	for _, price := range v.EarlierPrices {
		x[atEarlier+priceIndex(int(price))] = 1
	}
	v.encodeSeats(x)
	v.encodeCoins(x)
	v.encodeCards(x)
	v.encodeRug(x)
	if v.Pending != nothingPending {
		v.encodePending(x)
	}
}

// places counts the seats from the observer to seat.
func (v *View) places(seat int8) int { return clockwise.Places(v.Seat, int(seat), len(v.Seats)) }

func (v *View) encodeRules(x *tensor) {
	r := &v.Rules
	x[atRules] = float32(r.Preset)
	if r.Players > minPlayers {
		x[atRules+int(r.Players)-minPlayers] = 1
	}
	if r.Cards.same(&defaults.Cards) && r.PlainCoins == defaults.PlainCoins && r.StopLosses == defaults.StopLosses {
		return
	}
	for c := Hodl; c <= TaxRaid; c++ {
		x[atBox+int(c-Hodl)] = float32(r.Cards.Of(c)-defaults.Cards.Of(c)) * (1.0 / 4)
	}
	x[atBox+numKinds] = float32(r.PlainCoins-defaults.PlainCoins) * (1.0 / 4)
	x[atBox+numKinds+1] = float32(r.StopLosses-defaults.StopLosses) * (1.0 / 4)
}

// encode writes the inputs that every seat has, the observer's too.
func (p *Seat) encode(y *[seatSize]float32, price uint32) {
	cash := uint32(p.Cash)
	y[seatCashLevel+min(cash/bill, seatCash-1)] = 1
	y[seatCash] = float32(p.Cash) * (1.0 / 16)
	coinCodes.set(y[seatCoinLevel:], p.Coins)
	cardCodes.set(y[seatLowHand:], p.Cards)
	y[seatCharted] = quarter(p.Charted)
	fewCodes.setHot(y[seatAffords:], uint8(min(cash/price, math.MaxUint8)))
	fewCodes.setHot(y[seatChange:], uint8(cash%price/bill))
}

func (v *View) encodeSeats(x *tensor) {
	seats, price := v.Seats, uint32(v.Price)
	me, best := &seats[v.Seat], int32(math.MaxInt32) // the least rank of the others
	me.encode((*[seatSize]float32)(x[atSeats:]), price)
	for places := 1; places < min(len(seats), maxPlayers); places++ {
		p, y := &seats[clockwise.Seat(v.Seat, places, len(seats))], (*[seatSize]float32)(x[atSeats+places*seatSize:][:seatSize])
		p.encode(y, price)
		signedHot(y[seatLead:seatMoreCoins], p.Cash-me.Cash)
		y[seatMoreCoins], y[seatMoreCoins+1] = obs.Flag(p.Coins > me.Coins), obs.Flag(p.Coins < me.Coins)
		best = min(best, rank(p.Cash, p.Coins))
	}
	payout := int32(v.StopLosses) * int32(price)
	room := best>>rankShift - payout
	signedHot(x[atStanding:][:leadSize], room-me.Cash)
	signedHot(x[atStanding+leadSize:][:leadSize], room-int32(uint32(me.Cash)%price))
	own := rank(me.Cash+payout, me.Coins-v.StopLosses)
	x[atPile-2], x[atPile-1] = obs.Flag(own < best), obs.Flag(own > best)
}

func (v *View) encodeCoins(x *tensor) {
	fewCodes.set(x[atOwnCoins:], v.StopLosses)
	x[atOwnCoins+4] = obs.Flag(v.Seats[v.Seat].Coins > v.StopLosses)
	x[atPile] = float32(v.Pile) * (1.0 / maxCoins)
	x[atPile+1] = obs.Flag(v.Pile == 0)
	x[atPile+2] = atMost(4*v.StopLossChance(), 2)
	fewCodes.set(x[atPile+3:], v.Planted)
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

func encodeHeld(y *[8]float32, held *[4]int8) {
	*(*[2]float32)(y[0:]), *(*[2]float32)(y[2:]) = heldCode[uint8(held[0])], heldCode[uint8(held[1])]
	*(*[2]float32)(y[4:]), *(*[2]float32)(y[6:]) = heldCode[uint8(held[2])], heldCode[uint8(held[3])]
}

func (v *View) encodeCards(x *tensor) {
	held := v.Hand.byCard()[Hodl:]
	encodeHeld((*[8]float32)(x[atHand:]), (*[4]int8)(held))
	encodeHeld((*[8]float32)(x[atHand+8:]), (*[4]int8)(held[4:]))
	encodeHeld((*[8]float32)(x[atHand+16:]), (*[4]int8)(held[8:]))
	const second, last = Hodl + 8, TaxRaid - 7 // the last eight overlap those before
	all, spent, hand := &v.Rules.Cards, &v.Spent, &v.Hand
	quarters.Spread((*[8]float32)(x[atUnseen:]), all.from(Hodl)-spent.from(Hodl)-hand.from(Hodl))
	quarters.Spread((*[8]float32)(x[atUnseen+8:]), all.from(second)-spent.from(second)-hand.from(second))
	quarters.Spread((*[8]float32)(x[atPending-8:]), all.from(last)-spent.from(last)-hand.from(last))
	for depth, c := range v.KnownCards {
		x[atKnownCards+depth*int(RugPull)+int(c-Hodl)] = 1
	}
	if v.Drawn != (Drawn{}) {
		x[atDrawn+int(v.Drawn.First)-int(Price2)], x[atDrawn+int(v.Drawn.Second)-int(Price2)] = 1, 1
	}
}

func (v *View) encodeRug(x *tensor) {
	const horizon = 8
	draws := v.Seats[v.Active].draws() * packed.Bit(v.Stage != DecideKeep) * packed.Bit(v.Pending.Card < Price2)
	next := v.Seats[clockwise.Seat(int(v.Active), 1, len(v.Seats))].draws()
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
	x[atTarget+v.places(max(p.Target, 0))] = obs.Flag(p.Target != env.NoSeat)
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
