package war

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
)

// apply takes a legal action, and plays on to the next decision, even if that is a forced one.
func (s *state) apply(a env.Action) {
	switch s.decision {
	case DecideDefend:
		s.defend(a)
	case DecideMend:
		s.mend(a)
	case DecideBurn:
		s.burn(a)
	case DecideAttack:
		s.noteUnmended()
		s.attack(played(a))
	case DecideLoad:
		s.load(a)
	case DecideDiscard:
		s.play(discarded(a), event{kind: eventDiscard})
		s.drawForTrash()
	case DecideTarget:
		s.aim(targeted(a))
	}
}

// Turns

// startTurn reports whether the game goes on.
func (s *state) startTurn(seat int) bool {
	if s.turns == s.rules.MaxTurns {
		s.end(env.Truncated, env.NoSeat)
		return false
	}
	s.turns++
	s.active = seat
	s.emit(event{kind: eventTurn})
	return true
}

func (s *state) startAtMend(seat int) {
	if s.startTurn(seat) {
		s.decision = DecideMend
	}
}

// passTurn gives the turn to whoever is attacked next, or else to the left.
func (s *state) passTurn() {
	if s.isIn(s.active) {
		s.refill()
	}
	if s.numAttacks == 0 {
		s.startAtMend(s.left())
	} else if s.startTurn(int(s.attacks[0].target)) {
		s.nextPiece()
	}
}

func (s *state) end(status env.Status, winner int) {
	s.active = winner
	s.emit(event{kind: eventEnd})
	s.status, s.active, s.decision = status, env.NoSeat, NoDecision
}

// 1. Defend

// nextPiece asks about the next piece of the attack under way, or ends that attack.
func (s *state) nextPiece() {
	front := &s.attacks[0]
	for front.pieces.n > 0 {
		if s.standing.has(s.active, int(front.wall)) {
			s.decision = DecideDefend
			return
		}
		piece := front.pieces.takeFirst()
		s.emit(event{kind: eventMiss, card: piece, wall: front.wall})
		s.discard(piece)
	}
	s.dropAttack(0)
	if s.numAttacks > 0 {
		s.passTurn()
	} else {
		s.decision = DecideMend
	}
}

func (s *state) defend(a env.Action) {
	front := &s.attacks[0]
	piece := front.pieces.takeFirst()
	switch {
	case a == Take:
		s.land(piece, int(front.wall))
		s.note(Took1+Tell(piece.Kind), true)
		s.note(LostWall, !s.standing.has(s.active, int(front.wall)))
		if !s.isIn(s.active) {
			s.knockOut()
			return
		}
	case a >= firstDeflect:
		s.play(Deflect, event{kind: eventDeflect, piece: piece})
		s.land(piece, int(a-firstDeflect))
		s.refillIfImmediate()
	case played(a) >= Shield1:
		s.play(played(a), event{kind: eventShield, piece: piece})
		s.discard(piece)
		s.refillIfImmediate()
	default:
		s.play(played(a), event{kind: eventMace, piece: piece})
		s.loaded.add(piece)
		s.reach, s.decision = s.reachOf(played(a)), DecideTarget
		return
	}
	s.nextPiece()
}

func (s *state) reachOf(mace Kind) int {
	switch mace {
	case MaceLeft:
		return s.left()
	case MaceRight:
		return s.right()
	case MaceBack:
		return int(s.attacks[0].sender)
	}
	return env.NoSeat
}

func (s *state) land(piece Card, wall int) {
	pieces := &s.walls[s.active][wall]
	pieces.add(piece)
	s.emit(event{kind: eventHit, card: piece, wall: int8(wall)})
	if pieces.value >= WallStrength {
		s.standing &^= wallAt(s.active, wall)
		s.emit(event{kind: eventFall, wall: int8(wall)})
		s.discardAll(pieces)
	}
}

// knockOut removes the defender, whose last wall has fallen.
func (s *state) knockOut() {
	s.emit(event{kind: eventOut})
	s.discardAll(s.hand())
	for i := s.numAttacks - 1; i >= 0; i-- {
		if int(s.attacks[i].target) == s.active {
			s.dropAttack(i)
		}
	}
	if s.left() == s.right() {
		s.end(env.Finished, s.left())
	} else {
		s.passTurn()
	}
}

// dropAttack takes an attack out of the queue, and discards the pieces that it still has.
func (s *state) dropAttack(i int) {
	for _, piece := range s.attacks[i].pieces.list() {
		s.emit(event{kind: eventMiss, card: piece, wall: s.attacks[i].wall})
		s.discard(piece)
	}
	for s.numAttacks--; i < s.numAttacks; i++ {
		s.attacks[i] = s.attacks[i+1]
	}
}

