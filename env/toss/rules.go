package toss

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
)

// table is a game in play.
type table struct {
	seats    [players]Seat
	thrower  int      // or env.NoSeat at the end
	decision Decision // NoDecision at the end
	piece    Piece    // in the thrower's hand
	aim      Lane     // secret, and set only while the defender decides
	chance   env.Rand
}

type state struct {
	table
	rules *Rules
	log   *env.Log
}

// landing is how a throw ends.
type landing uint8

const (
	scored landing = iota
	batted
	rimmed
	missed
)

// legal returns the actions of a seat that has this decision and these pieces.
func legal(d Decision, left *ByPiece[int]) actionset.Set {
	switch d {
	case DecidePiece:
		return picksOf(left)
	case DecideAim:
		return everyLane << firstAim
	case DecideGuard:
		return everyLane << firstGuard
	}
	return 0
}

func (s *state) Reset(seed uint64) {
	start := Seat{Pieces: s.rules.stock()}
	s.table = table{seats: [players]Seat{start, start}}
	s.chance.Seed(seed)
	s.startThrow(0)
}

// startThrow gives a seat its turn. The seats have equally many pieces, so when the one whose
// turn it is has none, the game is over.
func (s *state) startThrow(seat int) {
	s.thrower, s.decision, s.piece, s.aim = seat, DecidePiece, NoPiece, 0
	picks := picksOf(&s.seats[seat].Pieces)
	if a, forced := picks.Sole(); forced {
		s.pick(Paper + Piece(a))
	} else if picks == 0 {
		s.thrower, s.decision = env.NoSeat, NoDecision
		if s.log != nil {
			s.narrateEnd()
		}
	}
}

func (s *state) Step(a env.Action) error {
	if s.decision == NoDecision || !legal(s.decision, &s.seats[s.thrower].Pieces).Has(a) {
		return fmt.Errorf("%w: %s", env.ErrIllegal, env.Spec{Actions: actionNames}.ActionName(a))
	}
	switch s.decision {
	case DecidePiece:
		s.pick(Paper + Piece(a))
	case DecideAim:
		s.aim, s.decision = Lane(a-firstAim), DecideGuard
		if s.log != nil {
			s.narrateAim()
		}
	default:
		guard := Lane(a - firstGuard)
		s.land(guard, s.fly(guard))
	}
	return nil
}

func (s *state) pick(p Piece) {
	*s.seats[s.thrower].Pieces.Of(p)--
	s.piece, s.decision = p, DecideAim
	if s.log != nil {
		s.narratePick()
	}
}

// fly draws what becomes of the piece. It always takes three numbers, so that the luck of later
// throws does not depend on what the players chose.
func (s *state) fly(guard Lane) landing {
	kind := s.rules.Pieces.Of(s.piece)
	bat, target, rim := s.chance.Float64(), s.chance.Float64(), s.chance.Float64()
	switch {
	case guard == s.aim && bat < kind.Batted:
		return batted
	case target < kind.OnTarget.Of(s.aim):
		return scored
	case rim < s.rules.Rim:
		return rimmed
	}
	return missed
}

func (s *state) land(guard Lane, how landing) {
	if how == scored {
		s.seats[s.thrower].Score++
	}
	if s.log != nil {
		s.narrateThrow(guard, how)
	}
	s.startThrow(1 - s.thrower)
}

func (s *state) Seat() int {
	if s.decision == DecideGuard {
		return 1 - s.thrower
	}
	return s.thrower
}

func (s *state) Status() env.Status {
	if s.decision == NoDecision {
		return env.Finished
	}
	return env.Running
}

func (s *state) Result(dst *env.Result) {
	dst.SetWinners(players, func(seat int) bool { return s.seats[seat].Score >= s.seats[1-seat].Score })
	dst.Turns = players * total(s.rules.stock())
}

func (s *state) CopyFrom(src env.State) { s.table = src.(*state).table }
