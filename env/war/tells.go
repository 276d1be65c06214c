package war

import (
	"encoding/binary"

	"github.com/trashgym/trashgym/env/internal/packed"
)

// Tell is something that a player does in the open, and that hints at their hand.
type Tell uint8

// The tells. A move that was forced counts like one that was chosen.
const (
	Took1    Tell = iota // let a Trash 1 land on the aimed wall
	Took2                // likewise a Trash 2
	Took3                // likewise a Trash 3
	LostWall             // let a piece land that felled the aimed wall
	NoRepair             // went on to attack with a wall down
	NoBurn               // went on to attack with Trash on a wall
	Threw1               // threw a Trash 1 by itself
	NoTrash              // had to draw for Trash

	// NumTells is the number of tells.
	NumTells = 8
)

// freshTell is what a tell counts when it has just been seen.
const freshTell = 8

// Tells is what everyone remembers of one player, by [Tell]. Each is 8 when it has just been seen,
// and falls by one with each card that the player draws, down to 0.
type Tells [NumTells]uint8

func (t *Tells) counts() packed.Counts { return packed.Counts(binary.LittleEndian.Uint64(t[:])) }

// fade takes one off each tell above 0, all at once.
func (t *Tells) fade() {
	const ones = 0x0101010101010101
	all := t.counts()
	binary.LittleEndian.PutUint64(t[:], uint64(all-(all+0x7f*ones)>>7&ones))
}

// note remembers a tell of the active player's, if it was shown.
func (s *state) note(t Tell, shown bool) {
	count := &s.tells[s.active][t%NumTells]
	*count = uint8(max(uint64(*count), uint64(packed.Bit(shown))*freshTell)) // a max of bytes would be a branch
}

// noteUnmended waits for the first open move after Mend. Any sooner, it would show whether the
// player is still being asked to mend.
func (s *state) noteUnmended() {
	walls := &s.walls[s.active]
	s.note(NoRepair, s.standing.of(s.active) != allWalls)
	s.note(NoBurn, walls[0].n|walls[1].n|walls[2].n != 0)
}
