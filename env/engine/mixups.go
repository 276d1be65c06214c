package engine

import (
	"slices"
	"sync/atomic"
)

// mixUps watches for lists of flags, sent where a list of numbers is due. Such a list is lawful, but it
// means something else.
type mixUps struct{ legal, winners habit }

// habit is whether all of a kind of list have looked like flags.
type habit struct{ seen, refuted atomic.Bool }

func (h *habit) note(list []float64, size int) {
	switch {
	case h.refuted.Load():
	case len(list) != size || slices.Max(list) > 1:
		h.refuted.Store(true)
	default:
		h.seen.Store(true)
	}
}

func (h *habit) holds() bool { return h.seen.Load() && !h.refuted.Load() }

func (m *mixUps) noteLegal(legal []float64, actions int) {
	if len(legal) != 2 || legal[0] == legal[1] { // 0 and 1 are often the two that are legal
		m.legal.note(legal, actions)
	}
}

func (m *mixUps) noteWinners(winners []float64, players int) {
	if len(winners) != 2 || winners[0] != winners[1] { // a seat may be its own partner at a small table
		m.winners.note(winners, players)
	}
}

// Doubts names the mix-ups that all the program's answers so far suggest.
func (g *Game) Doubts() (doubts []string) {
	if g.engine.mixUps.legal.holds() {
		doubts = append(doubts, `"legal" has been a 0 or a 1 for each action, like a mask, so only the actions 0 and 1 `+
			`are played; list the numbers of the legal actions, like [0, 3]`)
	}
	if g.engine.mixUps.winners.holds() && g.spec.Sides() > 1 {
		doubts = append(doubts, `"winners" has been a 0 or a 1 for each seat, which reads as a tie of seats 0 and 1; `+
			`list only the seats that won, like [1]. If the seats win or lose together, declare "teams": [0, 0]`)
	}
	return doubts
}
