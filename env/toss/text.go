package toss

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// Describe returns a phrase like "Aim left (45% on target)" for the legal action a.
func (v *View) Describe(a env.Action) string {
	switch {
	case a < firstAim:
		return fmt.Sprintf("Pick the %s", Paper+Piece(a))
	case a < firstGuard:
		lane := Lane(a - firstAim)
		return fmt.Sprintf("Aim %s (%.3g%% on target)", lane, 100*v.Rules.Pieces.Of(v.Piece).OnTarget.Of(lane))
	}
	return fmt.Sprintf("Guard %s", Lane(a-firstGuard))
}

// String draws the view as text.
func (v *View) String() string {
	var text strings.Builder
	for i, seat := range v.Seats {
		fmt.Fprintf(&text, "%-12s  score %d  paper %d  bottle %d  can %d\n", phrase.SeatFor(v.Seat, i), seat.Score, seat.Pieces.Paper, seat.Pieces.Bottle, seat.Pieces.Can)
	}
	switch {
	case v.Thrower == env.NoSeat:
		text.WriteString("Every piece is thrown.\n")
	case v.Piece == NoPiece:
		fmt.Fprintf(&text, "Seat %d is to pick a piece.\n", v.Thrower)
	default:
		k := v.Rules.Pieces.Of(v.Piece)
		fmt.Fprintf(&text, "Seat %d is throwing the %s.\nOn target: left %.3g%%, centre %.3g%%, right %.3g%%. Batted away if guarded: %.3g%%.\n",
			v.Thrower, v.Piece, 100*k.OnTarget.Left, 100*k.OnTarget.Centre, 100*k.OnTarget.Right, 100*k.Batted)
	}
	return text.String()
}
