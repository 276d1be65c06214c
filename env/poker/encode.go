package poker

import "github.com/trashgym/trashgym/env"

// Where the segments start. Kuhn poker's observation is the first part of Leduc poker's.
const (
	roundSize = 2 * maxMoves / maxRounds

	atSeat        = 0
	atCard        = atSeat + players
	atFirstRound  = atCard + ranks
	atSecondRound = atFirstRound + roundSize
	atBoard       = atSecondRound + roundSize
	atPair        = atBoard + ranks
)

func (v variant) segments() []env.Segment {
	const round = "two inputs for each of the round's four possible moves: 1 at the first for a call, at the second for a raise"
	segments := []env.Segment{
		{Name: "seat", Size: players, Fields: []string{"seat"}, Encoding: "one-hot"},
		{Name: "card", Size: ranks, Fields: []string{"card"}, Encoding: "one-hot of the rank: J, Q, K"},
		{Name: "first_round", Size: roundSize, Fields: []string{"moves"}, Encoding: round},
		{Name: "second_round", Size: roundSize, Fields: []string{"moves"}, Encoding: "as `first_round`"},
		{Name: "board", Size: ranks, Fields: []string{"board"}, Encoding: "one-hot of the rank; all 0 for none"},
		{Name: "pair", Size: 1, Fields: []string{"card", "board"}, Encoding: "1 if their ranks match"},
	}
	if v == kuhn {
		return segments[:3]
	}
	return segments
}

// Encode writes the observation. It leaves out the suits, which never decide a hand.
func (v *View) Encode(dst []float32) {
	clear(dst)
	dst[atSeat+v.Seat] = 1
	dst[atCard+v.Card.rank()] = 1
	start, at := atFirstRound, atFirstRound
	for _, m := range v.Moves {
		if m != Fold {
			dst[at+int(m-Call)] = 1
		}
		if m == Call && at > start {
			start, at = atSecondRound, atSecondRound
		} else {
			at += 2
		}
	}
	if v.Board != NoCard {
		dst[atBoard+v.Board.rank()] = 1
		if v.Board.rank() == v.Card.rank() {
			dst[atPair] = 1
		}
	}
}
