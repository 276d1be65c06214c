package poker

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/enum"
)

// Card is a playing card. Kuhn poker uses the spades alone.
type Card uint8

// The cards.
const (
	NoCard Card = iota
	JackOfSpades
	QueenOfSpades
	KingOfSpades
	JackOfHearts
	QueenOfHearts
	KingOfHearts
)

const ranks = 3

var cardNames = enum.Names[Card]{"none", "JS", "QS", "KS", "JH", "QH", "KH"}

// rank returns 0 for a jack, 1 for a queen, 2 for a king and -1 for NoCard.
func (c Card) rank() int { return (int(c) - 1) % ranks }

// Move is a step of the betting.
type Move uint8

// The moves.
const (
	Fold  Move = iota // give up; legal only against a bet
	Call              // match the other seat's chips, which is a check if they are level
	Raise             // match them and add the round's stake, which is a bet if they are level
)

var moveNames = enum.Names[Move]{"fold", "call", "raise"}

// Action returns the action that makes the move.
func (m Move) Action() env.Action { return env.Action(m) }

// Decision is what a seat is asked.
type Decision uint8

// The decisions.
const (
	NoDecision Decision = iota
	DecideMove
)

var decisionNames = enum.Names[Decision]{"none", "move"}
