package traders

import "math/bits"

// takeCoins gives the seat up to n coins off the top of the pile, at a price each.
func (s *state) takeCoins(seat, n int, price int8) {
	n = min(n, int(s.Pile))
	if price > 0 {
		s.tell(bought, seat, n)
	} else {
		s.tell(wasGiven, seat, n)
	}
	s.seats[seat].Cash -= int32(n) * int32(price)
	s.seats[seat].Coins += int8(n)
	s.private[seat].StopLosses += int8(s.stopLossesOnTop(n))
	s.Pile, s.Planted = s.Pile-int8(n), max(s.Planted-int8(n), 0)
	s.stopLosses >>= n
	for other := range s.players {
		s.known[other] >>= n
	}
}

func (s *state) forgetPile() { s.Planted, s.known = 0, [maxPlayers]uint32{} }

func (s *state) stopLossesOnTop(n int) int { return bits.OnesCount32(s.stopLosses & uint32(run(n))) }

func (s *state) sell(seat int, n int8) {
	s.Pending.Target, s.Pending.Sell = int8(seat), n
	s.ask(seat, DecideReturn)
}

func (s *state) returnCoin(c Coin, place Place) {
	seat := s.decider
	s.tell(sold, seat, int(Return(c, place)))
	s.seats[seat].Cash += int32(s.Price)
	s.seats[seat].Coins--
	s.private[seat].StopLosses -= int8(c)

	depth := int(s.Pile)
	switch place {
	case Top:
		depth = 0
		for other := range s.players {
			s.known[other] <<= 1
		}
		s.known[seat] |= 1
		s.Planted++
	case Middle:
		depth = s.chance.IntN(depth + 1)
		s.forgetPile()
	}
	above := s.stopLosses & uint32(run(depth))
	s.stopLosses = above | uint32(c)<<depth | (s.stopLosses-above)<<1
	s.Pile++

	s.Pending.Sell--
	switch {
	case s.Pending.Sell > 0: // the same seat returns another
	case s.Pending.Card == ScamRumours:
		s.spreadRumours(placesFrom(s.active(), seat, s.players) + 1)
	default:
		s.resume()
	}
}
