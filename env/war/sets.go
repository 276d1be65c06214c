package war

import (
	"math/bits"

	"github.com/trashgym/trashgym/env/internal/actionset"
)

// The sets here are bits, in the order of the actions that name their members. So a shift turns a
// set of cards, walls or pieces into a set of actions.

// kindSet has bit k for each Kind k in it.
type kindSet uint16

const (
	anyTrash kindSet = 1<<Trash1 | 1<<Trash2 | 1<<Trash3
	maces    kindSet = 1<<MaceLeft | 1<<MaceRight | 1<<MaceBack | 1<<MaceAny
	shields  kindSet = 1<<Shield1 | 1<<Shield2 | 1<<Shield3
	burns    kindSet = 1<<Burn1 | 1<<Burn2 | 1<<Burn3
)

func kindsOf(cards []Card) (set kindSet) {
	for _, c := range cards {
		set = set.with(c.Kind)
	}
	return set
}

func (s kindSet) has(k Kind) bool        { return s>>k&1 != 0 }
func (s kindSet) with(k Kind) kindSet    { return s | 1<<(k%NumKinds) }
func (s kindSet) without(k Kind) kindSet { return s &^ (1 << k) }

// shieldsFrom and burnsFrom return the kinds with at least this value, which is from 1 to 4.
func shieldsFrom(value int) kindSet { return shields & (shields << (uint(value-1) % 4)) }
func burnsFrom(value int) kindSet   { return burns & (burns << (uint(value-1) % 4)) }

// wallSet has bit NumWalls*seat + wall for each wall in it.
type wallSet uint16

// The walls of seat 0.
const noWalls, allWalls wallSet = 0, 1<<NumWalls - 1

func wallAt(seat, wall int) wallSet { return 1 << (uint(NumWalls*seat+wall) % 16) }

// of returns the walls of one seat, as if it were seat 0.
func (w wallSet) of(seat int) wallSet { return w >> (uint(NumWalls*seat) % 16) & allWalls }

func (w wallSet) only(seat int) wallSet    { return w & (allWalls * wallAt(seat, 0)) }
func (w wallSet) without(wall int) wallSet { return w &^ wallAt(0, wall) }
func (w wallSet) has(seat, wall int) bool  { return w&wallAt(seat, wall) != 0 }
func (w wallSet) firstMissing() int        { return bits.TrailingZeros16(^uint16(w)) }

// pieceSet has bit maxDamage*wall + damage-1 for each piece on one seat's walls.
type pieceSet uint16

func piecesOn(w0, w1, w2 kindSet) pieceSet { return pieceSet(w0 | w1<<maxDamage | w2<<(2*maxDamage)) }

// upTo returns the pieces with at most this much damage.
func (p pieceSet) upTo(damage int) pieceSet { return p & (0b001_001_001 * (1<<(uint(damage)%4) - 1)) }

// leastDamage returns that of the smallest piece, or 4 if there is none.
func (p pieceSet) leastDamage() int {
	return 1 + bits.TrailingZeros32(uint32(p|p>>maxDamage|p>>(2*maxDamage)|1<<maxDamage))
}

func plays(kinds kindSet) actionset.Set {
	const beforeDeflect = 1<<Deflect - 1
	return actionset.Bits(firstPlay, kinds&beforeDeflect) | actionset.Bits(Play(Catapult), kinds>>Catapult)
}

func deflectsTo(walls wallSet) actionset.Set { return actionset.Bits(firstDeflect, walls) }
func burnings(pieces pieceSet) actionset.Set { return actionset.Bits(firstBurn, pieces) }
func loads(trash kindSet) actionset.Set      { return actionset.Bits(firstLoad, trash) }
func discards(kinds kindSet) actionset.Set   { return actionset.Bits(firstDiscard, kinds>>MaceLeft) }

// targets returns the actions with which seat aims at those of the walls that are not its own.
func targets(walls wallSet, seat, players int) actionset.Set {
	twiceRound := uint64(walls) | uint64(walls)<<(NumWalls*players)
	return actionset.Bits(firstTarget, twiceRound>>(NumWalls*(seat+1))) & actionset.Run(firstTarget, NumWalls*(players-1))
}
