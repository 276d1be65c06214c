package traders

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Deal makes dst a table that gives the view. The cards and coins that the seat cannot place are
// spread at random over the places where they may be. Others know nothing of the coin pile.
func (g *game) Deal(dst env.State, view env.View, seed uint64) error {
	v, ok := view.(*View)
	switch {
	case !ok:
		return fmt.Errorf("a table of traders cannot be dealt from a %T", view)
	case v.Rules != g.rules:
		return errors.New("rules: the view is of a table with other rules")
	case v.Decision == NoDecision:
		return errors.New("decision: a table is dealt only for a seat that has to decide")
	}
	s := dst.(*state)
	s.position = position{Table: v.Table, players: len(v.Seats), decider: v.Seat, legal: v.Legal()}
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
	return nil
}

func (s *state) dealCoins(v *View) {
	coins, stopLosses := v.unseenCoins()
	unseen := s.scatter(stopLosses, coins)
	next := func() Coin {
		c := Coin(unseen & 1)
		unseen >>= 1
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
			s.stopLosses |= uint32(v.KnownCoins[depth]) << depth
		} else {
			s.stopLosses |= uint32(next()) << depth
		}
	}
}
