package war

import (
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
)

// Deal shares the unseen cards out at random between the other hands and the draw pile.
func (g *game) Deal(dst env.State, view env.View, seed uint64) error {
	v, err := check.Dealable(&g.spec, view, g.sameRules)
	if err != nil {
		return err
	}
	s := dst.(*state)
	s.table = table{
		standing: v.standing(), numAttacks: len(v.Attacks), active: v.Seat, decision: v.Decision,
		reach: v.Reach, burnLeft: v.BurnLeft, burnt: v.Burnt, turns: v.Turns, torchPhase: v.TorchPhase, dealtFor: v.Seat,
	}
	s.chance.Seed(seed)
	s.hands[v.Seat], s.loaded = stackOf(v.Hand), stackOf(v.Loaded)
	for i, a := range v.Attacks {
		s.attacks[i] = attack{int8(a.Sender), int8(a.Target), int8(a.Wall), stackOf(a.Pieces)}
	}
	for i, row := range v.Rules.Deck {
		own := g.rowOf[row.card().id()]
		s.recycle[own], s.torched[own] = v.Recycle[i], v.Torched[i]
	}
	unseen := v.unseen()
	for _, row := range g.rules.Deck {
		s.drawPile.add(row.card(), unseen[row.card().id()])
	}
	for seat := range v.Seats {
		s.tells[seat] = v.Seats[seat].Tells
		for w := range NumWalls {
			s.walls[seat][w] = stackOf(v.Seats[seat].Walls[w].Pieces)
		}
		for hand := &s.hands[seat]; int(hand.n) < v.Seats[seat].Cards; {
			hand.add(s.drawPile.pick(&s.chance))
		}
	}
	s.shuffleDealt()
	s.findLegal()
	return nil
}

func (s *state) shuffleDealt() { env.Shuffle(&s.chance, s.drawPile.cards[:s.drawPile.n]) }

// drawDealt takes the viewer's cards from the top of a dealt pile, and the others' from the bottom.
// That is as fair as any draw, but a move that spends one card more no longer changes what the
// others get. So less luck comes between two moves that are tried on the same deal.
func (s *state) drawDealt() Card {
	p := &s.drawPile
	p.n--
	if s.active == s.dealtFor {
		return p.cards[p.n]
	}
	bottom := p.cards[0]
	copy(p.cards[:p.n], p.cards[1:])
	return bottom
}

// sameRules allows for a view whose deck has its rows in another order.
func (g *game) sameRules(v *View) bool {
	r, other := &g.rules, &v.Rules
	return r.Players == other.Players && r.Redraw == other.Redraw && r.MaxTurns == other.MaxTurns &&
		(slices.Equal(r.Deck, other.Deck) || slices.Equal(r.Deck, sortedDeck(other.Deck)))
}
