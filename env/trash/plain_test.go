package trash

import (
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestEncodeMatchesItsPlainTwin(t *testing.T) {
	for _, rules := range [][]string{
		{},
		{"players=6", "open_discards=true", "jokers=true", "wilds=J,Q,K", "last_turn=true"},
		{"players=3", "preset=locked", "slots=3,5,10", "hands=3", "allow_pass=true", "wilds=none"},
		{"preset=king-redraw", "slots=4", "match=ladder"},
	} {
		gametest.Twin(t, gametest.New(t, id, rules...), 8, plainEncode)
	}
}

// plainEncode is Encode as layout.go words it, with no care for speed.
func plainEncode(v *View) gametest.Inputs {
	x, r, players, decks := gametest.Inputs{}, v.Rules, len(v.Layouts), float32(v.Rules.Decks)
	places := func(seat int) int { return (seat - v.Seat + players) % players }

	x.Flags("decision", v.Decision == DecideDraw, v.Decision == DecidePlace, v.Hand != NoCard)
	x.OneHot("top_discard", int(v.TopDiscard), int(Ace), int(Joker))
	x.Flags("top_use", v.CanPlace(v.Seat, v.TopDiscard), v.CanPlace((v.Seat+1)%players, v.TopDiscard))

	var wilds float32
	for left := range players {
		slots := v.Layouts[(v.Seat+left)%players]
		var down, wild [maxSlots]bool
		var faceDown float32
		for i, c := range slots {
			if down[i], wild[i] = c == NoCard, c >= Jack; down[i] {
				faceDown++
			} else if wild[i] {
				wilds++
			}
		}
		x.Flags("layouts", slices.Concat(down[:], wild[:])...)
		x.Add("layouts", float32(len(slots))/10, faceDown/10)
	}
	x.Add("wilds_placed", wilds/decks/4)

	seen := v.InSight()
	seen[v.Hand]--
	for i, c := range v.Layouts[v.Seat] {
		if x.Add("scarcity", 0); c == NoCard {
			x["scarcity"][i] = float32(seen[i+1]) / decks / 2
		}
	}
	for _, n := range v.Discards {
		x.Add("discards", float32(n)/decks/4)
	}
	x.Add("piles", float32(v.StockSize)/decks/52, float32(v.DiscardSize)/decks/52)

	x.OneHot("starter", places(v.Starter), 1, 5)
	if v.FirstOut != env.NoSeat {
		x.OneHot("first_out", places(v.FirstOut), 0, 5)
	}
	x.Flags("match", r.Match == Ladder, r.Match == Hands)
	if r.Match == Hands {
		x.Add("match", 1/float32(r.Hands-v.Round+1))
	}
	x.Flags("rules", !slices.Contains(r.Wilds, Jack), slices.Contains(r.Wilds, Queen), slices.Contains(r.Wilds, King),
		r.Jokers, !r.SwapWilds, r.KingRedraw, r.InitialDiscard, r.OpenDiscards, r.AllowPass, r.LastTurn)
	x.Add("rules", (decks-1)/2)
	return x
}
