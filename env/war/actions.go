package war

import (
	"fmt"
	"math/bits"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/enum"
)

// Decision is what a seat is asked.
type Decision uint8

// The decisions, in the order of a turn.
const (
	NoDecision    Decision = iota
	DecideDefend           // Take, Play a Shield or a Mace, or DeflectTo
	DecideMend             // Pass, or Play a Repair or a Burn
	DecideBurn             // BurnPiece or Stop
	DecideAttack           // Play a Trash or a Catapult
	DecideLoad             // Load or Fire
	DecideDiscard          // Discard
	DecideTarget           // Target
)

var decisionNames = enum.Names[Decision]{"none", "defend", "mend", "burn", "attack", "load", "discard", "target"}

// String returns a name like "defend".
func (d Decision) String() string { return decisionNames.String(d) }

// MarshalText returns a name like "defend".
func (d Decision) MarshalText() ([]byte, error) { return decisionNames.Marshal(d) }

// UnmarshalText reads a decision's name.
func (d *Decision) UnmarshalText(text []byte) error { return decisionNames.Unmarshal(d, text) }

// The actions that name nothing. The others are made by the functions below.
const (
	Take env.Action = iota // let the piece land on the aimed wall
	Pass                   // mend nothing
	Stop                   // end a Burn
	Fire                   // end the loading of a Catapult
)

// Where each family of actions starts.
const (
	firstPlay    = Fire + 1
	firstDeflect = firstPlay + NumKinds - 1 // Deflect has no Play
	firstBurn    = firstDeflect + NumWalls
	firstLoad    = firstBurn + NumWalls*maxDamage
	firstDiscard = firstLoad + maxDamage
	firstTarget  = firstDiscard + env.Action(NumKinds-MaceLeft)
	numActions   = firstTarget + (MaxPlayers-1)*NumWalls
)

// Play plays a card of any kind but Deflect. For Trash that is a single throw.
func Play(k Kind) env.Action {
	if k > Deflect {
		k--
	}
	return firstPlay + env.Action(k)
}

// played undoes Play.
func played(a env.Action) Kind {
	k := Kind(a - firstPlay)
	if k >= Deflect {
		k++
	}
	return k
}

// DeflectTo plays a Deflect, and moves the piece to another wall of one's own.
func DeflectTo(wall int) env.Action { return firstDeflect + env.Action(wall) }

// BurnPiece burns a piece with this damage off a wall of one's own.
func BurnPiece(wall, damage int) env.Action { return firstBurn + env.Action(wall*maxDamage+damage-1) }

// Load puts a piece with this damage in the Catapult.
func Load(damage int) env.Action { return firstLoad + env.Action(damage-1) }

// Discard gives up a card that is not Trash.
func Discard(k Kind) env.Action { return firstDiscard + env.Action(k-MaceLeft) }

// Target aims at a wall of the opponent who sits this many seats to the left, from 1 up.
// Seats that are out count too.
func Target(left, wall int) env.Action { return firstTarget + env.Action((left-1)*NumWalls+wall) }

func burntPiece(a env.Action) (wall, damage int) {
	return int(a-firstBurn) / maxDamage, int(a-firstBurn)%maxDamage + 1
}

func loadedPiece(a env.Action) Kind { return Trash1 + Kind(a-firstLoad) }

func discarded(a env.Action) Kind { return MaceLeft + Kind(a-firstDiscard) }

func targeted(a env.Action) (left, wall int) {
	return int(a-firstTarget)/NumWalls + 1, int(a-firstTarget) % NumWalls
}

func actionNames() []string {
	names := make([]string, numActions)
	names[Take], names[Pass], names[Stop], names[Fire] = "take", "pass", "stop", "fire"
	for k := range Kind(NumKinds) {
		if k.IsTrash() {
			names[Play(k)] = fmt.Sprintf("throw_%d", k.Value())
			names[Load(k.Value())] = fmt.Sprintf("load_%d", k.Value())
			continue
		}
		if k != Deflect {
			names[Play(k)] = kindNames[k]
		}
		names[Discard(k)] = "discard_" + kindNames[k]
	}
	for wall := range NumWalls {
		names[DeflectTo(wall)] = fmt.Sprintf("deflect_to_wall_%d", wall)
		for damage := 1; damage <= maxDamage; damage++ {
			names[BurnPiece(wall, damage)] = fmt.Sprintf("burn_wall_%d_trash_%d", wall, damage)
		}
		for left := 1; left < MaxPlayers; left++ {
			names[Target(left, wall)] = fmt.Sprintf("target_left_%d_wall_%d", left, wall)
		}
	}
	return names
}

