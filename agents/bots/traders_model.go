package bots

import (
	"math"
	"math/bits"

	"github.com/trashgym/trashgym/env/traders"
)

const (
	tradersMaxSeats = 6
	tradersMaxCards = 2 * (tradersMaxSeats + 3) // the most that are drawn within an outlook
)

// tradersModel is the expert's picture of the table, cheap to copy and to play forward. Seats
// count from the expert, so that it is seat 0.
type tradersModel struct {
	*tradersFacts
	seats       [tradersMaxSeats]tradersSeat
	active      int
	price, pile int
	hodl, down  bool

	// In these masks of the pile, bit 0 is the top coin.
	plain, stopLosses, suspect uint32
}

// tradersFacts is what no play changes.
type tradersFacts struct {
	*tradersWeights
	players       int
	known         []traders.Card
	rug           [tradersMaxCards + 1]float32 // the chance that it is in the top n cards, times the size of the deck
	chance        float32                      // that an unknown coin is a Stop Loss
	rivalChance   float32                      // the same for one that a rival put on top
	cardWorthLeft float32                      // the part of its worth that a card keeps, with this much of the deck left
}

type tradersSeat struct {
	cash, coins, cards int16
	stopLosses         int16   // certain ones
	risk               float32 // the expected number of others
}

func (m *tradersModel) read(v *traders.View, f *tradersFacts) {
	f.players, f.known, f.chance = len(v.Seats), v.KnownCards, v.StopLossChance()
	f.rivalChance = min(1, f.chance*f.plantedRisk)
	f.cardWorthLeft = min(1, float32(v.Deck)/f.fullWorthDeck)
	for n := range 2*(f.players+f.extraTurns) + 1 {
		f.rug[n] = v.RugChance(n) * float32(v.Deck)
	}
	*m = tradersModel{tradersFacts: f, price: int(v.Price), pile: int(v.Pile), hodl: v.Hodl, down: v.ServerDown, suspect: 1<<v.Planted - 1}
	m.active = m.from(v, v.Active)
	for seat, p := range v.Seats {
		m.seats[m.from(v, int8(seat))] = tradersSeat{
			cash: int16(min(p.Cash, 10_000)), coins: int16(p.Coins), cards: int16(p.Cards),
			risk: float32(p.Coins) * f.chance * f.heldRisk,
		}
	}
	m.seats[0].stopLosses, m.seats[0].risk = int16(v.StopLosses), 0
	for depth, c := range v.KnownCoins {
		switch c {
		case traders.Plain:
			m.plain |= 1 << depth
		case traders.StopLoss:
			m.stopLosses |= 1 << depth
		}
	}
	m.suspect &^= m.plain | m.stopLosses
}

// from returns the model's number for a seat of the table.
func (f *tradersFacts) from(v *traders.View, seat int8) int {
	return (int(seat) - v.Seat + f.players) % f.players
}

func (m *tradersModel) canBuy(seat int) int {
	return min(int(uint32(m.seats[seat].cash)/uint32(m.price)), m.pile)
}

func (m *tradersModel) take(seat, n, price int) {
	n = min(n, m.pile)
	p, top := &m.seats[seat], uint32(1)<<n-1
	unknown := n - bits.OnesCount32((m.plain|m.stopLosses|m.suspect)&top)
	p.cash -= int16(n * price)
	p.coins += int16(n)
	p.stopLosses += int16(bits.OnesCount32(m.stopLosses & top))
	p.risk += float32(unknown)*m.chance + float32(bits.OnesCount32(m.suspect&top))*m.rivalChance
	m.pile, m.plain, m.stopLosses, m.suspect = m.pile-n, m.plain>>n, m.stopLosses>>n, m.suspect>>n
}

// sell sells up to n coins, Stop Losses first. They go on top of the pile, or else out of sight.
func (m *tradersModel) sell(seat, n int, onTop bool) {
	p := &m.seats[seat]
	for range min(n, int(p.coins)) {
		kind := &m.plain
		switch {
		case p.stopLosses > 0:
			p.stopLosses--
			kind = &m.stopLosses
		case p.risk > 0:
			p.risk *= min(p.risk, float32(p.coins-1)) / (p.risk + m.shedding)
			kind = &m.suspect
		}
		p.cash += int16(m.price)
		p.coins--
		m.pile++
		if onTop {
			m.plain, m.stopLosses, m.suspect = m.plain<<1, m.stopLosses<<1, m.suspect<<1
			*kind |= 1
		}
	}
}

