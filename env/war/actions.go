package war

import (
	"fmt"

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
