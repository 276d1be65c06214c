package bots

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/war"
)

func init() { byGame["war"] = baselines{ruleBot(warSimple), ruleBot(warTuned.choose)} }

// warSeat returns the player who sits so many places to the left.
func warSeat(v *war.View, left int) *war.Seat { return &v.Seats[(v.Seat+left)%len(v.Seats)] }

// warSimple plays the first card that helps, and throws its biggest Trash at the most damaged wall.
func warSimple(v *war.View, legal env.Mask) env.Action {
	pick, own := newBestLegal(legal), &v.Seats[v.Seat].Walls
	prefer := func(kinds ...war.Kind) {
		for _, k := range kinds {
			pick.offer(war.Play(k), 0)
		}
	}
	switch v.Decision {
	case war.DecideDefend:
		prefer(war.Shield1, war.Shield2, war.Shield3, war.MaceLeft, war.MaceRight, war.MaceBack, war.MaceAny)
		for w := range own {
			pick.offer(war.DeflectTo(w), -float64(own[w].Damage))
		}
	case war.DecideMend:
		prefer(war.Repair, war.Burn3, war.Burn2, war.Burn1)
	case war.DecideBurn:
		for w := range own {
			for _, piece := range own[w].Pieces {
				damage := piece.Kind.Value()
				pick.offer(war.BurnPiece(w, damage), float64(damage*war.WallStrength+int(own[w].Damage)))
			}
		}
	case war.DecideAttack:
		prefer(war.Trash3, war.Trash2, war.Trash1)
	case war.DecideTarget:
		for left := 1; left < len(v.Seats); left++ {
			for w := range war.NumWalls {
				pick.offer(war.Target(left, w), float64(warSeat(v, left).Walls[w].Damage))
			}
		}
	}
	return pick.action // a discard is the first in the deck's order
}
