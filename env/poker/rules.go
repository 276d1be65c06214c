package poker

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
)

// betting is the public part of a hand, which follows from the moves alone.
type betting struct {
	variant variant
	moves   [maxMoves]Move
	made    int8 // how many of moves are made
	round   int8
	step    int8 // moves made in this round
	seat    int8 // who moves next, or env.NoSeat
	folder  int8 // who folded, or env.NoSeat
	chips   [players]int8
}

func newBetting(v variant) betting {
	return betting{variant: v, folder: env.NoSeat, chips: [players]int8{ante, ante}}
}

// legalAfter returns the moves open in a hand that goes on.
func (v variant) legalAfter(moves []Move) env.Mask {
	// A round ends with a call, so the raises at the end are all those of the present round.
	var raises int8
	for i := len(moves) - 1; i >= 0 && moves[i] == Raise; i-- {
		raises++
	}
	legal := uint64(1 << Call)
	if raises > 0 {
		legal |= 1 << Fold
	}
	if raises < variants[v].raises {
		legal |= 1 << Raise
	}
	return env.MaskOfBits(legal, 0)
}

func (b *betting) allows(a env.Action) bool {
	return b.seat != env.NoSeat && b.variant.legalAfter(b.moves[:b.made]).Has(a)
}

func (b *betting) showdown() bool { return b.seat == env.NoSeat && b.folder == env.NoSeat }

// play makes a legal move.
func (b *betting) play(m Move) {
	rules, seat, other := &variants[b.variant], b.seat, 1-b.seat
	b.moves[b.made] = m
	b.made++
	b.step++
	b.seat = other
	switch m {
	case Fold:
		b.seat, b.folder = env.NoSeat, seat
	case Raise:
		b.chips[seat] = b.chips[other] + rules.stakes[b.round]
	case Call:
		b.chips[seat] = b.chips[other]
		switch {
		case b.step == 1: // an opening check leaves the other seat its say
		case b.round+1 < rules.rounds:
			b.round, b.step, b.seat = b.round+1, 0, 0
		default:
			b.seat = env.NoSeat
		}
	}
}

// table is a hand in play.
type table struct {
	betting
	cards  [players]Card
	board  Card
	chance env.Rand
}

type state struct {
	table
	log *env.Log
}

// unseen reports whether c is still in the deck.
func (t *table) unseen(c Card) bool { return c != t.cards[0] && c != t.cards[1] && c != t.board }

func (t *table) draw() Card {
	for {
		if c := JackOfSpades + Card(t.chance.IntN(int(variants[t.variant].top))); t.unseen(c) {
			return c
		}
	}
}

func (t *table) boardIsDue() bool { return t.round > 0 && t.board == NoCard }

// strength orders hands: a pair with the board beats any rank.
func (t *table) strength(seat int) int {
	rank := t.cards[seat].rank()
	if rank == t.board.rank() {
		return ranks
	}
	return rank
}

// winnings returns the chips that seat 0 gains from seat 1.
func (t *table) winnings() int8 {
	switch {
	case t.folder == 0, t.showdown() && t.strength(0) < t.strength(1):
		return -t.chips[0]
	case t.folder == 1, t.strength(0) > t.strength(1):
		return t.chips[1]
	}
	return 0
}

func (s *state) Reset(seed uint64) {
	s.table = table{betting: newBetting(s.variant)}
	s.chance.Seed(seed)
	for seat := range players {
		s.cards[seat] = s.draw()
	}
	if s.log != nil {
		s.narrateDeal()
	}
}

func (s *state) Step(a env.Action) error {
	if !s.allows(a) {
		return fmt.Errorf("%w: %s", env.ErrIllegal, env.Spec{Actions: moveNames}.ActionName(a))
	}
	before := s.betting
	s.play(Move(a))
	if s.boardIsDue() {
		s.board = s.draw()
	}
	if s.log != nil {
		s.narrateMove(before, Move(a))
	}
	return nil
}

func (s *state) Seat() int { return int(s.seat) }

func (s *state) Status() env.Status {
	if s.seat == env.NoSeat {
		return env.Finished
	}
	return env.Running
}

// Result gives the chips won as the reward, and the win to whoever gained any.
func (s *state) Result(dst *env.Result) {
	won := s.winnings()
	chips := [players]float64{float64(won), float64(-won)}
	dst.SetWinners(players, func(seat int) bool { return chips[seat] >= 0 })
	copy(dst.Rewards, chips[:])
	dst.Turns = int(s.made)
}

func (s *state) CopyFrom(src env.State) { s.table = src.(*state).table }
