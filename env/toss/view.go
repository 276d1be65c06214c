package toss

import (
	"cmp"
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
)

// View is what matters to one seat from here on. Earlier aims and guards are only in the events.
type View struct {
	Rules    Rules    `json:"rules"`
	Seat     int      `json:"seat"`
	Decision Decision `json:"decision"`
	Thrower  int      `json:"thrower"` // whose throw it is, or -1 at the end
	Piece    Piece    `json:"piece"`   // what the thrower has picked
	Seats    []Seat   `json:"seats"`
}

// Seat is one player's side of the table.
type Seat struct {
	Pieces ByPiece[int] `json:"pieces"` // not picked yet
	Score  int          `json:"score"`
}

func (s *state) Look(dst env.View, seat int) {
	v := dst.(*View)
	v.Rules, v.Seat, v.Decision, v.Thrower, v.Piece = *s.rules, seat, NoDecision, s.thrower, s.piece
	if seat == s.Seat() {
		v.Decision = s.decision
	}
	v.Seats = append(v.Seats[:0], s.seats[0], s.seats[1])
}

// Legal returns the actions open to the seat.
func (v *View) Legal() env.Mask { return legal(v.Decision, &v.Seats[v.Seat].Pieces).Mask() }

// Validate returns an error that names the JSON field, if no table could give this view.
func (v *View) Validate() error {
	return check.InOrder(v.checkRules, v.checkRanges, v.checkThrows, v.checkDecision)
}

func (v *View) checkRanges() error {
	return cmp.Or(
		check.Length("seats", len(v.Seats), players),
		check.Range("seat", v.Seat, 0, 1),
		check.Range("thrower", v.Thrower, env.NoSeat, 1),
		check.Range("piece", v.Piece, 0, kinds),
	)
}

func (v *View) checkRules() error {
	err := cmp.Or(check.Range("rules.players", v.Rules.Players, players, players), check.Range("rules.rim", v.Rules.Rim, 0, 1))
	for p := Paper; p <= Can; p++ {
		k, field := v.Rules.Pieces.Of(p), "rules.pieces."+p.String()
		err = cmp.Or(err, check.Range(field+".count", k.Count, 0, maxCount), check.Range(field+".batted", k.Batted, 0, 1))
		for l := range Lane(NumLanes) {
			err = cmp.Or(err, check.Range(field+".on_target."+l.String(), k.OnTarget.Of(l), 0, 1))
		}
	}
	empty := v.Rules.validate()
	return cmp.Or(err, check.That(empty == nil, "rules.pieces: %w", empty))
}

// checkThrows checks the pieces and scores against the throws that they imply.
func (v *View) checkThrows() (err error) {
	var throws [players]int
	for i, seat := range v.Seats {
		stock, field := v.Rules.stock(), fmt.Sprintf("seats[%d]", i)
		if i == v.Thrower && v.Piece != NoPiece {
			*stock.Of(v.Piece)--
			err = cmp.Or(err, check.That(*stock.Of(v.Piece) >= 0, "piece is %s, of which the rules give none", v.Piece))
		}
		for p := Paper; p <= Can; p++ {
			err = cmp.Or(err, check.Range(field+".pieces."+p.String(), *seat.Pieces.Of(p), 0, *stock.Of(p)))
		}
		throws[i] = total(stock) - total(seat.Pieces)
		err = cmp.Or(err, check.Range(field+".score", seat.Score, 0, throws[i]))
	}
	lead := throws[0] - throws[1]
	due := lead
	if throws[1] == total(v.Rules.stock()) {
		due = env.NoSeat
	}
	return cmp.Or(err,
		check.That(lead == 0 || lead == 1, "seats have made %d and %d throws; they take turns, and seat 0 starts", throws[0], throws[1]),
		check.That(v.Thrower == due, "thrower is %d; after %d and %d throws it must be %d", v.Thrower, throws[0], throws[1], due),
	)
}

func (v *View) checkDecision() error {
	over, picked, throwing := v.Thrower == env.NoSeat, v.Piece != NoPiece, v.Seat == v.Thrower
	possible := map[Decision]bool{
		NoDecision:  picked || !throwing,
		DecidePiece: throwing && !picked,
		DecideAim:   throwing && picked,
		DecideGuard: !throwing && picked,
	}
	return cmp.Or(
		check.That(!over || !picked, "piece is %s; at the end it must be none", v.Piece),
		check.That(over || picked || picksOf(&v.Seats[v.Thrower].Pieces).Mask().Count() >= 2,
			"piece is none; seat %d has one kind left, so it must have picked that", v.Thrower),
		check.That(possible[v.Decision], "decision is %s, which seat %d cannot have when thrower is %d and piece is %s", v.Decision, v.Seat, v.Thrower, v.Piece),
	)
}