// wallSet has bit NumWalls*seat + wall for each wall in it.
type wallSet uint16

const allWalls = 1<<NumWalls - 1 // of one seat

func wallAt(seat, wall int) wallSet { return 1 << (uint(NumWalls*seat+wall) % 16) }

// of returns the walls of one seat, as bits 0 to 2.
func (w wallSet) of(seat int) uint64 { return uint64(w) >> (uint(NumWalls*seat) % 16) & allWalls }

// position is all that the legal actions depend on. A table and a view each fill one in.
type position struct {
	seat, players int
	damage        int // of the piece being defended
	wall, sender  int // of the attack being defended
	reach         int
	burnLeft      int
	pieces        uint64 // the BurnPiece actions that name a piece on the seat's walls
	begun         uint64 // 1 if a piece has been burnt or loaded
	standing      wallSet
	held          kindSet
	decision      Decision
}

// burnable holds the BurnPiece actions for pieces with at most this much damage.
var burnable = [maxDamage + 1]uint64{0, 0b001_001_001 << firstBurn, 0b011_011_011 << firstBurn, 0b111_111_111 << firstBurn}

// piecesOn returns the BurnPiece actions for the kinds of Trash on each wall.
func piecesOn(w0, w1, w2 kindSet) uint64 {
	return uint64(w0|w1<<maxDamage|w2<<(2*maxDamage)) << firstBurn
}

// legal returns bit a for each legal action a.
func (p *position) legal() (set uint64) {
	own := p.standing.of(p.seat)
	switch p.decision {
	case DecideDefend:
		set = 1<<Take | p.held.run(MaceLeft, 4)<<Play(MaceLeft)
		if p.standing.of(p.sender) == 0 {
			set &^= 1 << Play(MaceBack)
		}
		tooWeak := uint64(1)<<(p.damage-1) - 1
		set |= p.held.run(Shield1, 3) &^ tooWeak << Play(Shield1)
		return set | p.held.run(Deflect, 1)*(own&^(1<<p.wall))<<firstDeflect
	case DecideMend:
		smallest := bits.TrailingZeros64((p.pieces | p.pieces>>maxDamage | p.pieces>>(2*maxDamage)) >> firstBurn)
		set = 1<<Pass | p.held.run(Burn1, 3)>>smallest<<smallest<<Play(Burn1)
		if own != allWalls {
			set |= p.held.run(Repair, 1) << Play(Repair)
		}
		return set
	case DecideBurn:
		return p.pieces&burnable[p.burnLeft] | p.begun<<Stop
	case DecideAttack:
		return p.held.run(Trash1, 3)<<Play(Trash1) | p.held.run(Catapult, 1)<<Play(Catapult)
	case DecideLoad:
		return p.held.run(Trash1, 3)<<firstLoad | p.begun<<Fire
	case DecideDiscard:
		return uint64(p.held) >> MaceLeft << firstDiscard
	case DecideTarget:
		open := uint64(p.standing)
		if p.reach != env.NoSeat {
			open &= allWalls << (NumWalls * p.reach)
		}
		// Twice round the table, so that the opponents are the seats that follow this one.
		open |= open << (NumWalls * p.players)
		return open >> (NumWalls * (p.seat + 1)) & (1<<(NumWalls*(p.players-1)) - 1) << firstTarget
	}
	return 0
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// seatAt returns the seat that is so many places, at most a full round, to the left of seat.
func seatAt(seat, left, players int) int {
	seat += left - players
	return seat + players&(seat>>(bits.UintSize-1)) // wraps round without a branch to guess
}
