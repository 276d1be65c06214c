package trash

import (
	"cmp"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Validate returns an error that names the JSON field, if no table could give this view.
func (v *View) Validate() error {
	// Each check relies on those before it.
	for _, check := range []func() error{v.Rules.validate, v.validateNumbers, v.validateLayouts, v.validatePiles, v.validatePack, v.validateTurn} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func inRange(field string, n, low, high int) error {
	if n < low || n > high {
		return input.Errorf("%s is %d: it must be from %d to %d", field, n, low, high)
	}
	return nil
}

func (r *Rules) validate() error {
	for i, c := range r.Wilds {
		if c < Jack || c > King || slices.Contains(r.Wilds[:i], c) {
			return input.Errorf("rules.wilds[%d] is %s: the list takes J, Q and K, once each", i, c)
		}
	}
	if r.KingRedraw && r.wild().has(King) {
		return input.Errorf("rules.king_redraw is true: it must be false when the King is wild")
	}
	fewestHands := 0 // other forms of match can leave the field out
	if r.Match == Hands {
		fewestHands = 1
	}
	return cmp.Or(
		inRange("rules.match", int(r.Match), 0, int(Hands)),
		inRange("rules.hands", r.Hands, fewestHands, mostHands),
		inRange("rules.decks", r.Decks, 1, maxDecks),
		inRange("rules.max_turns", r.MaxTurns, 1, mostTurns),
	)
}

func (v *View) validateNumbers() error {
	last := len(v.Layouts) - 1
	// Each round but the last takes a slot from somebody.
	rounds := [...]int{Round: 1, Ladder: len(v.Layouts)*(maxSlots-1) + 1, Hands: v.Rules.Hands}[v.Rules.Match]
	return cmp.Or(
		inRange("the length of layouts", len(v.Layouts), minPlayers, maxPlayers),
		inRange("seat", v.Seat, 0, last),
		inRange("decision", int(v.Decision), 0, int(DecidePlace)),
		inRange("active", v.Active, env.NoSeat, last),
		inRange("hand", int(v.Hand), 0, int(Joker)),
		inRange("top_discard", int(v.TopDiscard), 0, int(Joker)),
		inRange("stock_size", v.StockSize, 0, v.Rules.packSize()),
		inRange("discard_size", v.DiscardSize, 0, v.Rules.packSize()),
		inRange("round", v.Round, 1, rounds),
		inRange("starter", v.Starter, 0, last),
		inRange("first_out", v.FirstOut, env.NoSeat, last),
		inRange("round_turns", v.RoundTurns, 0, v.Rules.MaxTurns),
		inRange("turns", v.Turns, v.RoundTurns, v.RoundTurns+(v.Round-1)*v.Rules.MaxTurns),
	)
}

func (v *View) validateLayouts() error {
	for seat, slots := range v.Layouts {
		if len(slots) < 1 || len(slots) > maxSlots {
			return input.Errorf("layouts[%d] has %d slots: it must have from 1 to %d", seat, len(slots), maxSlots)
		}
		for i, c := range slots {
			if own := Ace + Card(i); c != NoCard && c != own && (c > Joker || !v.Rules.wild().has(c)) {
				return input.Errorf("layouts[%d][%d] is %s: it must be %s, a wild, or none for face down", seat, i, c, own)
			}
		}
	}
	return nil
}

func (v *View) validatePiles() error {
	if (v.DiscardSize == 0) != (v.TopDiscard == NoCard) {
		return input.Errorf("top_discard is %s and discard_size is %d: it must be none just when the pile is empty", v.TopDiscard, v.DiscardSize)
	}
	if !v.Rules.OpenDiscards {
		return inRange("without rules.open_discards, the length of discards", len(v.Discards), 0, 0)
	}
	if len(v.Discards) != numKinds {
		return input.Errorf("discards has %d counts: it needs %d, from Ace to Joker", len(v.Discards), numKinds)
	}
	pack, sum := v.Rules.pack(), 0
	for i, n := range v.Discards {
		c, least := Ace+Card(i), int8(0)
		if c == v.TopDiscard {
			least = 1
		}
		if n < least || n > pack[c] {
			return input.Errorf("discards[%d] counts %d of card %s: it must be from %d to %d", i, n, c, least, pack[c])
		}
		sum += int(n)
	}
	if sum != v.DiscardSize {
		return input.Errorf("discards adds up to %d: it must equal discard_size, %d", sum, v.DiscardSize)
	}
	return nil
}

func (v *View) validatePack() error {
	pack, size := v.Rules.pack(), v.Rules.packSize()
	for c, n := range v.InSight() {
		if n > pack[c] {
			return input.Errorf("layouts, hand and the discards show %d of card %s: the pack has %d", n, Card(c), pack[c])
		}
	}
	spare := size
	for _, slots := range v.Layouts {
		spare -= len(slots)
	}
	if spare < minSpare {
		return input.Errorf("layouts leave %d cards of the pack: rules.decks must leave at least %d", spare, minSpare)
	}
	if v.Hand != NoCard {
		spare--
	}
	if piles := v.StockSize + v.DiscardSize; piles != spare {
		return input.Errorf("stock_size and discard_size add up to %d: the layouts and the hand leave %d of the %d cards", piles, spare, size)
	}
	return nil
}

func (v *View) validateTurn() error {
	if (v.Decision != NoDecision) != (v.Active == v.Seat) {
		return input.Errorf("decision is %s and active is %d: a seat has a decision just when it is to play", v.Decision, v.Active)
	}
	if err := v.validateFinishers(); err != nil || v.Active == env.NoSeat {
		return err
	}
	wildInHand := v.Rules.wild().has(v.Hand)
	switch {
	case v.Decision == DecideDraw && v.Hand != NoCard:
		return input.Errorf("hand is %s: it must be none at the decision draw", v.Hand)
	case !wildInHand && (v.Decision == DecidePlace || v.Hand != NoCard):
		return input.Errorf("hand is %s: only a wild has a slot to be chosen", v.Hand)
	case wildInHand && faceDown(v.Layouts[v.Active]).count() < 2:
		return input.Errorf("layouts[%d] has one face-down slot: the wild in hand goes there without a decision", v.Active)
	case !wildInHand && !mayTake(&v.Rules, v.fits(v.Active), v.TopDiscard):
		return input.Errorf("top_discard is %s, which seat %d may not take: it draws from the stock without a decision", v.TopDiscard, v.Active)
	}
	return nil
}

func (v *View) validateFinishers() error {
	n, running, someoneOut := len(v.Layouts), v.Active != env.NoSeat, v.FirstOut != env.NoSeat
	switch {
	case someoneOut && faceDown(v.Layouts[v.FirstOut]) != 0:
		return input.Errorf("first_out is %d, who has a face-down slot: it must be -1 until somebody finishes", v.FirstOut)
	case someoneOut && running && !v.Rules.LastTurn:
		return input.Errorf("first_out is %d: without rules.last_turn it must be -1 while the game goes on", v.FirstOut)
	}
	for seat, slots := range v.Layouts {
		hadLastTurn := someoneOut && (!running || (seat-v.FirstOut+n)%n < (v.Active-v.FirstOut+n)%n)
		if faceDown(slots) == 0 && !hadLastTurn {
			return input.Errorf("layouts[%d] is all face up: that takes a first_out, and a turn for the seat between it and active", seat)
		}
	}
	return nil
}