// 2. Mend

func (s *state) mend(a env.Action) {
	switch a {
	case Pass:
		s.startAttacking()
	case Play(Repair):
		wall := s.standing.of(s.active).firstMissing()
		s.standing |= wallAt(s.active, wall)
		s.play(Repair, event{kind: eventRepair, wall: int8(wall)})
		s.refillIfImmediate()
		s.startAttacking()
	default:
		s.play(played(a), event{kind: eventPlay})
		s.burnLeft, s.decision = played(a).Value(), DecideBurn
	}
}

func (s *state) burn(a env.Action) {
	if a == Stop {
		s.burnLeft, s.burnt = 0, false
		s.refillIfImmediate()
		s.startAttacking()
		return
	}
	wall, damage := burntPiece(a)
	piece := s.walls[s.active][wall].take(trashOf(damage))
	s.emit(event{kind: eventBurn, card: piece, wall: int8(wall)})
	s.discard(piece)
	s.burnLeft, s.burnt = s.burnLeft-damage, true
}

// 3. Attack

func (s *state) startAttacking() {
	switch held := s.hand().kinds; {
	case held == 0:
		s.drawForTrash()
	case held&anyTrash != 0:
		s.decision = DecideAttack
	default:
		s.decision = DecideDiscard
	}
}

func (s *state) attack(k Kind) {
	if k == Catapult {
		s.play(Catapult, event{kind: eventPlay})
		s.decision = DecideLoad
		return
	}
	s.loaded.add(s.hand().take(k))
	s.note(Threw1, k == Trash1)
	s.decision = DecideTarget
}

func (s *state) load(a env.Action) {
	if a != Fire {
		s.loaded.add(s.hand().take(loadedPiece(a)))
	}
	if a == Fire || s.loaded.n == MaxVolley {
		s.decision = DecideTarget
	}
}

// drawForTrash gives a player without Trash one more try.
func (s *state) drawForTrash() {
	s.noteUnmended()
	s.note(NoTrash, true)
	if c, ok := s.draw(); ok && c.Kind.IsTrash() {
		s.attack(c.Kind)
	} else {
		s.passTurn()
	}
}

// aim queues what is loaded: the player's own attack, or a piece that a Mace sends on.
func (s *state) aim(left, wall int) {
	maced := s.numAttacks > 0
	target := clockwise.Seat(s.active, left, s.rules.Players)
	s.attacks[s.numAttacks] = attack{int8(s.active), int8(target), int8(wall), s.loaded}
	s.numAttacks++
	s.loaded, s.reach = stack{}, env.NoSeat
	s.emit(event{kind: eventThrow})
	if maced {
		s.refillIfImmediate()
		s.nextPiece()
	} else {
		s.passTurn()
	}
}

// 4. Redraw, and the piles

func (s *state) refill() {
	for s.hand().n < HandSize {
		if _, ok := s.draw(); !ok {
			return
		}
	}
}

func (s *state) refillIfImmediate() {
	if s.rules.Redraw == RedrawImmediate {
		s.refill()
	}
}

// draw adds a card to the hand, unless both piles are empty.
func (s *state) draw() (c Card, ok bool) {
	if s.drawPile.n == 0 {
		if s.reshuffle(); s.drawPile.n == 0 {
			return c, false
		}
	}
	if s.dealtFor == env.NoSeat {
		c = s.drawPile.pick(&s.chance)
	} else {
		c = s.drawDealt()
	}
	s.hand().add(c)
	s.tells[s.active].fade()
	s.emit(event{kind: eventDraw, card: c})
	return c, true
}

func (s *state) reshuffle() {
	s.torchPhase++
	for i, row := range s.rules.Deck {
		s.drawPile.add(row.card(), int(s.recycle[i]))
		s.recycle[i] = 0
	}
	if s.dealtFor != env.NoSeat {
		s.shuffleDealt()
	}
	s.emit(event{kind: eventShuffle})
}

// play discards a card from the hand, and emits e with it.
func (s *state) play(k Kind, e event) {
	e.card = s.hand().take(k)
	s.emit(e)
	s.discard(e.card)
}

func (s *state) discard(c Card) {
	row := s.rowOf[c.id()]
	if c.torchedIn(s.torchPhase) {
		s.torched[row]++
		s.emit(event{kind: eventTorch, card: c})
	} else {
		s.recycle[row]++
	}
}

func (s *state) discardAll(cards *stack) {
	for _, c := range cards.list() {
		s.discard(c)
	}
	*cards = stack{}
}
