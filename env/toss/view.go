package toss

import (
	"cmp"
	"fmt"

	"github.com/trashgym/trashgym/env"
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
func (v *View) Legal() env.Mask { return legal(v.Decision, &v.Seats[v.Seat].Pieces) }

// Validate returns an error that names the JSON field, if no table could give this view.
func (v *View) Validate() error {
	switch {
	case len(v.Seats) != players:
		return fmt.Errorf("seats has %d entries; it must have %d", len(v.Seats), players)
	case !pieceNames.Valid(v.Piece):
		return fmt.Errorf("piece is %s; it must be one of %v", v.Piece, pieceNames)
	}
	if err := cmp.Or(v.validateRules(), within("seat", v.Seat, 0, 1), within("thrower", v.Thrower, env.NoSeat, 1)); err != nil {
		return err
	}
	return cmp.Or(v.validateThrows(), v.validateDecision())
}

func within[T int | float64](field string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", field, value, low, high)
}

func (v *View) validateRules() error {
	err := cmp.Or(within("rules.players", v.Rules.Players, players, players), within("rules.rim", v.Rules.Rim, 0, 1))
	for p := Paper; p <= Can; p++ {
		k, field := v.Rules.Pieces.Of(p), "rules.pieces."+p.String()
		err = cmp.Or(err, within(field+".count", k.Count, 0, maxCount), within(field+".batted", k.Batted, 0, 1))
		for l := range Lane(NumLanes) {
			err = cmp.Or(err, within(field+".on_target."+l.String(), k.OnTarget.Of(l), 0, 1))
		}
	}
	if empty := v.Rules.validate(); err == nil && empty != nil {
		return fmt.Errorf("rules.pieces: %w", empty)
	}
	return err
}

// validateThrows checks the pieces and scores against the throws that they imply.
func (v *View) validateThrows() error {
	var throws [players]int
	for i, seat := range v.Seats {
		stock, field := v.Rules.stock(), fmt.Sprintf("seats[%d]", i)
		if i == v.Thrower && v.Piece != NoPiece {
			if *stock.Of(v.Piece)--; *stock.Of(v.Piece) < 0 {
				return fmt.Errorf("piece is %s, of which the rules give none", v.Piece)
			}
		}
		for p := Paper; p <= Can; p++ {
			if err := within(field+".pieces."+p.String(), *seat.Pieces.Of(p), 0, *stock.Of(p)); err != nil {
				return err
			}
		}
		throws[i] = total(stock) - total(seat.Pieces)
		if err := within(field+".score", seat.Score, 0, throws[i]); err != nil {
			return err
		}
	}
	due := throws[0] - throws[1]
	if due != 0 && due != 1 {
		return fmt.Errorf("seats have made %d and %d throws; they take turns, and seat 0 starts", throws[0], throws[1])
	}
	if throws[1] == total(v.Rules.stock()) {
		due = env.NoSeat
	}
	if v.Thrower != due {
		return fmt.Errorf("thrower is %d; after %d and %d throws it must be %d", v.Thrower, throws[0], throws[1], due)
	}
	return nil
}

func (v *View) validateDecision() error {
	possible, throwing := v.Decision == NoDecision, v.Seat == v.Thrower
	switch {
	case v.Thrower == env.NoSeat:
		if v.Piece != NoPiece {
			return fmt.Errorf("piece is %s; at the end it must be none", v.Piece)
		}
	case v.Piece == NoPiece && legal(DecidePiece, &v.Seats[v.Thrower].Pieces).Count() < 2:
		return fmt.Errorf("piece is none; seat %d has one kind left, so it must have picked that", v.Thrower)
	case v.Piece == NoPiece && throwing:
		possible = v.Decision == DecidePiece
	case v.Piece != NoPiece:
		possible = possible || throwing && v.Decision == DecideAim || !throwing && v.Decision == DecideGuard
	}
	if !possible {
		return fmt.Errorf("decision is %s, which seat %d cannot have when thrower is %d and piece is %s", v.Decision, v.Seat, v.Thrower, v.Piece)
	}
	return nil
}
