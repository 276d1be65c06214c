package war

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/env/internal/packed"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// Kind is what a card does.
type Kind uint8

// The kinds of card.
const (
	Trash1 Kind = iota
	Trash2
	Trash3
	MaceLeft
	MaceRight
	MaceBack
	MaceAny
	Shield1
	Shield2
	Shield3
	Deflect
	Catapult
	Burn1
	Burn2
	Burn3
	Repair

	// NumKinds is the number of kinds.
	NumKinds = 16
)

var kindNames = enum.Names[Kind]{
	"trash_1", "trash_2", "trash_3", "mace_left", "mace_right", "mace_back", "mace_any",
	"shield_1", "shield_2", "shield_3", "deflect", "catapult", "burn_1", "burn_2", "burn_3", "repair",
}

// String returns the name on the card, like "Mace left".
func (k Kind) String() string {
	name := strings.ReplaceAll(kindNames.String(k), "_", " ")
	return strings.ToUpper(name[:1]) + name[1:]
}

var kindValues = [NumKinds]uint8{
	Trash1: 1, Trash2: 2, Trash3: 3, Shield1: 1, Shield2: 2, Shield3: 3, Burn1: 1, Burn2: 2, Burn3: 3,
}

// Value returns the number on a Trash, Shield or Burn card, and 0 for any other.
func (k Kind) Value() int { return int(kindValues[k%NumKinds]) }

// IsTrash reports whether the card can be thrown.
func (k Kind) IsTrash() bool { return k <= Trash3 }

func trashOf(damage int) Kind { return Trash1 + Kind(damage-1) }

// Card is one card. Its torches decide only which pile it is discarded to.
type Card struct {
	Kind    Kind `json:"kind"`
	Torches int8 `json:"torches"`
}

// String returns the card's name, and its torches if it has any.
func (c Card) String() string {
	if c.Torches == 0 {
		return c.Kind.String()
	}
	return fmt.Sprintf("%s (%s)", c.Kind, phrase.Count(c.Torches, "torch"))
}

// torchedIn reports whether the card leaves the game when it is discarded in this torch phase.
func (c Card) torchedIn(phase int) bool { return c.Torches >= 1 && int(c.Torches) <= phase }

// numCards is the number of different cards that a deck can have.
const numCards = NumKinds * (maxTorches + 1)

// id numbers the different cards in order of kind, and then of torches.
func (c Card) id() int { return int(c.Kind)*(maxTorches+1) + int(c.Torches) }

// rank orders cards as id does. It is just their two bytes, so it costs less, but it leaves gaps.
func (c Card) rank() uint16 { return uint16(c.Kind)<<8 | uint16(uint8(c.Torches)) }

func ranked(rank uint16) Card { return Card{Kind(rank >> 8), int8(rank)} }

func damageOf(pieces []Card) (damage int) {
	for _, c := range pieces {
		damage += c.Kind.Value()
	}
	return damage
}

// stack is a hand, a volley or the Trash on a wall. The highest kind comes first, and within a
// kind the most torches, which is the order in which the rules use cards.
type stack struct {
	cards [HandSize]Card
	n     uint8
	value int8 // the sum of the numbers on the cards
	kinds kindSet
	_     [2]byte // makes 16 bytes, which one instruction copies
}

func stackOf(cards []Card) (s stack) {
	for _, c := range cards {
		s.add(c)
	}
	return s
}

func (s *stack) list() []Card { return s.cards[:s.n] }

func (s *stack) add(c Card) {
	rank := c.rank()
	for i, here := range s.list() { // an insertion without a branch to guess
		s.cards[i], rank = ranked(max(here.rank(), rank)), min(here.rank(), rank)
	}
	s.cards[s.n] = ranked(rank)
	s.n++
	s.value += int8(c.Kind.Value())
	s.kinds = s.kinds.with(c.Kind)
}

// take removes the first card of kind k, of which there must be one.
func (s *stack) take(k Kind) Card {
	i := uint8(0)
	for s.cards[i].Kind != k {
		i++
	}
	c, last := s.cards[i], i+1 == s.n || s.cards[i+1].Kind != k
	for s.n--; i < s.n; i++ {
		s.cards[i] = s.cards[i+1]
	}
	s.value -= int8(k.Value())
	s.kinds &^= kindSet(packed.Bit(last)) << (k % NumKinds)
	return c
}

func (s *stack) takeFirst() Card { return s.take(s.cards[0].Kind) }
