package trash

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
)

// Deal draws the face-down cards, the stock and the buried discards afresh.
func (g *game) Deal(dst env.State, view env.View, seed uint64) error {
	v, err := check.Dealable(&g.spec, view, func(v *View) bool {
		return len(v.Layouts) == len(g.slots) && v.Rules.pack() == g.rules.pack() && v.Rules.wild() == g.wild
	})
	if err != nil {
		return err
	}
	s := dst.(*state)
	s.table = table{
		decision: v.Decision, hand: v.Hand, toPlay: v.Active, starter: v.Starter, firstOut: v.FirstOut,
		round: v.Round, roundTurns: v.RoundTurns, turns: v.Turns,
	}
	s.chance.Seed(seed)

	unseen := g.rules.pack()
	for c, n := range v.InSight() {
		unseen[c] -= n
	}
	s.stock.size = len(unseen.appendTo(s.stock.all()))
	env.Shuffle(&s.chance, s.stock.all())
	if v.DiscardSize > 0 {
		s.bury(v)
		s.discards.push(v.TopDiscard)
	}
	for seat, slots := range v.Layouts {
		l := &s.layouts[seat]
		l.size, l.down, l.fits = copy(l.shown[:], slots), faceDown(slots), v.fits(seat)
		for down := l.down; down != 0; down = down.without(down.lowest()) {
			l.hidden[down.lowest()-Ace] = s.stock.pop()
		}
	}
	return nil
}

// bury lays the discards under the top one. Unless they are open, it takes them from the stock,
// and passes over wilds if it can: a wild is hardly ever discarded.
func (s *state) bury(v *View) {
	if v.Rules.OpenDiscards {
		var buried Counts
		copy(buried[Ace:], v.Discards)
		buried[v.TopDiscard]--
		s.discards.size = len(buried.appendTo(s.discards.all()))
		env.Shuffle(&s.chance, s.discards.all())
		return
	}
	var wilds pile
	for s.discards.size < v.DiscardSize-1 {
		switch {
		case s.stock.size == 0:
			s.discards.push(wilds.pop())
		case s.wild.has(s.stock.top()):
			wilds.push(s.stock.pop())
		default:
			s.discards.push(s.stock.pop())
		}
	}
	for _, c := range wilds.all() {
		s.stock.push(c)
	}
	env.Shuffle(&s.chance, s.stock.all())
}
