package bots

import "github.com/trashgym/trashgym/env/war"

// warStyles is the expert: its weights for when one opponent is left, and for when there are more.
type warStyles struct{ duel, crowd warWeights }

// warWeights is what things are worth to the expert, roughly in walls.
type warWeights struct {
	own, rival warWallWeights

	keep       [war.NumKinds]float64      // a card in hand, over a fresh one
	spare      [war.NumKinds]float64      // extra for each copy after the first
	pressed    [war.NumKinds]float64      // extra for each wall of one's own that is down
	ammunition [war.MaxVolley + 1]float64 // extra with a Catapult, by the Trash held
	trash      [war.MaxVolley + 1]float64 // extra without one
	turn       float64                    // the Mend and Attack that a Mace gives up

	stopped     [3]float64            // the chance that an opponent stops a piece, by its damage
	harmScale   [war.NumWalls]float64 // scales harm to an opponent, by their standing walls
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
			each:     [...]float64{1.01, 0.8, 0.69, 0.33},
			worst:    [...]float64{0.09, 0.07, -0.09, -0.04},
			last:     [...]float64{0.2, 0.06, -0.02, -0.22},
			standing: [...]float64{-3.08, -0.46, -0.05, -0.04},
		},
		rival: warWallWeights{
			each:     [...]float64{1.3, 1, 0.8, 0.48},
			worst:    [...]float64{0.02, 0.06, -0.04, 0.01},
			last:     [...]float64{0.16, 0.15, 0.06, -0.09},
			standing: [...]float64{-0.94, -0.39, 0.02, 0.11},
		},
		keep:       [...]float64{-0.27, -0.21, -0.03, 0.04, 0.04, 0.04, 0.04, -0.17, 0.09, 0.28, -0.15, 0.32, -0.18, -0.05, 0.16, 0.41},
		spare:      [...]float64{-0.07, -0.02, -0.11, -0.07, -0.07, -0.07, -0.07, -0.14, -0.13, 0.03, -0.2, -0.27, -0.16, -0.12, -0.08, -0.19},
		pressed:    [...]float64{-0.07, -0.11, -0.09, -0.07, -0.07, -0.07, -0.07, 0.01, -0.04, 0.1, -0.03, -0.11, -0.05, -0.01, 0.05, 0.14},
		ammunition: [...]float64{0.01, 0.13, 0.14, 0.25},
		trash:      [...]float64{-0.13, -0.04, -0.01, -0.05},
		turn:       0.19,
		stopped:    [...]float64{0.41, 0.24, 0.07},
		harmScale:  [...]float64{1.06, 0.96, 1},
		volley:     0.01,
		cover:      [...][4]float64{{0, -0.04, 0, 0}, {0.03, 0.02, -0.02, 0.02}, {0.01, -0.01, 0, 0.03}},
	},
	crowd: warWeights{
		own: warWallWeights{
			each:     [...]float64{1.12, 0.68, 0.54, 0.36},
			worst:    [...]float64{-0.04, -0.01, -0.08, -0.13},
			last:     [...]float64{0.05, 0.17, 0.07, -0.2},
			standing: [...]float64{-3.08, -0.5, 0.05, 0.31},
		},
		rival: warWallWeights{
			each:     [...]float64{1.33, 1.06, 0.79, 0.3},
			worst:    [...]float64{0.05, 0.07, -0.25, 0.1},
			last:     [...]float64{0.16, 0.05, 0.27, -0.01},
			standing: [...]float64{-0.9, -0.46, -0.15, 0.17},
		},
		keep:       [...]float64{-0.36, 0.03, -0.08, 0, 0, 0, 0, -0.12, 0.11, 0.25, -0.15, 0.37, -0.22, -0.04, 0.18, 0.51},
		spare:      [...]float64{-0.27, -0.06, -0.11, -0.2, -0.2, -0.2, -0.2, -0.15, -0.04, -0.07, -0.31, -0.29, -0.05, -0.22, -0.06, -0.18},
		pressed:    [...]float64{-0.01, -0.15, -0.1, -0.08, -0.08, -0.08, -0.08, 0.02, 0.1, 0.09, 0.01, -0.11, -0.11, -0.12, -0.01, 0.11},
		ammunition: [...]float64{0.16, 0.34, 0.1, 0.43},
		trash:      [...]float64{-0.12, -0.15, -0.13, 0.02},
		turn:       0.22,
		stopped:    [...]float64{0.31, 0.19, 0.03},
		harmScale:  [...]float64{0.59, 0.99, 0.97},
		left:       0.09,
		right:      0,
		decoy:      [...]float64{-0.2, -0.06, 0.32},
		behind:     0.35,
		volley:     -0.05,
		cover:      [...][4]float64{{0.08, 0.07, -0.06, 0.03}, {-0.13, -0.13, -0.05, -0.04}, {0.02, 0, 0.05, 0.06}},
	},
}
