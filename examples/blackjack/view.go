package blackjack

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
)

// View is what the player knows.
type View struct {
	Hand   Hand `json:"hand"`
	Dealer int  `json:"dealer"` // the total that shows, with an ace as 11
	ToMove bool `json:"to_move"`
}

const (
	highest = limit + 10 // of any total
	totals  = highest + 1
)

// The stake is no input, so one policy plays for any.
var segments = []env.Segment{
	{Name: "total", Size: totals, Fields: []string{"hand.total"}, Encoding: "1 at the total"},
	{Name: "dealer", Size: totals, Fields: []string{"dealer"}, Encoding: "1 at the total"},
	{Name: "soft", Size: 1, Fields: []string{"hand.soft"}, Encoding: "1 if true"},
	{Name: "to_move", Size: 1, Fields: []string{"to_move"}, Encoding: "1 if true"},
}

// Encode overwrites dst with the numbers that a network sees.
func (v *View) Encode(dst []float32) {
	clear(dst)
	dst[v.Hand.Total] = 1
	dst[totals+v.Dealer] = 1
	if v.Hand.Soft {
		dst[2*totals] = 1
	}
	if v.ToMove {
		dst[2*totals+1] = 1
	}
}

// Legal returns both actions until the hand is over.
func (v *View) Legal() env.Mask {
	if !v.ToMove {
		return env.Mask{}
	}
	return env.MaskOf(Stand, Hit)
}

// Validate refuses a view from outside that Encode has no room for.
func (v *View) Validate() error {
	if min(v.Hand.Total, v.Dealer) < 2 || max(v.Hand.Total, v.Dealer) > highest {
		return fmt.Errorf("totals are from 2 to %d, and these are %d and %d", highest, v.Hand.Total, v.Dealer)
	}
	return nil
}

func (v *View) String() string {
	kind := "hard"
	if v.Hand.Soft {
		kind = "soft"
	}
	return fmt.Sprintf("You have a %s %d. The dealer shows %d.\n", kind, v.Hand.Total, v.Dealer)
}
