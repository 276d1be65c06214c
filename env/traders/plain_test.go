package traders

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestEncodeMatchesItsPlainTwin(t *testing.T) {
	gametest.Twin(t, gametest.New(t, "traders"), 10, plainEncode)
	rng := rand.New(rand.NewPCG(4, 4))
	for range 15 {
		gametest.Twin(t, randomGame(rng), 1, plainEncode)
	}
}

// plainPlaces counts from the observer to a seat, and leaves NoSeat as it is.
func plainPlaces(v *View, seat int8) int {
	if seat == env.NoSeat {
		return env.NoSeat
	}
	return (int(seat) - v.Seat + len(v.Seats)) % len(v.Seats)
}

// plainEncode is Encode as layout.go words it, with no care for speed.
func plainEncode(v *View) gametest.Inputs {
	x, r, p := gametest.Inputs{}, v.Rules, v.Pending
	x.OneHot("decision", int(v.Decision), int(DecideAction), int(DecideKeep))
	x.Flags("rules", r.Preset == Classic)
	x.OneHot("rules", int(r.Players), 3, 6)
	x.OneHot("active", plainPlaces(v, v.Active), 0, 5)
	x.Flags("skips", v.Hodl, v.ServerDown)
	for price := int8(2); price <= 8; price += 2 {
		x.Flags("price", v.Price == price)
		x.Flags("earlier_prices", slices.Contains(v.EarlierPrices, price))
		x.Flags("pending_price", p.Price == price)
	}
	x.OneHot("pending_card", int(p.Card), int(Hodl), int(TaxRaid))
	x.OneHot("pending_target", plainPlaces(v, p.Target), 0, 5)
	for _, coins := range []int8{p.Buy, p.Sell} {
		x.Flags("pending_trade", coins > 0)
		x.Add("pending_trade", float32(coins)/4)
	}
	x.Flags("chain", p.Reactions%2 == 1)
	x.Add("chain", float32(p.Reactions)/4)
	x.Flags("chain", p.Reaction == FakeNews, p.Reaction == CancelOrder)
	x.OneHot("reactor", plainPlaces(v, p.Reactor), 0, 5)
	plainSeats(x, v)
	plainCards(x, v)
	plainCoins(x, v)
	x.Add("box", float32(r.PlainCoins-defaults.PlainCoins)/4, float32(r.StopLosses-defaults.StopLosses)/4)
	return x
}

func plainSeats(x gametest.Inputs, v *View) {
	me, price := v.Seats[v.Seat], int(v.Price)
	var others []Seat
	for left := range v.Seats {
		p := v.Seats[(v.Seat+left)%len(v.Seats)]
		cash := int(p.Cash)
		x.OneHot("seats", min(cash/2, 7), 0, 7)
		x.Add("seats", float32(cash)/16)
		x.OneHot("seats", min(int(p.Coins), 3), 1, 3)
		x.Add("seats", float32(p.Coins)/8)
		x.OneHot("seats", int(p.Cards), 0, 2)
		x.Add("seats", float32(p.Cards)/8, float32(p.Charted)/4)
		x.OneHot("seats", min(cash/price, 3), 1, 3)
		x.OneHot("seats", cash%price/2, 1, 3)
		if left == 0 {
			x.Add("seats", make([]float32, 9)...)
			continue
		}
		x.OneHot("seats", min(max(cash-int(me.Cash), -6), 6)/2, -3, 3)
		x.Flags("seats", p.Coins > me.Coins, p.Coins < me.Coins)
		others = append(others, p)
	}

	better := func(a, b Seat) int { return cmp.Or(cmp.Compare(a.Cash, b.Cash), cmp.Compare(b.Coins, a.Coins)) }
	rival, payout := slices.MinFunc(others, better), int(v.StopLosses)*price
	for _, cash := range []int{int(me.Cash), int(me.Cash) % price} {
		x.OneHot("standing", min(max(int(rival.Cash)-cash-payout, -8), 8)/2, -4, 4)
	}
	atTheEnd := Seat{Cash: me.Cash + int32(payout), Coins: me.Coins - v.StopLosses}
	x.Flags("standing", better(atTheEnd, rival) < 0, better(atTheEnd, rival) > 0)
}

func plainCards(x gametest.Inputs, v *View) {
	for c := Hodl; c <= TaxRaid; c++ {
		held := v.Hand.Of(c)
		x.Add("box", float32(v.Rules.Cards.Of(c)-defaults.Cards.Of(c))/4)
		x.Add("unseen", float32(v.Rules.Cards.Of(c)-v.Spent.Of(c)-held)/4)
		if c.isHandCard() {
			x.Add("hand", float32(min(held, 1)), float32(min(max(held-1, 0), 1))+float32(max(held-2, 0))/4)
		} else {
			x.Flags("drawn", v.Drawn.First == c || v.Drawn.Second == c)
		}
	}
	for _, c := range v.KnownCards {
		x.OneHot("known_cards", int(c), int(Hodl), int(RugPull))
	}

	draws, next := v.Seats[v.Active].draws(), v.Seats[(int(v.Active)+1)%len(v.Seats)].draws()
	if hasDrawn := v.Stage == DecideKeep || v.Pending.Card.resolvesOnDraw(); hasDrawn {
		draws = 0
	}
	p := v.RugChance(draws)
	q := v.RugChance(draws+next) - p
	x.Add("deck", float32(v.Deck)/64, p, min(1, 8*p), q, min(1, 8*q), v.RugChance(8))
}

func plainCoins(x gametest.Inputs, v *View) {
	x.OneHot("own_coins", min(int(v.StopLosses), 3), 1, 3)
	x.Add("own_coins", float32(v.StopLosses)/4)
	x.Flags("own_coins", v.Seats[v.Seat].Coins > v.StopLosses)

	x.Add("pile", float32(v.Pile)/32)
	x.Flags("pile", v.Pile == 0)
	x.Add("pile", min(4*v.StopLossChance(), 2))
	x.OneHot("pile", min(int(v.Planted), 3), 1, 3)
	x.Add("pile", float32(v.Planted)/4)

	var deeper [UnknownCoin + 1]float32
	for depth, c := range slices.Concat(v.KnownCoins, slices.Repeat([]Coin{UnknownCoin}, 6)) {
		if depth < 6 {
			x.Flags("known_coins", c == Plain, c == StopLoss)
		} else {
			deeper[c]++
		}
	}
	x.Add("known_coins", deeper[Plain]/4, deeper[StopLoss]/4)
}