// resolve gives a card its effect.
func (m *tradersModel) resolve(c traders.Card, target, price int) {
	own, other := &m.seats[m.active], &m.seats[target]
	switch c {
	case traders.Hodl:
		m.hodl = true
	case traders.ServerDown:
		m.down = true
	case traders.FUD, traders.Shill:
		if c == traders.Shill && m.canBuy(target) > 0 {
			m.take(target, 1, m.price)
		} else {
			m.sell(target, 1, true)
		}
	case traders.Swap:
		own.cash, other.cash = other.cash, own.cash
	case traders.HighGasFees:
		fee := min(2, own.cash)
		own.cash, other.cash = own.cash-fee, other.cash+fee
	case traders.Meme:
		m.take(target, 1, 0)
	case traders.ScamRumours, traders.Airdrop, traders.TaxRaid:
		m.event(c)
	default:
		if price > 0 {
			m.price = price
		}
	}
}

func (m *tradersModel) event(c traders.Card) {
	var most int16
	for _, p := range m.seats {
		most = max(most, p.cash)
	}
	for places := range m.players {
		seat := (m.active + places) % m.players
		switch p := &m.seats[seat]; {
		case c == traders.ScamRumours:
			m.sell(seat, 1, false)
			m.plain, m.stopLosses, m.suspect = 0, 0, 0
		case c == traders.Airdrop && p.coins == 0:
			m.take(seat, 1, 0)
		case c == traders.TaxRaid && p.cash == most:
			p.cash -= min(2, most)
		}
	}
}

// tradePlainly makes the trade of the simple bot for the active seat.
func (m *tradersModel) tradePlainly() {
	switch n := m.canBuy(m.active); {
	case m.hodl:
	case n > 0:
		m.take(m.active, n, m.price)
	case m.seats[m.active].coins > 0:
		m.sell(m.active, 1, true)
	default:
		m.take(m.active, 1, 0)
	}
}

func (m *tradersModel) nextTurn() {
	if m.active++; m.active == m.players {
		m.active = 0
	}
	m.hodl, m.down = m.down, false
	m.tradePlainly()
}

// outlook scores a table at which the active seat is about to draw. It plays a round or so
// forward with plain trades, and adds up how well the expert stands at each draw, weighted by the
// chance of the Rug Pull there. So its unit is one ordinary draw spent in the lead.
func (m tradersModel) outlook() float32 {
	var score float32
	weight, drawn := float32(1), 0
	if m.seats[0].cards <= 1 {
		score = m.lowHand * m.cardWorthLeft
	}
	for turn := range m.players + m.extraTurns {
		if turn > 0 {
			m.nextTurn()
		}
		draws := 1
		if m.seats[m.active].cards <= 1 {
			draws = 2
		}
		if rug := m.rug[drawn+draws] - m.rug[drawn]; rug > 0 {
			score += weight * rug * (m.standing(turn) - m.par)
		}
		if drawn < len(m.known) && m.known[drawn] >= traders.Price2 {
			m.resolve(m.known[drawn], 0, m.known[drawn].Price())
		}
		weight, drawn = weight*m.discount, drawn+draws
	}
	score -= m.burden(&m.seats[0])
	for seat := 1; seat < m.players; seat++ {
		score += m.burden(&m.seats[seat]) * m.rivalBurden / float32(m.players-1)
	}
	return score
}

// burden is what a player's holdings will cost beyond the outlook.
func (m *tradersModel) burden(p *tradersSeat) float32 {
	return m.cardWorthLeft * (m.cashBurden*float32(min(p.cash, 24)) + m.stopLossBurden*(float32(p.stopLosses)+p.risk) + m.coinBurden*float32(min(p.coins, 3)))
}

// standing estimates the chance to win if the Rug Pull came now, so many turns into an outlook.
func (m *tradersModel) standing(turn int) float32 {
	me, price, win, margin := &m.seats[0], float32(m.price), float32(1), float32(0)
	price += (5 - price) * min(1, m.drift*float32(turn))
	final := func(p *tradersSeat) float32 { return float32(p.cash) + (float32(p.stopLosses)+p.risk)*price }
	mine, variance := final(me), m.variance+m.variancePerTurn*float32(turn)
	for seat := 1; seat < m.players; seat++ {
		p := &m.seats[seat]
		lead := final(p) - mine + m.tieBreak*float32(max(-1, min(1, me.coins-me.stopLosses-p.coins+p.stopLosses)))
		spread := variance + m.variancePerRisk*(me.risk+p.risk)*price*price
		win *= 0.5 + 0.5*lead/float32(math.Sqrt(float64(spread+lead*lead)))
		margin += lead
	}
	return win + m.margin*margin/float32(m.players-1)
}
