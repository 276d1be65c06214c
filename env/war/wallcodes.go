package war

import (
	"math"

	"github.com/trashgym/trashgym/env/internal/obs"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// wallCode is all that the observation says of a seat's three walls. A wall has only eight shapes, so
// every code is worked out at start-up, and play looks it up.
type wallCode struct {
	walls   [NumWalls * wallInputs]float32 // the seat's part of the segment "walls"
	summary [NumWalls + 1]float32          // and the start of its part of "seats"
	pieces  packed.Counts                  // by kind
	felled  [maxLoad + 1]uint8             // for each damage, the walls that it would fell, as bits
	need    uint8                          // the least damage that would fell one
	stands  uint8                          // 1 if any wall does
}

const numShapes = 8

// shape numbers a wall. Its damage and number of pieces together tell the pieces.
func (w *Wall) shape() uint {
	return (uint(w.Damage) + 2*(uint(len(w.Pieces))+uint(packed.Bit(w.Fallen)))) % numShapes
}

func wallCodeIndex(a, b, c uint) uint { return (a*numShapes+b)*numShapes + c }

var wallCodes = func() (all [numShapes * numShapes * numShapes]wallCode) {
	one, two, three := Card{Kind: Trash1}, Card{Kind: Trash2}, Card{Kind: Trash3}
	walls := []Wall{{Fallen: true}}
	for _, pieces := range [][]Card{{}, {one}, {two}, {three}, {one, one}, {two, one}, {one, one, one}} {
		walls = append(walls, Wall{Damage: int8(damageOf(pieces)), Pieces: pieces})
	}
	for i := range all {
		s := Seat{Walls: [NumWalls]Wall{walls[i%numShapes], walls[i/numShapes%numShapes], walls[i/numShapes/numShapes]}}
		all[wallCodeIndex(s.Walls[0].shape(), s.Walls[1].shape(), s.Walls[2].shape())] = newWallCode(&s)
	}
	return all
}()

func newWallCode(s *Seat) wallCode {
	code, health := wallCode{need: math.MaxUint8}, 0
	for w, wall := range s.Walls {
		if wall.Fallen {
			continue
		}
		need, inputs := WallStrength-int(wall.Damage), code.walls[w*wallInputs:]
		code.stands, code.need, health = 1, min(code.need, uint8(need)), health+need
		for damage := need; damage <= maxLoad; damage++ {
			code.felled[damage] |= 1 << w
		}
		inputs[wall.Damage] = 1
		for _, c := range wall.Pieces {
			inputs[WallStrength] += obs.Flag(c.Kind == Trash1) / 2
			code.pieces += 1 << (8 * c.Kind)
		}
	}
	if code.stands == 1 {
		code.summary[s.wallsStanding()-1], code.summary[NumWalls] = 1, float32(health)*(1.0/(NumWalls*WallStrength))
	}
	return code
}
