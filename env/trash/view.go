package trash

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/enum"
)

// View is what a seat sees. All seats see the same cards.
type View struct {
	Rules    Rules    `json:"rules"`
	Seat     int      `json:"seat"`     // the observer
	Decision Decision `json:"decision"` // the observer's
	Active   int      `json:"active"`   // whose turn it is; env.NoSeat once the game is over

	// Layouts holds each seat's slots from slot 1 on, with NoCard where one is face down.
	Layouts     [][]Card `json:"layouts"`
	Hand        Card     `json:"hand"` // of the seat to play
	TopDiscard  Card     `json:"top_discard"`
	StockSize   int      `json:"stock_size"`
	DiscardSize int      `json:"discard_size"`
	// Discards counts each card from Ace to Joker in the pile, the top one included.
	// It is empty unless the discards are open.
	Discards []int8 `json:"discards"`

	Round      int `json:"round"`       // from 1
	Starter    int `json:"starter"`     // who began this round
	FirstOut   int `json:"first_out"`   // who finished this round first, or env.NoSeat
	RoundTurns int `json:"round_turns"` // begun in this round
	Turns      int `json:"turns"`       // begun in the game

	// room backs the slices that Look fills, so that it allocates nothing.
	room struct {
		layouts  [maxPlayers][]Card
		slots    [maxPlayers][maxSlots]Card
		discards Counts
	}
}

// Decision is what a seat has to choose.
type Decision uint8

// The decisions.
const (
	NoDecision  Decision = iota
	DecideDraw           // DrawStock or TakeDiscard
	DecidePlace          // a face-down slot for the wild in hand
)

var decisionNames = enum.Names[Decision]{"none", "draw", "slot"}

// Legal returns the actions open to the observer.
func (v *View) Legal() env.Mask {
	var down cardSet
	if v.Decision == DecidePlace {
		down = faceDown(v.Layouts[v.Seat])
	}
	return legal(v.Decision, down).Mask()
}

func faceDown(slots []Card) cardSet { return cardSet(readSlots(slots).at(downAt)) << Ace }

// CanPlace reports whether the card c has a place in the layout of seat.
func (v *View) CanPlace(seat int, c Card) bool {
	if slots := v.Layouts[seat]; c >= Ace && int(c) <= len(slots) {
		there := slots[c-Ace]
		return there == NoCard || there != c && v.Rules.SwapWilds
	}
	return v.Rules.wild().has(c)
}

// fits returns the cards that seat can place.
func (v *View) fits(seat int) (fits cardSet) {
	for c := Ace; c <= Joker; c++ {
		if v.CanPlace(seat, c) {
			fits |= c.set()
		}
	}
	return fits
}

// InSight counts the copies of each card that the observer sees: face up, in hand, and in the
// discards as far as they are shown.
func (v *View) InSight() (n Counts) {
	if v.Rules.OpenDiscards {
		copy(n[Ace:], v.Discards)
	} else {
		n[v.TopDiscard]++
	}
	n[v.Hand]++
	for _, slots := range v.Layouts {
		for _, c := range slots {
			n[c]++
		}
	}
	n[NoCard] = 0
	return n
}

// fromObserver returns how many places to the observer's left a seat is.
func (v *View) fromObserver(seat int) int { return clockwise.Places(v.Seat, seat, len(v.Layouts)) }
