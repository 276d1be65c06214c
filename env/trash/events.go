package trash

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// eventKind names an event. All seats see every event alike: a card in hand is face up.
type eventKind uint8

const (
	dealt eventKind = iota
	drew
	took
	passed
	placed
	discarded
	reshuffled
	wentOut
	blocked
	cutOff
	won
)

// emit logs what happens to the card c. For placed, c is the slot, and the move is yet to be made.
func (s *state) emit(what eventKind, c Card) {
	if s.log != nil {
		s.narrate(what, c)
	}
}

func (s *state) narrate(what eventKind, c Card) {
	player := func(kind, format string, args ...any) {
		s.log.Add(kind, s.toPlay, fmt.Sprintf("Seat %d ", s.toPlay)+fmt.Sprintf(format, args...))
	}
	switch what {
	case dealt:
		s.log.Add("deal", env.NoSeat, fmt.Sprintf("Round %d was dealt, with Seat %d to start.", s.round, s.starter))
		if c != NoCard {
			s.log.Add("turn_up", env.NoSeat, fmt.Sprintf("The discards began with %s.", c.phrase()))
		}
	case drew:
		player("draw", "drew %s.", c.phrase())
	case took:
		player("take", "took %s from the discards.", c.phrase())
		if top := s.discards.top(); top != NoCard {
			s.log.Add("turn_up", env.NoSeat, fmt.Sprintf("That left %s on top.", top.phrase()))
		}
	case passed:
		player("pass", "took %s from the discards and put it back.", c.phrase())
	case placed:
		if l := &s.layouts[s.toPlay]; l.down.has(c) {
			player("place", "put %s in slot %d and turned up %s.", s.hand.phrase(), c, l.hidden[c-Ace].phrase())
		} else {
			player("swap", "put %s in slot %d and freed %s.", s.hand.phrase(), c, l.shown[c-Ace].phrase())
		}
	case discarded:
		player("discard", "discarded %s.", c.phrase())
	case reshuffled:
		s.log.Add("reshuffle", env.NoSeat, "The discards under the top one were shuffled into a new stock.")
	case wentOut:
		player("out", "called Trash and won round %d.", s.round)
	case blocked:
		s.log.Add("blocked", env.NoSeat, "No card in the stock or the discards fitted any layout.")
	case cutOff:
		s.log.Add("truncated", env.NoSeat, fmt.Sprintf("The game was cut off after %d turns in one round.", s.roundTurns))
	case won:
		s.narrateWin()
	}
}

func (s *state) narrateWin() {
	var names []string
	winner := env.NoSeat
	for seat := range s.seats() {
		if s.winners[seat] {
			names, winner = append(names, phrase.Seat(seat)), seat
		}
	}
	feat := "turned up a whole row"
	if left := s.layouts[winner].nextSize(); s.rules.Match != Round && left == 0 {
		feat = "finished the last row, of one card"
	} else if s.rules.Match != Round {
		feat = fmt.Sprintf("had the shortest row after round %d", s.round)
	}
	if len(names) == 1 {
		s.log.Add("win", winner, fmt.Sprintf("%s %s, and won the game.", names[0], feat))
	} else {
		s.log.Add("win", env.NoSeat, fmt.Sprintf("%s %s, and shared the win.", phrase.And(names), feat))
	}
}
