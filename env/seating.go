package env

import "slices"

// Sides returns how many sides compete. A side is the seats that win or lose together, and one
// agent plays them all: a team, or a single seat in a game without teams.
// There is one side in a game for one, and in one that all seats play together.
func (s Spec) Sides() int {
	if len(s.Teams) == 0 {
		return s.Players
	}
	return slices.Max(s.Teams) + 1
}

// Side returns the side of a seat, from 0 to Sides-1.
func (s Spec) Side(seat int) int {
	if len(s.Teams) == 0 {
		return seat
	}
	return s.Teams[seat]
}

// Seats returns the seats of a side, in order.
func (s Spec) Seats(side int) []int {
	var seats []int
	for seat := range s.Players {
		if s.Side(seat) == side {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Share returns the share of the win that the seat's side has in r: 1 if it won alone.
func (s Spec) Share(r *Result, seat int) float64 {
	if len(s.Teams) == 0 {
		return r.Shares[seat]
	}
	share := r.Shares[seat] * teams(s.Teams).size(s.Teams[seat])
	if share > 1-rounding {
		return 1
	}
	return share
}

// CheckSeats returns an error that names the contract which Players or Teams breaks.
// [New] refuses such a game.
func (s Spec) CheckSeats() error {
	switch numbers := slices.Compact(slices.Sorted(slices.Values(s.Teams))); {
	case s.Players < 1:
		return brokenf("a table has one or more seats, and this has %d", s.Players)
	case len(s.Teams) == 0:
		return nil
	case len(s.Teams) != s.Players:
		return brokenf("Teams gives the team of each of the %d seats, like [0 1 0 1] for two pairs, and this has %v", s.Players, s.Teams)
	case numbers[0] != 0 || numbers[len(numbers)-1] != len(numbers)-1:
		return brokenf("the %d teams are numbered 0 to %d, and Teams has %v", len(numbers), len(numbers)-1, s.Teams)
	}
	return nil
}

// Seating gives each side of a game to one of as many agents, which are numbered from 0.
type Seating struct {
	sides  []int // by seat
	agents []int // by side
}

// NewSeating returns the seating in which agent i has side i.
func NewSeating(spec Spec) *Seating {
	s := &Seating{sides: make([]int, spec.Players), agents: make([]int, spec.Sides())}
	for seat := range s.sides {
		side := spec.Side(seat)
		s.sides[seat], s.agents[side] = side, side
	}
	return s
}

// Agent returns who plays the seat.
func (s *Seating) Agent(seat int) int { return s.agents[s.sides[seat]] }

// Place gives agent 0 the side of the seat. The others follow to its left, in order.
func (s *Seating) Place(seat int) {
	const nobody = -1
	for side := range s.agents {
		s.agents[side] = nobody
	}
	for agent := 0; agent < len(s.agents); seat = (seat + 1) % len(s.sides) {
		if side := s.sides[seat]; s.agents[side] == nobody {
			s.agents[side] = agent
			agent++
		}
	}
}

// Shuffle draws each agent's side. The outcome depends on r and on the seating before.
func (s *Seating) Shuffle(r *Rand) { Shuffle(r, s.agents) }

// Rotate moves each agent one side to its right.
func (s *Seating) Rotate() {
	first := s.agents[0]
	s.agents[copy(s.agents, s.agents[1:])] = first
}
