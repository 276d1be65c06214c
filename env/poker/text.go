package poker

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

var cardPhrases = [...]string{
	"no card", "the Jack of spades", "the Queen of spades", "the King of spades", "the Jack of hearts", "the Queen of hearts", "the King of hearts",
}

func (c Card) phrase() string { return cardPhrases[c] }

// words returns the legal move m as an order and in the past tense.
func (b *betting) words(m Move) (order, past string) {
	owed, stake := b.chips[1-b.seat]-b.chips[b.seat], variants[b.variant].stakes[b.round]
	switch {
	case m == Fold:
		return "Fold", "folded"
	case m == Call && owed == 0:
		return "Check", "checked"
	case m == Call:
		return fmt.Sprint("Call ", owed), fmt.Sprint("called ", owed)
	case owed == 0:
		return fmt.Sprint("Bet ", stake), fmt.Sprint("bet ", stake)
	}
	return fmt.Sprint("Raise by ", stake), fmt.Sprint("raised by ", stake)
}

// Describe returns a phrase like "Check" or "Raise by 2" for the legal action a.
func (v *View) Describe(a env.Action) string {
	b := v.betting()
	order, _ := b.words(Move(a))
	return order
}

// String draws the view as text.
func (v *View) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "You are Seat %d and hold %s.\n", v.Seat, v.Card.phrase())
	b := newBetting(v.variant)
	for _, m := range v.Moves {
		_, past := b.words(m)
		fmt.Fprintf(&text, "Seat %d %s.\n", b.seat, past)
		if b.play(m); b.step == 0 {
			fmt.Fprintf(&text, "The board is %s.\n", v.Board.phrase())
		}
	}
	if v.Shown != NoCard {
		fmt.Fprintf(&text, "Seat %d showed %s.\n", 1-v.Seat, v.Shown.phrase())
	}
	fmt.Fprintf(&text, "In the pot: %d from you, %d from Seat %d.\n", v.Chips[v.Seat], v.Chips[1-v.Seat], 1-v.Seat)
	return text.String()
}

func (s *state) SetLog(log *env.Log) { s.log = log }

func (s *state) narrateDeal() {
	for seat, card := range s.cards {
		dealt := fmt.Sprintf("Seat %d put in %d and got ", seat, ante)
		s.log.AddSecret("deal", seat, dealt+card.phrase()+".", dealt+"a card.")
	}
}

// narrateMove reports the move m, made from before, and of all that followed from it.
func (s *state) narrateMove(before betting, m Move) {
	_, past := before.words(m)
	s.log.Add(m.String(), int(before.seat), fmt.Sprintf("Seat %d %s.", before.seat, past))
	if s.round > before.round {
		s.log.Add("board", env.NoSeat, fmt.Sprintf("The board was turned up: %s.", s.board.phrase()))
	}
	if s.showdown() {
		for seat, card := range s.cards {
			s.log.Add("show", seat, fmt.Sprintf("Seat %d showed %s.", seat, card.phrase()))
		}
	}
	if s.seat != env.NoSeat {
		return
	}
	switch won := s.winnings(); {
	case won > 0:
		s.narrateWin(0, won)
	case won < 0:
		s.narrateWin(1, -won)
	default:
		s.log.Add("end", env.NoSeat, "The cards were of one rank, so the pot was split.")
	}
}

func (s *state) narrateWin(seat int, chips int8) {
	reason := " with the higher card"
	if !s.showdown() {
		reason = fmt.Sprintf(", as Seat %d folded", 1-seat)
	} else if s.cards[seat].rank() == s.board.rank() {
		reason = " with a pair"
	}
	s.log.Add("end", seat, fmt.Sprintf("Seat %d won %s%s.", seat, phrase.Count(chips, "chip"), reason))
}
