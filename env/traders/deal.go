package traders

import (
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/env/internal/clockwise"
)

// Deal makes dst a table that gives the view. The cards and coins that the seat cannot place are
// spread at random over the places where they may be.
func (g *game) Deal(dst env.State, view env.View, seed uint64) error {
	v, err := check.Dealable(&g.spec, view, func(v *View) bool { return v.Rules == g.rules })
	if err != nil {
		return err
	}
	s := dst.(*state)
	s.table = table{Public: v.Public, players: len(v.Seats), decider: v.Seat, legal: v.Legal()}
	s.chance.Seed(seed)
	copy(s.seats[:], v.Seats)
	s.numEarlier = copy(s.earlier[:], v.EarlierPrices)
	s.private[v.Seat] = v.Private

	unseen := v.unseenCards()
	s.dealCards(&unseen, v.Seat)
	for _, c := range slices.Backward(v.KnownCards) {
		s.deck[s.Deck] = c
		s.Deck++
	}
	s.dealCoins(v)
	s.dealPlanters(v.Seat)
	return nil
}

func (s *state) dealCoins(v *View) {
	coins, stopLosses := v.unseenCoins()
	unseen := s.scatter(stopLosses, coins)
	next := func() Coin {
		c := unseen.kindAt(0)
		unseen = unseen.afterTop(1)
		return c
	}
	for seat, p := range v.Seats {
		for i := int8(0); i < p.Coins && seat != v.Seat; i++ {
			s.private[seat].StopLosses += int8(next())
		}
	}
	for depth := range int(v.Pile) {
		if depth < len(v.KnownCoins) && v.KnownCoins[depth] != UnknownCoin {
			s.known[v.Seat] |= 1 << depth
			s.stopLosses |= coinSet(v.KnownCoins[depth]) << depth
		} else {
			s.stopLosses |= coinSet(next()) << depth
		}
	}
}

// dealPlanters gives each planted coin that the viewer does not know to another seat, which put it
// there and so knows it. One sale often plants several, so neighbours tend to share their seat.
func (s *state) dealPlanters(viewer int) {
	planter := env.NoSeat
	for depth := range int(s.Planted) {
		if s.known[viewer].has(depth) {
			continue
		}
		if planter == env.NoSeat || s.chance.IntN(2) == 0 {
			planter = clockwise.Seat(viewer, 1+s.chance.IntN(s.players-1), s.players)
		}
		s.known[planter] |= 1 << depth
	}
}
