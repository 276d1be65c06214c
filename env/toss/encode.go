package toss

import "github.com/trashgym/trashgym/env"

const (
	clearLead = 4         // leads from here on share an input
	kindSize  = Lanes + 1 // the chances of one kind
	scale     = 0.25      // for counts, to bring those of the usual table near 1

	atDecision = 0
	atThrow    = atDecision + int(ChooseGuard)
	atPieces   = atThrow + 2*kinds
	atLead     = atPieces + players*kinds
	atMargin   = atLead + 2*clearLead + 1
	atInPlay   = atMargin + 1
	atTable    = atInPlay + kindSize
)

var segments = []env.Segment{
	{Name: "decision", Size: atThrow - atDecision, Fields: []string{"decision"}, Encoding: "one-hot: piece, aim, guard; all 0 for none"},
	{
		Name: "throw", Size: atPieces - atThrow, Fields: []string{"piece", "thrower", "seat"},
		Encoding: "one-hot of the piece in play: the seat's own paper, bottle, can, then the other's; all 0 for none",
	},
	{Name: "pieces", Size: atLead - atPieces, Fields: []string{"seats.pieces"}, Encoding: "count / 4, in the same order"},
	{Name: "lead", Size: atMargin - atLead, Fields: []string{"seats.score"}, Encoding: "one-hot of own score less the other's, clipped to -4 to 4"},
	{Name: "margin", Size: 1, Fields: []string{"seats.score"}, Encoding: "(own score less the other's) / 4"},
	{
		Name: "in_play", Size: kindSize, Fields: []string{"piece", "rules.pieces"},
		Encoding: "the four numbers of `table` for the piece in play; all 0 for none",
	},
	{
		Name: "table", Size: kinds * kindSize, Fields: []string{"rules.pieces"},
		Encoding: "for paper, bottle and can: on_target left, centre and right, then batted, each less its default",
	},
}

// Encode writes the observation.
func (v *View) Encode(dst []float32) {
	clear(dst)
	if v.Decision != NoDecision {
		dst[atDecision+int(v.Decision-ChoosePiece)] = 1
	}
	own, other := &v.Seats[v.Seat], &v.Seats[1-v.Seat]
	encodePieces(dst[atPieces:], &own.Pieces)
	encodePieces(dst[atPieces+kinds:], &other.Pieces)
	lead := own.Score - other.Score
	dst[atLead+clearLead+min(max(lead, -clearLead), clearLead)] = 1
	dst[atMargin] = scale * float32(lead)
	encodeKind(dst[atTable:], &v.Rules.Pieces.Paper, &defaults.Pieces.Paper)
	encodeKind(dst[atTable+kindSize:], &v.Rules.Pieces.Bottle, &defaults.Pieces.Bottle)
	encodeKind(dst[atTable+2*kindSize:], &v.Rules.Pieces.Can, &defaults.Pieces.Can)
	if v.Piece != NoPiece {
		kind := int(v.Piece - Paper)
		dst[atThrow+kinds*(v.Thrower^v.Seat)+kind] = 1
		copy(dst[atInPlay:atTable], dst[atTable+kindSize*kind:])
	}
}

func encodePieces(dst []float32, left *ByPiece[int]) {
	dst[0], dst[1], dst[2] = scale*float32(left.Paper), scale*float32(left.Bottle), scale*float32(left.Can)
}

func encodeKind(dst []float32, k, usual *Kind) {
	dst[0] = float32(k.OnTarget.Left - usual.OnTarget.Left)
	dst[1] = float32(k.OnTarget.Centre - usual.OnTarget.Centre)
	dst[2] = float32(k.OnTarget.Right - usual.OnTarget.Right)
	dst[3] = float32(k.Batted - usual.Batted)
}
