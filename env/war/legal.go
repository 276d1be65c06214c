package war

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
)

// situation is all that the legal actions depend on. A table and a view each fill one in.
type situation struct {
	seat, players int
	damage        int // of the piece being defended
	wall, sender  int // of the attack being defended
	reach         int
	burnLeft      int
	pieces        pieceSet // on the seat's walls
	standing      wallSet
	held          kindSet
	begun         bool // a piece has been burnt or loaded
	decision      Decision
}

// legal says what the seat may do.
func (s *situation) legal() actionset.Set {
	own := s.standing.of(s.seat)
	switch s.decision {
	case DecideDefend:
		answers := maces | shieldsFrom(s.damage)
		if s.standing.of(s.sender) == noWalls {
			answers = answers.without(MaceBack)
		}
		return actionset.Of(Take) | plays(s.held&answers) | deflectsTo(own.without(s.wall)).If(s.held.has(Deflect))
	case DecideMend:
		useful := burnsFrom(s.pieces.leastDamage())
		if own != allWalls {
			useful = useful.with(Repair)
		}
		return actionset.Of(Pass) | plays(s.held&useful)
	case DecideBurn:
		return burnings(s.pieces.upTo(s.burnLeft)) | actionset.Of(Stop).If(s.begun)
	case DecideAttack:
		return plays(s.held & anyTrash.with(Catapult))
	case DecideLoad:
		return loads(s.held&anyTrash) | actionset.Of(Fire).If(s.begun)
	case DecideDiscard:
		return discards(s.held &^ anyTrash)
	case DecideTarget:
		inReach := s.standing
		if s.reach != env.NoSeat {
			inReach = inReach.only(s.reach)
		}
		return targets(inReach, s.seat, s.players)
	}
	return 0
}
