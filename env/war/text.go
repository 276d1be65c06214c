package war

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

func wallName(seat, wall int) string { return fmt.Sprintf("%s's wall %d", phrase.Seat(seat), wall) }

func listCards(cards []Card) string { return phrase.List(cards, Card.String) }

// String draws the table.
func (v *View) String() string {
	var b strings.Builder
	recycle, torched := 0, 0
	for i := range v.Rules.Deck {
		recycle, torched = recycle+int(v.Recycle[i]), torched+int(v.Torched[i])
	}
	fmt.Fprintf(&b, "Turn %d, torch phase %d. Piles: %d to draw, %d to recycle, %d torched.\n", v.Turns, v.TorchPhase, v.DrawPile, recycle, torched)
	for seat := range v.Seats {
		fmt.Fprintln(&b, v.seatLine(seat))
	}
	for _, a := range v.Attacks {
		if len(a.Pieces) > 0 {
			fmt.Fprintf(&b, "Attack: %s from %s at %s\n", listCards(a.Pieces), phrase.Seat(a.Sender), wallName(a.Target, a.Wall))
		}
	}
	if len(v.Loaded) > 0 {
		fmt.Fprintf(&b, "Loaded: %s\n", listCards(v.Loaded))
	}
	fmt.Fprintf(&b, "Your hand: %s\n%s\n", listCards(v.Hand), v.question())
	return b.String()
}

func (v *View) seatLine(seat int) string {
	p, line := &v.Seats[seat], fmt.Sprintf("%-13s", phrase.SeatFor(v.Seat, seat))
	if p.wallsStanding() == 0 {
		return line + "out"
	}
	for i := range p.Walls {
		line += fmt.Sprintf("wall %d: %-8s", i, p.Walls[i].marks())
	}
	return line + phrase.Count(p.Cards, "card")
}

// marks shows the pieces on a wall, like "2+1".
func (w *Wall) marks() string {
	switch {
	case w.Fallen:
		return "fallen"
	case len(w.Pieces) == 0:
		return "clean"
	}
	marks := ""
	for _, c := range w.Pieces {
		marks += fmt.Sprintf("+%d", c.Kind.Value())
	}
	return marks[1:]
}

func (v *View) question() string {
	switch v.Decision {
	case DecideDefend:
		return fmt.Sprintf("Defend wall %d against %s.", v.Attacks[0].Wall, v.Attacks[0].Pieces[0])
	case DecideMend:
		return "Mend a wall, or pass."
	case DecideBurn:
		return fmt.Sprintf("Burn up to %d damage.", v.BurnLeft)
	case DecideAttack:
		return "Attack."
	case DecideLoad:
		return "Load the Catapult."
	case DecideDiscard:
		return "You have no Trash: discard a card, and draw one."
	case DecideTarget:
		return "Choose a wall to aim at."
	}
	if v.Active == env.NoSeat {
		return "The game is over."
	}
	return fmt.Sprintf("It is %s's turn.", phrase.Seat(v.Active))
}

// Describe puts a legal action in a player's words.
func (v *View) Describe(a env.Action) string {
	switch {
	case a == Take:
		return fmt.Sprintf("Take the hit on wall %d", v.Attacks[0].Wall)
	case a == Pass:
		return "Pass"
	case a == Stop:
		return "Stop burning"
	case a == Fire:
		return "Fire the Catapult"
	case a < firstDeflect && played(a).IsTrash():
		return "Throw " + played(a).String()
	case a < firstDeflect:
		return "Play " + played(a).String()
	case a < firstBurn:
		return fmt.Sprintf("Deflect to wall %d", a-firstDeflect)
	case a < firstLoad:
		wall, damage := burntPiece(a)
		return fmt.Sprintf("Burn %s off wall %d", trashOf(damage), wall)
	case a < firstDiscard:
		return "Load " + loadedPiece(a).String()
	case a < firstTarget:
		return "Discard " + discarded(a).String()
	}
	left, wall := targeted(a)
	return "Aim at " + wallName(clockwise.Seat(v.Seat, left, len(v.Seats)), wall)
}
