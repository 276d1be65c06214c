package bots

import "github.com/trashgym/trashgym/env/war"

// warStyles is the expert: its weights for when one opponent is left, and for when there are more.
type warStyles struct{ duel, crowd warWeights }

// warWeights is what things are worth to the expert, roughly in walls.
type warWeights struct {
	own, foe warWallWeights

	keep       [war.NumKinds]float64      // a card in hand, over a fresh one
	spare      [war.NumKinds]float64      // extra for each copy after the first
	pressed    [war.NumKinds]float64      // extra for each wall of one's own that is down
	ammunition [war.MaxVolley + 1]float64 // extra with a Catapult, by the Trash held
	trash      [war.MaxVolley + 1]float64 // extra without one
	turn       float64                    // the Mend and Attack that a Mace gives up

	stopped     [3]float64            // the chance that an opponent stops a piece, by its damage
	urge        [war.NumWalls]float64 // scales harm to an opponent, by their standing walls
	left, right float64               // aiming at a neighbour
	decoy       [3]float64            // a third player's worst wall is better than, like, or worse than one's own
	behind      float64               // extra if it is alike, and that player sits before the expert

	volley float64                  // added to stopped, for each other piece in the volley
	cover  [war.NumWalls][4]float64 // by one's standing walls, and the biggest piece that the hand can stop
}

// warWallWeights values the walls of one player.
type warWallWeights struct {
	each     [war.WallStrength]float64 // standing wall, by its damage
	worst    [war.WallStrength]float64 // extra, by the damage on the most damaged
	last     [war.WallStrength]float64 // extra again, if that is the only one
	standing [war.NumWalls + 1]float64 // extra, by their number
}

func (w *warWallWeights) worth(walls warWalls) float64 {
	worth, standing := 0.0, 0
	for _, damage := range walls {
		if damage < war.WallStrength {
			worth += w.each[damage]
			standing++
		}
	}
	if standing == 1 {
		worth += w.last[walls.worst()]
	}
	return worth + w.worst[walls.worst()] + w.standing[standing]
}

func (w *warWeights) handWorth(h warHand, walls warWalls) (worth float64) {
	standing := walls.standing()
	down := float64(war.NumWalls - standing)
	for k, n := range h {
		if n > 0 {
			worth += float64(n)*(w.keep[k]+down*w.pressed[k]) + float64(n-1)*w.spare[k]
		}
	}
	worth += w.cover[standing-1][h.stops()]
	trash := min(h[war.Trash1]+h[war.Trash2]+h[war.Trash3], war.MaxVolley)
	if h[war.Catapult] > 0 {
		return worth + w.ammunition[trash]
	}
	return worth + w.trash[trash]
}

// warTuned was found by an evolution strategy, in games against simple, random and itself.
// Trained agents are measured against it, so no change may make it weaker.
var warTuned = warStyles{
	duel: warWeights{
		own: warWallWeights{
			each:     [...]float64{1.01, 0.81, 0.71, 0.35},
			worst:    [...]float64{0.11, 0.07, -0.09, -0.05},
			last:     [...]float64{0.19, 0.06, -0.01, -0.21},
			standing: [...]float64{-3.12, -0.47, -0.03, -0.05},
		},
		foe: warWallWeights{
			each:     [...]float64{1.29, 0.98, 0.8, 0.47},
			worst:    [...]float64{0.03, 0.06, -0.04, 0.01},
			last:     [...]float64{0.15, 0.13, 0.05, -0.09},
			standing: [...]float64{-0.94, -0.37, 0.01, 0.11},
		},
		keep:       [...]float64{-0.27, -0.21, -0.02, 0.05, 0.05, 0.05, 0.05, -0.14, 0.06, 0.27, -0.16, 0.34, -0.18, -0.03, 0.13, 0.39},
		spare:      [...]float64{-0.07, -0.02, -0.1, -0.09, -0.09, -0.09, -0.09, -0.15, -0.13, 0.02, -0.21, -0.27, -0.15, -0.14, -0.08, -0.18},
		pressed:    [...]float64{-0.07, -0.11, -0.09, -0.07, -0.07, -0.07, -0.07, 0.03, -0.03, 0.09, -0.03, -0.11, -0.05, -0.01, 0.05, 0.14},
		ammunition: [...]float64{0.02, 0.12, 0.14, 0.26},
		trash:      [...]float64{-0.12, -0.03, 0, -0.02},
		turn:       0.18,
		stopped:    [...]float64{0.4, 0.27, 0.09},
		urge:       [...]float64{1.05, 0.97, 1.01},
		volley:     0.01,
		cover:      [...][4]float64{{0, -0.06, -0.01, 0}, {0.02, 0.02, -0.01, 0.01}, {0.01, -0.02, 0.01, 0.04}},
	},
	crowd: warWeights{
		own: warWallWeights{
			each:     [...]float64{1.12, 0.69, 0.55, 0.36},
			worst:    [...]float64{-0.05, 0.02, -0.12, -0.15},
			last:     [...]float64{0.06, 0.15, 0.04, -0.19},
			standing: [...]float64{-3.06, -0.48, 0.04, 0.27},
		},
		foe: warWallWeights{
			each:     [...]float64{1.32, 1.01, 0.82, 0.3},
			worst:    [...]float64{0.03, 0.1, -0.21, 0.07},
			last:     [...]float64{0.16, 0.05, 0.28, 0.05},
			standing: [...]float64{-0.86, -0.41, -0.1, 0.2},
		},
		keep:       [...]float64{-0.33, 0.02, -0.04, -0.05, -0.05, -0.05, -0.05, -0.09, 0.09, 0.19, -0.13, 0.32, -0.18, -0.04, 0.18, 0.49},
		spare:      [...]float64{-0.24, -0.05, -0.12, -0.19, -0.19, -0.19, -0.19, -0.14, -0.04, -0.07, -0.3, -0.28, -0.06, -0.21, -0.07, -0.22},
		pressed:    [...]float64{-0.01, -0.15, -0.1, -0.08, -0.08, -0.08, -0.08, 0.03, 0.09, 0.09, 0.01, -0.11, -0.1, -0.11, -0.01, 0.13},
		ammunition: [...]float64{0.18, 0.33, 0.08, 0.37},
		trash:      [...]float64{-0.13, -0.14, -0.11, 0.03},
		turn:       0.21,
		stopped:    [...]float64{0.28, 0.2, 0.09},
		urge:       [...]float64{0.58, 1, 0.97},
		left:       0.13,
		right:      -0.04,
		decoy:      [...]float64{-0.2, -0.04, 0.3},
		behind:     0.36,
		volley:     -0.03,
		cover:      [...][4]float64{{0.09, 0.06, -0.07, 0.02}, {-0.14, -0.15, -0.04, -0.03}, {0.04, 0.03, 0.03, 0.06}},
	},
}
