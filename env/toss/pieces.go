package toss

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
	"github.com/trashgym/trashgym/env/internal/enum"
)

// Piece is a kind of thing to throw.
type Piece uint8

// The pieces.
const (
	NoPiece Piece = iota
	Paper
	Bottle
	Can
)

const kinds = int(Can)

var pieceNames = enum.Names[Piece]{"none", "paper", "bottle", "can"}

// ByPiece holds a value for each kind of piece.
type ByPiece[T any] struct {
	Paper  T `json:"paper"`
	Bottle T `json:"bottle"`
	Can    T `json:"can"`
}

// Of returns the value for p, which is not NoPiece.
func (b *ByPiece[T]) Of(p Piece) *T { return [...]*T{&b.Paper, &b.Bottle, &b.Can}[p-Paper] }

// Lane is a line that a piece can fly down. Both players name it as the thrower sees it.
type Lane uint8

// The lanes.
const (
	Left Lane = iota
	Centre
	Right
)

// NumLanes is the number of lanes.
const NumLanes = 3

var laneNames = enum.Names[Lane]{"left", "centre", "right"}

// ByLane holds a chance for each lane.
type ByLane struct {
	Left   float64 `json:"left"`
	Centre float64 `json:"centre"`
	Right  float64 `json:"right"`
}

// Of returns the chance for l.
func (b ByLane) Of(l Lane) float64 { return [...]float64{b.Left, b.Centre, b.Right}[l] }

// Decision is what a seat is asked.
type Decision uint8

// The decisions, in the order in which a throw asks them.
const (
	NoDecision Decision = iota
	DecidePiece
	DecideAim
	DecideGuard
)

var decisionNames = enum.Names[Decision]{"none", "piece", "aim", "guard"}

const (
	firstAim   = env.Action(kinds)
	firstGuard = firstAim + NumLanes
	everyLane  = 1<<NumLanes - 1 // a run of actions, as bits
)

var actionNames = []string{
	"pick_paper", "pick_bottle", "pick_can",
	"aim_left", "aim_centre", "aim_right",
	"guard_left", "guard_centre", "guard_right",
}

// Pick returns the action that takes up a piece to throw.
func Pick(p Piece) env.Action { return env.Action(p - Paper) }

// picksOf returns the Pick of each kind that is left.
func picksOf(left *ByPiece[int]) actionset.Set {
	return actionset.Set(min(left.Paper, 1) | min(left.Bottle, 1)<<1 | min(left.Can, 1)<<2)
}

// Aim returns the action that aims down a lane.
func Aim(l Lane) env.Action { return firstAim + env.Action(l) }

// Guard returns the action that guards a lane.
func Guard(l Lane) env.Action { return firstGuard + env.Action(l) }
