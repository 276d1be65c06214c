package climb

import (
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// The places at the table, as a seat sees them. Play goes to the left.
const (
	Self = iota
	Left
	Partner
	Right
)

var placeNames = [seats]string{"you", "the left opponent", "your partner", "the right opponent"}

// View is all that a seat may know. It has places and no seat numbers, so what a policy learns in
// one seat serves in every other.
type View struct {
	ToMove bool       `json:"to_move"`
	Hand   Cards      `json:"hand"`
	Unseen Cards      `json:"unseen"` // neither played nor in the hand
	Held   [seats]int `json:"held"`   // the number of cards at each place
	Top    env.Action `json:"top"`    // the move to beat, or Pass for a free lead
	Owner  int        `json:"owner"`  // the place that made that move, or has the lead
}

// AppendLegal makes the view an env.Lister, since the game has more actions than a Mask holds.
func (v *View) AppendLegal(dst []env.Action) []env.Action {
	if !v.ToMove {
		return dst
	}
	return slices.AppendSeq(dst, legal(v.Hand, v.Top))
}

// Legal is not used, where there is AppendLegal.
func (v *View) Legal() env.Mask { return env.Mask{} }

const byRank = "four inputs for each rank, lowest first, with a 1 in as many as there are cards"

var segments = []env.Segment{
	{Name: "hand", Size: ranks * suits, Fields: []string{"hand"}, Encoding: byRank},
	{Name: "unseen", Size: ranks * suits, Fields: []string{"unseen"}, Encoding: byRank},
	{Name: "top", Size: ranks * suits, Fields: []string{"top"}, Encoding: "the move's cards: " + byRank},
	{Name: "held", Size: seats * maxHand, Fields: []string{"held"}, Encoding: "13 inputs for each place, with a 1 in as many as it holds cards"},
	{Name: "owner", Size: seats, Fields: []string{"owner"}, Encoding: "1 at the place"},
}

// Encode writes the segments in order.
func (v *View) Encode(dst []float32) {
	clear(dst)
	tally := func(ones, inputs int) {
		for i := range ones {
			dst[i] = 1
		}
		dst = dst[inputs:]
	}
	for _, cards := range []Cards{v.Hand, v.Unseen, Moves[v.Top].Cards} {
		for _, copies := range cards {
			tally(int(copies), suits)
		}
	}
	for _, held := range v.Held {
		tally(held, maxHand)
	}
	dst[v.Owner] = 1
}

// Validate guards the other methods against views that arrive as JSON.
func (v *View) Validate() error {
	for rank := range ranks {
		if hand, unseen := int(v.Hand[rank]), int(v.Unseen[rank]); min(hand, unseen) < 0 || hand+unseen > suits {
			return fmt.Errorf("hand[%d] is %d and unseen[%[1]d] is %[3]d; a rank has %d cards", rank, hand, unseen, suits)
		}
	}
	switch {
	case slices.Min(v.Held[:]) < 0 || slices.Max(v.Held[:]) > maxHand:
		return fmt.Errorf("held is %v; each must be from 0 to %d", v.Held, maxHand)
	case v.Held[Self] != v.Hand.Count():
		return fmt.Errorf("held[0] is %d, and hand has %d cards", v.Held[Self], v.Hand.Count())
	case v.Top < 0 || int(v.Top) >= len(Moves):
		return fmt.Errorf("top is %d; it must be from 0 to %d", v.Top, len(Moves)-1)
	case v.Owner < Self || v.Owner > Right:
		return fmt.Errorf("owner is %d; it must be from %d to %d", v.Owner, Self, Right)
	}
	return nil
}

func (v *View) String() string {
	top := fmt.Sprintf("To beat: %s, from %s.", Moves[v.Top].Cards, placeNames[v.Owner])
	if v.Top == Pass {
		top = fmt.Sprintf("The lead is with %s.", placeNames[v.Owner])
	}
	return fmt.Sprintf("Your hand: %s\nCards held: left %d, partner %d, right %d.\n%s\n", v.Hand, v.Held[Left], v.Held[Partner], v.Held[Right], top)
}
