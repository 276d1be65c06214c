package traders

import (
	"math/bits"

	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// coinSet is some of the coins in the pile. Bit 0 is the top one.
type coinSet uint32

func (c coinSet) count() int             { return bits.OnesCount32(uint32(c)) }
func (c coinSet) has(depth int) bool     { return c>>depth&1 != 0 }
func (c coinSet) top(n int) coinSet      { return c & coinSet(uint64(1)<<(uint(n)%64)-1) }
func (c coinSet) afterTop(n int) coinSet { return c >> n }

// insert slips a coin into the pile at a depth, and into the set if it belongs there.
func (c coinSet) insert(depth int, belongs bool) coinSet {
	return c.top(depth) | coinSet(packed.Bit(belongs))<<depth | (c-c.top(depth))<<1
}

// kindAt tells a coin's kind from the set of Stop Losses.
func (c coinSet) kindAt(depth int) Coin { return Coin(c >> depth & 1) }

// takeCoins gives the seat up to n coins off the top of the pile, at a price each.
func (s *state) takeCoins(seat, n int, price int8) {
	n = min(n, int(s.Pile))
	if price > 0 {
		s.emit(bought, seat, n)
	} else {
		s.emit(wasGiven, seat, n)
	}
	s.seats[seat].Cash -= int32(n) * int32(price)
	s.seats[seat].Coins += int8(n)
	s.private[seat].StopLosses += int8(s.stopLosses.top(n).count())
	s.Pile, s.Planted = s.Pile-int8(n), max(s.Planted-int8(n), 0)
	s.stopLosses = s.stopLosses.afterTop(n)
	for other := range s.players {
		s.known[other] = s.known[other].afterTop(n)
	}
}

func (s *state) forgetPile() { s.Planted, s.known = 0, [maxPlayers]coinSet{} }

func (s *state) sell(seat int, n int8) {
	s.Pending.Target, s.Pending.Sell = int8(seat), n
	s.ask(seat, DecideReturn)
}

func (s *state) returnCoin(c Coin, place Place) {
	seat := s.decider
	s.emit(sold, seat, int(Return(c, place)))
	s.seats[seat].Cash += int32(s.Price)
	s.seats[seat].Coins--
	s.private[seat].StopLosses -= int8(c)

	depth := int(s.Pile)
	switch place {
	case Top:
		depth = 0
		for other := range s.players {
			s.known[other] = s.known[other].insert(0, other == seat)
		}
		s.Planted++
	case Middle:
		depth = s.chance.IntN(depth + 1)
		s.forgetPile()
	}
	s.stopLosses = s.stopLosses.insert(depth, c == StopLoss)
	s.Pile++

	s.Pending.Sell--
	switch {
	case s.Pending.Sell > 0: // the same seat returns another
	case s.Pending.Card == ScamRumours:
		s.spreadRumours(clockwise.Places(s.active(), seat, s.players) + 1)
	default:
		s.resume()
	}
}
