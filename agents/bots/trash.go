package bots

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/trash"
)

func init() {
	byGame["trash"] = baselines{simple: ruleBot(trashSimple), expert: ruleBot(trashExpert)}
}

// trashSimple takes a discard that it can place, and puts a wild in its lowest face-down slot.
func trashSimple(v *trash.View, legal env.Mask) env.Action {
	if v.Decision == trash.DecideDraw && v.CanPlace(v.Seat, v.TopDiscard) {
		return trash.TakeDiscard
	}
	return legal.Nth(0)
}

// trashExpert draws as trashSimple does, and covers the slot that it is least likely to fill.
func trashExpert(v *trash.View, legal env.Mask) env.Action {
	if v.Decision == trash.DecideDraw {
		return trashSimple(v, legal)
	}
	seen, best := v.InSight(), newBestLegal(legal)
	for slot := 1; slot <= len(v.Layouts[v.Seat]); slot++ {
		if a := trash.PlaceWild(slot); legal.Has(a) {
			best.offer(a, float64(seen[slot])+trashDemand(v, trash.Card(slot)))
		}
	}
	return best.action
}

// trashDemand weighs the others' need of a number, in copies lost to the observer. The seat to
// the right keeps a copy that it would have discarded to the observer. The seat to the left counts
// the other way: with the slot covered, the observer's copies would go to it. The weights come
// from a regression of wins on randomly chosen slots.
func trashDemand(v *trash.View, number trash.Card) (copies float64) {
	const left, right, onlyRival = -0.25, 0.85, 0.1
	players := len(v.Layouts)
	for away := 1; away < players; away++ {
		switch {
		case !v.CanPlace((v.Seat+away)%players, number):
		case players == 2:
			copies += onlyRival
		default:
			copies += left + (right-left)*float64(away-1)/float64(players-2)
		}
	}
	return copies
}
