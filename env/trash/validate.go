package trash

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Validate returns an error that names the JSON field, if no table could give this view.
func (v *View) Validate() error {
	return check.InOrder(v.Rules.check, v.checkNumbers, v.checkLayouts, v.checkPiles, v.checkPack, v.checkFinishers, v.checkTurn)
}

func (r *Rules) check() error {
	for i, c := range r.Wilds {
		if c < Jack || c > King || slices.Contains(r.Wilds[:i], c) {
			return fmt.Errorf("rules.wilds[%d] is %s: the list takes J, Q and K, once each", i, c)
		}
	}
	fewestHands := 0 // other forms of match can leave the field out
	if r.Match == Hands {
		fewestHands = 1
	}
	return cmp.Or(
		check.That(!r.KingRedraw || !r.wild().has(King), "rules.king_redraw is true: it must be false when the King is wild"),
		check.Range("rules.match", r.Match, 0, int(Hands)),
		check.Range("rules.hands", r.Hands, fewestHands, mostHands),
		check.Range("rules.decks", r.Decks, 1, maxDecks),
		check.Range("rules.max_turns", r.MaxTurns, 1, mostTurns),
	)
}

func (v *View) checkNumbers() error {
	last := len(v.Layouts) - 1
	// Each round but the last takes a slot from somebody.
	rounds := [...]int{Round: 1, Ladder: len(v.Layouts)*(maxSlots-1) + 1, Hands: v.Rules.Hands}[v.Rules.Match]
	return cmp.Or(
		check.Range("the length of layouts", len(v.Layouts), minPlayers, maxPlayers),
		check.Range("seat", v.Seat, 0, last),
		check.Range("decision", v.Decision, 0, int(DecidePlace)),
		check.Range("active", v.Active, env.NoSeat, last),
		check.Range("hand", v.Hand, 0, int(Joker)),
		check.Range("top_discard", v.TopDiscard, 0, int(Joker)),
		check.Range("stock_size", v.StockSize, 0, v.Rules.packSize()),
		check.Range("discard_size", v.DiscardSize, 0, v.Rules.packSize()),
		check.Range("round", v.Round, 1, rounds),
		check.Range("starter", v.Starter, 0, last),
		check.Range("first_out", v.FirstOut, env.NoSeat, last),
		check.Range("round_turns", v.RoundTurns, 0, v.Rules.MaxTurns),
		check.Range("turns", v.Turns, v.RoundTurns, v.RoundTurns+(v.Round-1)*v.Rules.MaxTurns),
	)
}

func (v *View) checkLayouts() (err error) {
	wild := v.Rules.wild()
	for seat, slots := range v.Layouts {
		err = cmp.Or(err, check.That(len(slots) >= 1 && len(slots) <= maxSlots, "layouts[%d] has %d slots: it must have from 1 to %d", seat, len(slots), maxSlots))
		for i, c := range slots {
			own := Ace + Card(i)
			fits := c == NoCard || c == own || c <= Joker && wild.has(c)
			err = cmp.Or(err, check.That(fits, "layouts[%d][%d] is %s: it must be %s, a wild, or none for face down", seat, i, c, own))
		}
	}
	return err
}

func (v *View) checkPiles() error {
	err := check.That((v.DiscardSize == 0) == (v.TopDiscard == NoCard),
		"top_discard is %s and discard_size is %d: it must be none just when the pile is empty", v.TopDiscard, v.DiscardSize)
	if !v.Rules.OpenDiscards {
		return cmp.Or(err, check.Range("without rules.open_discards, the length of discards", len(v.Discards), 0, 0))
	}
	if len(v.Discards) != numKinds {
		return fmt.Errorf("discards has %d counts: it needs %d, from Ace to Joker", len(v.Discards), numKinds)
	}
	pack, sum := v.Rules.pack(), 0
	for i, n := range v.Discards {
		c := Ace + Card(i)
		least := int8(packed.Bit(c == v.TopDiscard))
		err = cmp.Or(err, check.That(n >= least && n <= pack[c], "discards[%d] counts %d of card %s: it must be from %d to %d", i, n, c, least, pack[c]))
		sum += int(n)
	}
	return cmp.Or(err, check.That(sum == v.DiscardSize, "discards adds up to %d: it must equal discard_size, %d", sum, v.DiscardSize))
}

func (v *View) checkPack() (err error) {
	pack, size := v.Rules.pack(), v.Rules.packSize()
	for c, n := range v.InSight() {
		err = cmp.Or(err, check.That(n <= pack[c], "layouts, hand and the discards show %d of card %s: the pack has %d", n, Card(c), pack[c]))
	}
	spare := size - len(slices.Concat(v.Layouts...))
	piles, left := v.StockSize+v.DiscardSize, spare-packed.Bit(v.Hand != NoCard)
	return cmp.Or(err,
		check.That(spare >= minSpare, "layouts leave %d cards of the pack: rules.decks must leave at least %d", spare, minSpare),
		check.That(piles == left, "stock_size and discard_size add up to %d: the layouts and the hand leave %d of the %d cards", piles, left, size),
	)
}

func (v *View) checkFinishers() error {
	n, running, someoneOut := len(v.Layouts), v.Active != env.NoSeat, v.FirstOut != env.NoSeat
	err := cmp.Or(
		check.That((v.Decision != NoDecision) == (v.Active == v.Seat), "decision is %s and active is %d: a seat has a decision just when it is to play", v.Decision, v.Active),
		check.That(!someoneOut || faceDown(v.Layouts[v.FirstOut]) == 0, "first_out is %d, who has a face-down slot: it must be -1 until somebody finishes", v.FirstOut),
		check.That(!someoneOut || !running || v.Rules.LastTurn, "first_out is %d: without rules.last_turn it must be -1 while the game goes on", v.FirstOut),
	)
	for seat, slots := range v.Layouts {
		hadLastTurn := someoneOut && (!running || clockwise.Places(v.FirstOut, seat, n) < clockwise.Places(v.FirstOut, v.Active, n))
		err = cmp.Or(err, check.That(faceDown(slots) != 0 || hadLastTurn,
			"layouts[%d] is all face up: that takes a first_out, and a turn for the seat between it and active", seat))
	}
	return err
}

func (v *View) checkTurn() error {
	if v.Active == env.NoSeat {
		return nil
	}
	wildInHand, hasChoice := v.Rules.wild().has(v.Hand), faceDown(v.Layouts[v.Active]).count() >= 2
	return cmp.Or(
		check.That(v.Decision != DecideDraw || v.Hand == NoCard, "hand is %s: it must be none at the decision draw", v.Hand),
		check.That(wildInHand || v.Decision != DecidePlace && v.Hand == NoCard, "hand is %s: only a wild has a slot to be chosen", v.Hand),
		check.That(!wildInHand || hasChoice, "layouts[%d] has one face-down slot: the wild in hand goes there without a decision", v.Active),
		check.That(wildInHand || mayTake(&v.Rules, v.fits(v.Active), v.TopDiscard),
			"top_discard is %s, which seat %d may not take: it draws from the stock without a decision", v.TopDiscard, v.Active),
	)
}
