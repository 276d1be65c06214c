package trash

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

var cardPhrases = [...]string{
	"nothing", "an Ace", "a 2", "a 3", "a 4", "a 5", "a 6", "a 7", "an 8", "a 9", "a 10", "a Jack", "a Queen", "a King", "a Joker",
}

func (c Card) phrase() string { return cardPhrases[c] }

// String draws the table, with a dot for a face-down card and a star for a Joker.
func (v *View) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Trash, round %d", v.Round)
	if v.Rules.Match == Hands {
		fmt.Fprintf(&b, " of %d", v.Rules.Hands)
	}
	fmt.Fprintf(&b, ", turn %d. Wild:", v.RoundTurns)
	wild := v.Rules.wild()
	if wild == 0 {
		b.WriteString(" none")
	}
	for ; wild != 0; wild = wild.without(wild.lowest()) {
		fmt.Fprintf(&b, " %s", wild.lowest())
	}
	b.WriteString("\n")
	v.writeSlots(&b)
	for seat := range v.Layouts {
		v.writeLayout(&b, seat)
	}
	fmt.Fprintf(&b, "Stock: %d. Discards: %d", v.StockSize, v.DiscardSize)
	if v.TopDiscard != NoCard {
		fmt.Fprintf(&b, ", with %s on top", v.TopDiscard.phrase())
	}
	b.WriteString(".")
	for i, n := range v.Discards {
		if n > 0 {
			fmt.Fprintf(&b, " %s(%d)", Ace+Card(i), n)
		}
	}
	return b.String() + "\n" + v.prompt() + "\n"
}

// writeSlots numbers the columns of the longest layout.
func (v *View) writeSlots(b *strings.Builder) {
	slots := 0
	for _, layout := range v.Layouts {
		slots = max(slots, len(layout))
	}
	fmt.Fprintf(b, "%-12s", "Slot")
	for slot := range slots {
		fmt.Fprintf(b, " %2d", slot+1)
	}
	b.WriteString("\n")
}

func (v *View) writeLayout(b *strings.Builder, seat int) {
	fmt.Fprintf(b, "%-12s", phrase.SeatFor(v.Seat, seat))
	for _, c := range v.Layouts[seat] {
		face := c.String()
		switch c {
		case NoCard:
			face = "."
		case Joker:
			face = "*"
		}
		fmt.Fprintf(b, " %2s", face)
	}
	b.WriteString("\n")
}

func (v *View) prompt() string {
	if v.Active == env.NoSeat {
		return "The game is over."
	}
	last := ""
	if v.FirstOut != env.NoSeat {
		last = "Last turn. "
	}
	switch {
	case v.Decision == DecideDraw:
		return last + "Draw from the stock, or take the discard."
	case v.Decision == DecidePlace:
		return last + fmt.Sprintf("You hold %s: choose its slot.", v.Hand.phrase())
	case v.Hand != NoCard:
		return last + fmt.Sprintf("Seat %d holds %s.", v.Active, v.Hand.phrase())
	}
	return last + fmt.Sprintf("Seat %d is to draw.", v.Active)
}

// Describe puts the legal action a in a player's words.
func (v *View) Describe(a env.Action) string {
	switch {
	case a == DrawStock:
		return "Draw from the stock"
	case a != TakeDiscard:
		return fmt.Sprintf("Put %s in slot %d", v.Hand.phrase(), slotOf(a))
	case v.CanPlace(v.Seat, v.TopDiscard):
		return fmt.Sprintf("Take %s from the discards", v.TopDiscard.phrase())
	}
	return "Pass"
}
