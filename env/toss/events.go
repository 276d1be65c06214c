package toss

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
)

var landings = [...]struct{ kind, words string }{
	scored: {"score", "went in"},
	batted: {"batted", "was batted away"},
	rimmed: {"rim", "bounced off the rim"},
	missed: {"miss", "missed"},
}

func (s *state) SetLog(log *env.Log) { s.log = log }

func (s *state) narratePick() {
	s.log.Add("pick", s.thrower, fmt.Sprintf("Seat %d picked the %s.", s.thrower, s.piece))
}

func (s *state) narrateAim() {
	s.log.AddSecret("aim", s.thrower, fmt.Sprintf("Seat %d aimed %s.", s.thrower, s.aim), fmt.Sprintf("Seat %d took aim.", s.thrower))
}

func (s *state) narrateThrow(guard Lane, how landing) {
	defender := 1 - s.thrower
	s.log.Add("guard", defender, fmt.Sprintf("Seat %d guarded %s.", defender, guard))
	s.log.Add(landings[how].kind, s.thrower, fmt.Sprintf("Seat %d threw %s, and the %s %s.", s.thrower, s.aim, s.piece, landings[how].words))
}

func (s *state) narrateEnd() {
	for seat := range players {
		if own, other := s.seats[seat].Score, s.seats[1-seat].Score; own > other {
			s.log.Add("end", seat, fmt.Sprintf("Seat %d won %d to %d.", seat, own, other))
			return
		}
	}
	s.log.Add("end", env.NoSeat, fmt.Sprintf("The game was tied at %d.", s.seats[0].Score))
}
