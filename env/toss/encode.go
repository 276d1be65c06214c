package toss

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/obs"
)

const (
	kindSize = NumLanes + 1 // the chances of one kind

	// The counts and the lead are kept small. An equilibrium ignores them, and the larger they
	// are, the more a network's noise in them costs.
	perPiece = 1.0 / maxCount
	perPoint = perPiece / float32(kinds)

	atDecision = 0
	atThrow    = atDecision + int(DecideGuard)
	atPieces   = atThrow + 2*kinds
	atLead     = atPieces + players*kinds
	atInPlay   = atLead + 1
	atChances  = atInPlay + kindSize
)

var segments = []env.Segment{
	obs.Segment("decision", atDecision, atThrow, "one-hot: piece, aim, guard; all 0 for none", "decision"),
	obs.Segment("throw", atThrow, atPieces,
		"one-hot of the piece in play: the seat's own paper, bottle, can, then the other's; all 0 for none", "piece", "thrower", "seat"),
	obs.Segment("pieces", atPieces, atLead, "count / 10, in the same order", "seats.pieces"),
	obs.Segment("lead", atLead, atInPlay, "(own score less the other's) / 30", "seats.score"),
	obs.Segment("in_play", atInPlay, atChances, "the four numbers of `table` for the piece in play; all 0 for none", "piece", "rules.pieces"),
	obs.Segment("table", atChances, atChances+kinds*kindSize,
		"for paper, bottle and can: on_target left, centre and right, then batted, each less its default", "rules.pieces"),
}

// Encode writes the observation.
func (v *View) Encode(dst []float32) {
	clear(dst)
	if v.Decision != NoDecision {
		dst[atDecision+int(v.Decision-DecidePiece)] = 1
	}
	own, other := &v.Seats[v.Seat], &v.Seats[1-v.Seat]
	encodePieces(dst[atPieces:], &own.Pieces)
	encodePieces(dst[atPieces+kinds:], &other.Pieces)
	dst[atLead] = perPoint * float32(own.Score-other.Score)
	encodeKind(dst[atChances:], &v.Rules.Pieces.Paper, &defaults.Pieces.Paper)
	encodeKind(dst[atChances+kindSize:], &v.Rules.Pieces.Bottle, &defaults.Pieces.Bottle)
	encodeKind(dst[atChances+2*kindSize:], &v.Rules.Pieces.Can, &defaults.Pieces.Can)
	if v.Piece != NoPiece {
		kind := int(v.Piece - Paper)
		dst[atThrow+kinds*(v.Thrower^v.Seat)+kind] = 1
		copy(dst[atInPlay:atChances], dst[atChances+kindSize*kind:])
	}
}

func encodePieces(dst []float32, left *ByPiece[int]) {
	dst[0], dst[1], dst[2] = perPiece*float32(left.Paper), perPiece*float32(left.Bottle), perPiece*float32(left.Can)
}

func encodeKind(dst []float32, k, usual *Kind) {
	dst[0] = float32(k.OnTarget.Left - usual.OnTarget.Left)
	dst[1] = float32(k.OnTarget.Centre - usual.OnTarget.Centre)
	dst[2] = float32(k.OnTarget.Right - usual.OnTarget.Right)
	dst[3] = float32(k.Batted - usual.Batted)
}
