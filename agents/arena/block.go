package arena

import "github.com/trashgym/trashgym/env"

// layout says which games make up a block.
//
// With several sides all the agents sit at one table, and it is played once in each rotation. With one side
// they play one after another: each fills every seat, or takes each seat in turn beside the partner.
type layout struct {
	spec      env.Spec
	agents    int // that get a score
	rotations int // how many games each of them plays, each time in another role
	oneSide   bool
	partnered bool
	// zeroSum is whether what one agent gains the others lose.
	zeroSum bool
	// smallest is the number of seats on the smallest side. In a zero-sum game every side's rewards are divided
	// by it, and not by its own size, so that the agents' sum to 0 where teams differ in size too.
	smallest float64
}

func (m Match) layout() layout {
	spec := m.Game.Spec()
	sides := spec.Sides()
	l := layout{spec: spec, agents: sides, rotations: m.rotations(), oneSide: sides == 1, zeroSum: spec.ZeroSum()}
	if l.oneSide {
		l.agents, l.partnered = len(m.Entrants), m.Partner != nil
	}
	smallest := spec.Players
	for side := range sides {
		smallest = min(smallest, len(spec.Seats(side)))
	}
	l.smallest = float64(smallest)
	return l
}

// games returns the number in a block.
func (l *layout) games() int {
	if l.oneSide {
		return l.agents * l.rotations
	}
	return l.rotations
}

// of returns those of a block's games in which an agent played.
func (l *layout) of(agent int, block []game) []game {
	if l.oneSide {
		return block[agent*l.rotations:][:l.rotations]
	}
	return block
}

// seatTogether appends who has each seat in one of a block's games, in a game with one side.
func (l *layout) seatTogether(dst []int, game int) []int {
	for seat := range l.spec.Players {
		agent := game / l.rotations
		if l.partnered && seat != game%l.rotations {
			agent = l.agents
		}
		dst = append(dst, agent)
	}
	return dst
}

// role returns that of the agent in a seat.
func (l *layout) role(seat int) int {
	if l.partnered {
		return seat
	}
	return l.spec.Side(seat)
}

// seats returns those that an agent has in a role.
func (l *layout) seats(role int) []int {
	if l.partnered {
		return []int{role}
	}
	return l.spec.Seats(role)
}

// outcome returns what the side of a seat got in a game: its share of the win, and its reward.
func (l *layout) outcome(g *game, seat int) (share, reward float64) {
	share = l.spec.Share(&g.Result, seat)
	if !l.zeroSum {
		return share, g.Rewards[seat]
	}
	for other, agent := range g.Seating {
		if agent == g.Seating[seat] {
			reward += g.Rewards[other]
		}
	}
	return share, reward / l.smallest
}

// tied reports whether more than one side has a share of the win.
func (l *layout) tied(g *game) bool {
	winner := -1
	for seat, share := range g.Shares {
		if share > 0 {
			if winner >= 0 && winner != l.spec.Side(seat) {
				return true
			}
			winner = l.spec.Side(seat)
		}
	}
	return false
}
