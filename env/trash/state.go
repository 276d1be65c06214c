package trash

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
)

type state struct {
	*game
	log *env.Log
	table
}

// table is all that changes in play. It holds no pointer, so assigning it makes a copy.
type table struct {
	chance   env.Rand
	status   env.Status
	decision Decision
	hand     Card
	winners  [maxPlayers]bool

	toPlay, starter, firstOut int
	round, roundTurns, turns  int

	layouts         [maxPlayers]layout
	stock, discards pile
}

// layout is one player's slots. The arrays start at slot 1.
type layout struct {
	shown  [maxSlots]Card // NoCard where face down
	hidden [maxSlots]Card // NoCard where face up
	down   cardSet        // the face-down slots
	fits   cardSet        // the cards that the player can place
	size   int
}

func (s *state) Reset(seed uint64) {
	s.chance.Seed(seed)
	s.status, s.winners = env.Running, [maxPlayers]bool{}
	s.starter, s.round, s.roundTurns, s.turns = 0, 1, 0, 0
	for seat, size := range s.slots {
		s.layouts[seat].size = size
	}
	s.dealRound()
	s.playOn()
}

func (s *state) Step(a env.Action) error {
	if !legal(s.decision, s.layouts[s.toPlay].down).Has(a) {
		return fmt.Errorf("%w: %s", env.ErrIllegal, s.spec.ActionName(a))
	}
	s.decision = NoDecision
	switch a {
	case DrawStock:
		s.drawStock()
	case TakeDiscard:
		s.takeDiscard()
	default:
		s.place(slotOf(a))
	}
	s.playOn()
	return nil
}

// legal returns the actions of a player with these face-down slots.
func legal(d Decision, down cardSet) (actions actionset.Set) {
	switch d {
	case DecideDraw:
		actions = actionset.Of(DrawStock) | actionset.Of(TakeDiscard)
	case DecidePlace:
		actions = placeWildIn(down)
	}
	return actions
}

func (s *state) Seat() int {
	if s.status != env.Running {
		return env.NoSeat
	}
	return s.toPlay
}

func (s *state) Status() env.Status { return s.status }

func (s *state) Result(dst *env.Result) {
	dst.SetWinners(len(s.slots), func(seat int) bool { return s.winners[seat] || s.status == env.Truncated })
	dst.Turns = s.turns
}

func (s *state) CopyFrom(src env.State) { s.table = src.(*state).table }

func (s *state) SetLog(log *env.Log) { s.log = log }

func (s *state) Look(dst env.View, seat int) {
	v := dst.(*View)
	v.Rules, v.Seat, v.Decision, v.Active = s.rules, seat, NoDecision, s.Seat()
	if seat == v.Active {
		v.Decision = s.decision
	}
	v.Hand, v.TopDiscard, v.StockSize, v.DiscardSize = s.hand, s.discards.top(), s.stock.size, s.discards.size
	v.Starter, v.FirstOut, v.Round, v.RoundTurns, v.Turns = s.starter, s.firstOut, s.round, s.roundTurns, s.turns

	v.Layouts = v.room.layouts[:len(s.slots)]
	for i := range v.Layouts {
		v.room.slots[i] = s.layouts[i].shown
		v.Layouts[i] = v.room.slots[i][:s.layouts[i].size]
	}
	v.Discards = v.room.discards[:0]
	if s.rules.OpenDiscards {
		v.room.discards = Counts{}
		for _, c := range s.discards.all() {
			v.room.discards[c]++
		}
		v.Discards = v.room.discards[Ace:]
	}
}
