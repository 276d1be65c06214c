package bots

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/trash"
)

func init() {
	byGame[trash.ID] = baselines{simple: ruleBot(trashSimple), expert: ruleBot(trashExpert)}
}

// trashSimple takes a discard that it can place, and puts a wild in its lowest face-down slot.
func trashSimple(v *trash.View, legal env.Mask) env.Action {
	if v.Decision == trash.Draw && v.CanPlace(v.Seat, v.TopDiscard) {
		return trash.TakeDiscard
	}
	return legal.Nth(0)
}

// trashExpert draws as trashSimple does, and covers the slot that it is least likely to fill.
func trashExpert(v *trash.View, legal env.Mask) env.Action {
	if v.Decision == trash.Draw {
		return trashSimple(v, legal)
	}
	seen, best, most := v.InSight(), legal.Nth(0), int8(-1)
	for slot := 1; slot <= len(v.Layouts[v.Seat]); slot++ {
		if a := trash.PlaceWild(slot); legal.Has(a) && seen[slot] > most {
			best, most = a, seen[slot]
		}
	}
	return best
}
