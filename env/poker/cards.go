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

// Rank returns 0 for a jack, 1 for a queen, 2 for a king and -1 for NoCard.
func (c Card) Rank() int { return (int(c) - 1) % ranks }

// String returns the card's name.
func (c Card) String() string { return cardNames.String(c) }

// MarshalText returns a name like "QH".
func (c Card) MarshalText() ([]byte, error) { return cardNames.Marshal(c) }

// UnmarshalText reads what MarshalText writes.
func (c *Card) UnmarshalText(text []byte) error { return cardNames.Unmarshal(c, text) }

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

// String returns the move's name.
func (m Move) String() string { return moveNames.String(m) }

// MarshalText returns "fold", "call" or "raise".
func (m Move) MarshalText() ([]byte, error) { return moveNames.Marshal(m) }

// UnmarshalText reads what MarshalText writes.
func (m *Move) UnmarshalText(text []byte) error { return moveNames.Unmarshal(m, text) }

// Decision is what a seat is asked.
type Decision uint8

// The decisions.
const (
	NoDecision Decision = iota
	DecideMove
)

var decisionNames = enum.Names[Decision]{"none", "move"}

// String returns the decision's name.
func (d Decision) String() string { return decisionNames.String(d) }

// MarshalText returns "none" or "move".
func (d Decision) MarshalText() ([]byte, error) { return decisionNames.Marshal(d) }

// UnmarshalText reads what MarshalText writes.
func (d *Decision) UnmarshalText(text []byte) error { return decisionNames.Unmarshal(d, text) }
