package trash

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
)

// seats returns the layouts in play.
func (s *state) seats() []layout { return s.layouts[:len(s.slots)] }

// dealRound deals the layouts from all the cards, and gives the turn to the starter.
func (s *state) dealRound() {
	s.stock.set(s.pack)
	env.Shuffle(&s.chance, s.stock.all())
	for seat := range s.seats() {
		l := &s.layouts[seat]
		*l = layout{size: l.size, down: firstSlots(l.size), fits: firstSlots(l.size) | s.wild}
		s.stock.size -= copy(l.hidden[:l.size], s.stock.cards[s.stock.size-l.size:])
	}
	s.discards.size = 0
	if s.rules.InitialDiscard {
		s.discards.push(s.stock.pop())
	}
	s.toPlay, s.firstOut, s.hand, s.decision = s.starter, env.NoSeat, NoCard, NoDecision
	s.emit(dealt, s.discards.top())
}

// playOn makes every forced move, up to a decision or the end of the game.
func (s *state) playOn() {
	for s.decision == NoDecision && s.status == env.Running {
		if s.hand == NoCard {
			s.beginTurn()
		} else {
			s.playHand()
		}
	}
}

func (s *state) beginTurn() {
	switch {
	case s.roundTurns >= s.rules.MaxTurns:
		s.status = env.Truncated
		s.emit(cutOff, NoCard)
	case s.firstOut == env.NoSeat && s.blocked():
		s.emit(blocked, NoCard)
		s.dealRound()
	default:
		s.turns++
		s.roundTurns++
		if mayTake(&s.rules, s.layouts[s.toPlay].fits, s.discards.top()) {
			s.decision = DecideDraw
		} else {
			s.drawStock()
		}
	}
}

// mayTake reports whether a player who can place the cards in fits may take the top discard.
func mayTake(r *Rules, fits cardSet, top Card) bool {
	return fits.has(top) || r.AllowPass && top != NoCard
}

// blocked reports whether nobody can place any card of the stock or the discards.
func (s *state) blocked() bool {
	var fits cardSet
	for seat := range s.seats() {
		fits |= s.layouts[seat].fits
	}
	return !s.stock.holdsAny(fits) && !s.discards.holdsAny(fits)
}

func (s *state) drawStock() {
	if s.stock.size == 0 {
		top := s.discards.pop()
		s.stock.set(s.discards.all())
		env.Shuffle(&s.chance, s.stock.all())
		s.discards.size = 0
		s.discards.push(top)
		s.emit(reshuffled, NoCard)
	}
	s.hand = s.stock.pop()
	s.emit(drew, s.hand)
}

func (s *state) takeDiscard() {
	if top := s.discards.top(); !s.layouts[s.toPlay].fits.has(top) {
		s.emit(passed, top)
		s.endTurn()
		return
	}
	s.hand = s.discards.pop()
	s.emit(took, s.hand)
}

// playHand plays the card in hand, and each card that takes its place, until the turn ends or
// a wild has a choice of slots.
func (s *state) playHand() {
	l := &s.layouts[s.toPlay]
	for l.down != 0 {
		switch {
		case s.wild.has(s.hand) && l.down.count() > 1:
			s.decision = DecidePlace
			return
		case s.wild.has(s.hand):
			s.place(l.down.lowest())
		case l.fits.has(s.hand):
			s.place(s.hand)
		case s.hand == King && s.rules.KingRedraw:
			s.discard()
			s.drawStock()
		default:
			s.discard()
			s.endTurn()
			return
		}
	}
	s.goOut()
}

// place puts the card in hand in a slot, and picks up what lay there.
func (s *state) place(slot Card) {
	l, i := &s.layouts[s.toPlay], slot-Ace
	if s.hand == slot || !s.rules.SwapWilds {
		l.fits = l.fits.without(slot)
	}
	s.emit(placed, slot)
	// Of the shown and the hidden card, one is NoCard.
	s.hand, l.shown[i], l.hidden[i] = l.shown[i]|l.hidden[i], s.hand, NoCard
	l.down = l.down.without(slot)
}

func (s *state) discard() {
	s.emit(discarded, s.hand)
	s.discards.push(s.hand)
	s.hand = NoCard
}

func (s *state) endTurn() {
	s.toPlay = clockwise.Seat(s.toPlay, 1, len(s.slots))
	if s.toPlay == s.firstOut {
		s.endRound()
	}
}

// goOut follows a player's turning up the last slot.
func (s *state) goOut() {
	s.emit(wentOut, NoCard)
	if s.firstOut == env.NoSeat {
		s.firstOut = s.toPlay
	}
	if s.rules.LastTurn {
		s.discard()
		s.endTurn()
	} else {
		s.endRound()
	}
}

// nextSize returns the size of the layout in the next round.
func (l *layout) nextSize() int {
	if l.down == 0 {
		return l.size - 1
	}
	return l.size
}

// endRound deals the next round, or ends the game and leaves its last cards on the table.
func (s *state) endRound() {
	smallest := maxSlots
	for seat := range s.seats() {
		smallest = min(smallest, s.layouts[seat].nextSize())
	}
	if s.rules.Match == Ladder && smallest > 0 || s.rules.Match == Hands && smallest > 0 && s.round < s.rules.Hands {
		for seat := range s.seats() {
			s.layouts[seat].size = s.layouts[seat].nextSize()
		}
		s.starter, s.round, s.roundTurns = s.firstOut, s.round+1, 0
		s.dealRound()
		return
	}
	for seat := range s.seats() {
		if l := &s.layouts[seat]; s.rules.Match == Round {
			s.winners[seat] = l.down == 0
		} else {
			s.winners[seat] = l.nextSize() == smallest
		}
	}
	s.status = env.Finished
	s.emit(won, NoCard)
}
