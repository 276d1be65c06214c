package war

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

type eventKind uint8

const (
	eventTurn eventKind = iota
	eventDraw
	eventThrow
	eventShield
	eventDeflect
	eventMace
	eventHit
	eventMiss
	eventFall
	eventOut
	eventRepair
	eventPlay
	eventBurn
	eventDiscard
	eventTorch
	eventShuffle
	eventEnd
)

var eventNames = enum.Names[eventKind]{
	"turn", "draw", "throw", "shield", "deflect", "mace", "hit", "miss", "fall", "out",
	"repair", "play", "burn", "discard", "torch", "shuffle", "end",
}

// event is something that the active player did or suffered.
//
// Take, Pass, Stop and Fire have no event of their own, so a player who chose one looks the same
// as a player who had no choice.
type event struct {
	kind  eventKind
	card  Card
	piece Card // that card was played against
	wall  int8
}

func (s *state) emit(e event) {
	if s.log != nil {
		s.narrate(e)
	}
}

func (s *state) narrate(e event) {
	kind, who := eventNames[e.kind], phrase.Seat(s.active)
	say := func(seat int, format string, args ...any) { s.log.Add(kind, seat, fmt.Sprintf(format, args...)) }
	switch e.kind {
	case eventTurn:
		say(s.active, "%s began turn %d.", who, s.turns)
	case eventDraw:
		s.log.AddSecret(kind, s.active, fmt.Sprintf("%s drew %s.", who, e.card), who+" drew a card.")
	case eventThrow:
		a := &s.attacks[s.numAttacks-1]
		say(s.active, "%s threw %s at %s.", who, listCards(a.pieces.list()), wallName(int(a.target), int(a.wall)))
	case eventShield, eventDeflect, eventMace:
		say(s.active, "%s played %s against %s.", who, e.card, e.piece)
	case eventHit:
		damage := s.walls[s.active][e.wall].value
		say(s.active, "%s hit %s, for %d damage in all.", e.card, wallName(s.active, int(e.wall)), damage)
	case eventMiss:
		say(s.active, "%s was discarded, as %s was already down.", e.card, wallName(s.active, int(e.wall)))
	case eventFall:
		say(s.active, "%s fell.", wallName(s.active, int(e.wall)))
	case eventOut:
		say(s.active, "%s went out, and discarded %s.", who, listCards(s.hand().list()))
	case eventRepair:
		say(s.active, "%s played %s and rebuilt wall %d.", who, e.card, e.wall)
	case eventPlay:
		say(s.active, "%s played %s.", who, e.card)
	case eventBurn:
		say(s.active, "%s burnt %s off wall %d.", who, e.card, e.wall)
	case eventDiscard:
		say(s.active, "%s had no Trash, and discarded %s.", who, e.card)
	case eventTorch:
		say(env.NoSeat, "%s was torched.", e.card)
	case eventShuffle:
		say(env.NoSeat, "Torch phase %d began, with a new draw pile of %s.", s.torchPhase, phrase.Count(s.drawPile.n, "card"))
	case eventEnd:
		if s.active == env.NoSeat {
			say(env.NoSeat, "The game was cut off after %s.", phrase.Count(s.turns, "turn"))
		} else {
			say(s.active, "%s had the last wall standing, and won.", who)
		}
	}
}
