package trash

import (
	"math/bits"
	"slices"

	"github.com/trashgym/trashgym/env/internal/enum"
)

// Card is a rank; suits do not matter. The Ace to the 10 are Card(1) to Card(10), the numbers of
// their slots.
type Card uint8

// The cards with names.
const (
	NoCard Card = 0 // an empty hand or pile, or a face-down slot
	Ace    Card = 1
	Jack   Card = 11
	Queen  Card = 12
	King   Card = 13
	Joker  Card = 14
)

const (
	numRanks      = int(King)
	numKinds      = int(Joker) // of cards
	suits         = 4
	jokersPerDeck = 2
)

var cardNames = enum.Names[Card]{"none", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "Joker"}

// cardSet has bit c for each Card c in it. A set of slots is the set of their numbers.
type cardSet uint16

func (c Card) set() cardSet { return 1 << (c & 15) }

// firstSlots returns the slots 1 to n.
func firstSlots(n int) cardSet { return (1<<n - 1) << 1 }

func (s cardSet) has(c Card) bool { return s&c.set() != 0 }

func (s cardSet) without(c Card) cardSet { return s &^ c.set() }

func (s cardSet) count() int { return bits.OnesCount16(uint16(s)) }

func (s cardSet) lowest() Card { return Card(bits.TrailingZeros16(uint16(s))) }

// Counts holds a number for each Card.
type Counts [Joker + 1]int8

// appendTo appends the cards counted, in order.
func (n Counts) appendTo(cards []Card) []Card {
	for c := Ace; c <= Joker; c++ {
		for range n[c] {
			cards = append(cards, c)
		}
	}
	return cards
}

// pile is a stack of cards.
type pile struct {
	size  int
	cards [maxCards]Card // from the bottom up
}

func (p *pile) all() []Card { return p.cards[:p.size] }

func (p *pile) set(cards []Card) { p.size = copy(p.cards[:], cards) }

func (p *pile) push(c Card) {
	p.cards[p.size] = c
	p.size++
}

func (p *pile) pop() Card {
	p.size--
	return p.cards[p.size]
}

func (p *pile) top() Card {
	if p.size == 0 {
		return NoCard
	}
	return p.cards[p.size-1]
}

func (p *pile) holdsAny(of cardSet) bool {
	// Six cards nearly always settle it, and a test of them all at once is a predictable branch.
	if c := &p.cards; p.size >= 6 && (c[0].set()|c[1].set()|c[2].set()|c[3].set()|c[4].set()|c[5].set())&of != 0 {
		return true
	}
	return slices.ContainsFunc(p.all(), of.has)
}
