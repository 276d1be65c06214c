package war

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
	"github.com/trashgym/trashgym/env/internal/clockwise"
)

// board is the cards that lie face up.
type board struct {
	walls [MaxPlayers][NumWalls]stack
	// The first attack is under way. It stays there, even without pieces, until it is over.
	attacks          [MaxVolley + 1]attack
	loaded           stack
	recycle, torched [numCards]int8 // by row of the deck
}

type attack struct {
	sender, target, wall int8
	pieces               stack
}

// pile is cards in no order. Each draw picks one at random, which is as good as a shuffle.
type pile struct {
	cards [maxDeck]Card
	n     int
}

func (p *pile) add(c Card, copies int) {
	for range copies {
		p.cards[p.n] = c
		p.n++
	}
}

func (p *pile) pick(r *env.Rand) Card {
	i := r.IntN(p.n)
	c := p.cards[i]
	p.n--
	p.cards[i] = p.cards[p.n]
	return c
}

type state struct {
	*game
	log *env.Log
	table
}

// table is all that changes in play.
type table struct {
	board
	hands      [MaxPlayers]stack
	tells      [MaxPlayers]Tells
	standing   wallSet
	numAttacks int
	active     int // whose turn it is
	reach      int
	burnLeft   int
	burnt      bool
	decision   Decision
	status     env.Status
	legal      actionset.Set
	turns      int
	torchPhase int
	chance     env.Rand
	drawPile   pile
	dealtFor   int // the seat from whose view the table was dealt, or NoSeat in a real game
}

func (s *state) Reset(seed uint64) {
	s.table = table{standing: 1<<(NumWalls*s.rules.Players) - 1, reach: env.NoSeat, torchPhase: 1, dealtFor: env.NoSeat}
	s.drawPile = s.fullDeck
	s.chance.Seed(seed)
	for s.active = range s.rules.Players {
		s.refill()
	}
	s.startAtMend(0)
	s.playForced()
}

func (s *state) Step(a env.Action) error {
	if !s.legal.Has(a) {
		return fmt.Errorf("%w: %s", env.ErrIllegal, s.spec.ActionName(a))
	}
	s.apply(a)
	s.playForced()
	return nil
}

// playForced plays on until there is a choice to make, or the game is over.
func (s *state) playForced() {
	for {
		s.findLegal()
		a, forced := s.legal.Sole()
		if !forced {
			return
		}
		s.apply(a)
	}
}

func (s *state) findLegal() {
	if s.status != env.Running {
		s.legal = 0
		return
	}
	var p situation // a literal would be built elsewhere and then copied, which stalls the processor
	p.decision, p.seat, p.held, p.standing = s.decision, s.active, s.hand().kinds, s.standing
	switch s.decision { // the rest only where it counts
	case DecideDefend:
		front := &s.attacks[0]
		p.damage, p.wall, p.sender = front.pieces.cards[0].Kind.Value(), int(front.wall), int(front.sender)
	case DecideMend, DecideBurn:
		walls := &s.walls[s.active]
		p.burnLeft, p.begun, p.pieces = s.burnLeft, s.burnt, piecesOn(walls[0].kinds, walls[1].kinds, walls[2].kinds)
	default:
		p.players, p.reach, p.begun = s.rules.Players, s.reach, s.loaded.n > 0
	}
	s.legal = p.legal()
}

func (s *state) hand() *stack { return &s.hands[s.active] }

func (s *state) isIn(seat int) bool { return s.standing.of(seat) != noWalls }

// neighbour returns the nearest living player, going round by step seats at a time.
func (s *state) neighbour(step int) int {
	for seat := s.active; ; {
		if seat = clockwise.Seat(seat, step, s.rules.Players); s.isIn(seat) {
			return seat
		}
	}
}

func (s *state) left() int  { return s.neighbour(1) }
func (s *state) right() int { return s.neighbour(s.rules.Players - 1) }

func (s *state) Seat() int              { return s.active }
func (s *state) Status() env.Status     { return s.status }
func (s *state) SetLog(log *env.Log)    { s.log = log }
func (s *state) CopyFrom(src env.State) { s.table = src.(*state).table }

func (s *state) Result(dst *env.Result) {
	dst.SetWinners(s.rules.Players, func(seat int) bool { return s.status == env.Truncated || s.isIn(seat) })
	dst.Turns = s.turns
}
