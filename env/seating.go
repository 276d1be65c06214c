package env

// Sides returns how many sides compete. A side is the seats that win or lose together, and one
// agent plays them all. Every seat is a side of its own.
func (s Spec) Sides() int { return s.Players }

// Side returns the side of a seat, from 0 to Sides-1.
func (s Spec) Side(seat int) int { return seat }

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
	for agent := range s.agents {
		s.agents[(s.sides[seat]+agent)%len(s.agents)] = agent
	}
}

// Shuffle draws each agent's side. The outcome depends on r and on the seating before.
func (s *Seating) Shuffle(r *Rand) { Shuffle(r, s.agents) }

// Rotate moves each agent one side to its right.
func (s *Seating) Rotate() {
	first := s.agents[0]
	s.agents[copy(s.agents, s.agents[1:])] = first
}
