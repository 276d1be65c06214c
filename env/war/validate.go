package war

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Validate returns an error that names the JSON field, if no table could give this view.
// It does let through a decision with only one legal action, which another engine may ask.
func (v *View) Validate() error {
	return check.InOrder(v.checkRules, v.checkRanges, v.checkSeats, v.checkAttacks, v.checkCards, v.checkTurn, v.checkDecision)
}

func (v *View) checkRules() error {
	r := &v.Rules
	err := cmp.Or(
		check.Range("players", r.Players, minPlayers, MaxPlayers),
		check.Range("redraw", r.Redraw, 0, len(redrawNames)-1),
		check.Range("max_turns", r.MaxTurns, 1, maxMaxTurns),
	)
	for i := 0; i < len(r.Deck) && err == nil; i++ {
		row, first := r.Deck[i], v.rowOf(r.Deck[i].card())
		err = cmp.Or(
			check.Under(check.Range("card", row.Kind, 0, NumKinds-1), "deck[%d]", i),
			check.Under(check.Range("copies", row.Copies, 1, maxCopies), "deck[%d]", i),
			check.Under(check.Range("torches", row.Torches, 0, maxTorches), "deck[%d]", i),
			check.That(first == i, "deck[%d] has the same card and torches as row %d; join the two", i, first),
		)
	}
	return check.Under(cmp.Or(err, r.checkDeck()), "rules")
}

func (v *View) rowOf(c Card) int {
	return slices.IndexFunc(v.Rules.Deck, func(row DeckRow) bool { return row.card() == c })
}

func (v *View) checkRanges() error {
	last := v.Rules.Players - 1
	// A turn has fewer than this many draws that can find the pile empty.
	const shufflesPerTurn = 4 * HandSize
	return cmp.Or(
		check.Range("seat", v.Seat, 0, last),
		check.Range("decision", v.Decision, 0, len(decisionNames)-1),
		check.Range("active", v.Active, env.NoSeat, last),
		check.Range("turns", v.Turns, 1, v.Rules.MaxTurns),
		check.Range("reach", v.Reach, env.NoSeat, last),
		check.Range("burn_left", v.BurnLeft, 0, maxDamage),
		check.Range("torch_phase", v.TorchPhase, 1, shufflesPerTurn*maxMaxTurns),
		check.Range("draw_pile", v.DrawPile, 0, maxDeck),
		check.Length("seats", len(v.Seats), v.Rules.Players),
		check.Length("recycle", len(v.Recycle), len(v.Rules.Deck)),
		check.Length("torched", len(v.Torched), len(v.Rules.Deck)),
		v.checkList("hand", v.Hand, HandSize),
		v.checkPieces("loaded", v.Loaded),
	)
}

func (v *View) checkList(field string, cards []Card, most int) error {
	if i := slices.IndexFunc(cards, func(c Card) bool { return v.rowOf(c) < 0 }); i >= 0 {
		return fmt.Errorf("%s[%d] is %s with torches=%d, which is no row of rules.deck", field, i, cards[i].Kind, cards[i].Torches)
	}
	return check.That(len(cards) <= most, "%s has %d cards, and can have at most %d", field, len(cards), most)
}

func (v *View) checkPieces(field string, pieces []Card) error {
	if i := slices.IndexFunc(pieces, func(c Card) bool { return !c.Kind.IsTrash() }); i >= 0 {
		return fmt.Errorf("%s[%d] is %s, and must be Trash", field, i, pieces[i].Kind)
	}
	return v.checkList(field, pieces, MaxVolley)
}

func (v *View) checkSeats() (err error) {
	for i := range v.Seats {
		err = cmp.Or(err, check.Under(v.checkSeat(&v.Seats[i]), "seats[%d]", i))
	}
	cards := v.Seats[v.Seat].Cards
	return cmp.Or(err, check.That(cards == len(v.Hand), "hand has %d cards, but seats[%d].cards is %d", len(v.Hand), v.Seat, cards))
}

func (v *View) checkSeat(p *Seat) (err error) {
	for i, w := range p.Walls {
		err = cmp.Or(err,
			check.Under(v.checkPieces("pieces", w.Pieces), "walls[%d]", i),
			check.That(!w.Fallen || len(w.Pieces) == 0, "walls[%d].pieces must be empty, since the wall has fallen", i),
			check.That(int(w.Damage) == damageOf(w.Pieces), "walls[%d].damage is %d, but its pieces do %d", i, w.Damage, damageOf(w.Pieces)),
			check.That(w.Damage < WallStrength, "walls[%d].damage is %d, and a wall falls at %d", i, w.Damage, WallStrength),
		)
	}
	for i, count := range p.Tells {
		err = cmp.Or(err, check.That(count <= freshTell, "tells[%d] is %d, and must be from 0 to %d", i, count, freshTell))
	}
	return cmp.Or(err,
		check.That(p.wallsStanding() > 0 || p.Cards == 0, "cards is %d, and must be 0 for a player who is out", p.Cards),
		check.Range("cards", p.Cards, 0, HandSize),
	)
}

func (v *View) isIn(seat int) bool { return v.Seats[seat].wallsStanding() > 0 }

func (v *View) checkAttacks() (err error) {
	inFlight := len(v.Loaded)
	for i := range v.Attacks {
		err = cmp.Or(err, check.Under(v.checkAttack(&v.Attacks[i], i == 0), "attacks[%d]", i))
		inFlight += len(v.Attacks[i].Pieces)
	}
	return cmp.Or(err, check.That(inFlight <= MaxVolley, "attacks and loaded hold %d pieces, and can hold at most %d", inFlight, MaxVolley))
}

func (v *View) checkAttack(a *Attack, first bool) error {
	last := v.Rules.Players - 1
	switch err := cmp.Or(
		check.Range("sender", a.Sender, 0, last), check.Range("target", a.Target, 0, last),
		check.Range("wall", a.Wall, 0, NumWalls-1), v.checkPieces("pieces", a.Pieces),
	); {
	case err != nil:
		return err
	case a.Target == a.Sender || !v.isIn(a.Target):
		return fmt.Errorf("target is %d, and must be an opponent of the sender who is still in", a.Target)
	case first && v.Active != env.NoSeat && a.Target != v.Active:
		return fmt.Errorf("target is %d, but the first attack is on the active seat, %d", a.Target, v.Active)
	case !first:
		return check.Length("pieces", len(a.Pieces), 1)
	case len(a.Pieces)+len(v.Loaded) == 0:
		return errors.New("pieces is empty; take an attack that is over out of the list")
	case !slices.IsSortedFunc(a.Pieces, func(x, y Card) int { return y.id() - x.id() }):
		return errors.New("pieces must be in order: highest damage first, then most torches")
	}
	return nil
}

// checkCards checks that each card of the deck is in one place.
func (v *View) checkCards() (err error) {
	unseen, drawPile := v.unseen(), -v.othersCards()
	for i, row := range v.Rules.Deck {
		c, left := row.card(), unseen[row.card().id()]
		err = cmp.Or(err,
			check.That(v.Recycle[i] >= 0 && v.Torched[i] >= 0, "recycle[%d] is %d and torched[%d] is %d, and neither can be negative", i, v.Recycle[i], i, v.Torched[i]),
			check.That(v.Torched[i] == 0 || c.torchedIn(v.TorchPhase), "torched[%d] must be 0, since %s is not torched in torch_phase %d", i, c, v.TorchPhase),
			check.That(left >= 0, "hand, seats, attacks, loaded, recycle and torched hold %d of %s, but rules.deck has %d", int(row.Copies)-left, c, row.Copies),
		)
		drawPile += left
	}
	return cmp.Or(err, check.That(v.DrawPile == drawPile, "draw_pile is %d, but the cards in all other places leave %d", v.DrawPile, drawPile))
}

func (v *View) othersCards() (n int) {
	for i := range v.Seats {
		n += v.Seats[i].Cards
	}
	return n - len(v.Hand)
}

// checkTurn checks what every seat sees of the turn.
func (v *View) checkTurn() error {
	living := 0
	for seat := range v.Seats {
		living += packed.Bit(v.isIn(seat))
	}
	over, anywhere := v.Active == env.NoSeat, v.Reach == env.NoSeat
	defending, loaded, burning := len(v.Attacks) > 0, len(v.Loaded), v.BurnLeft > 0 || v.Burnt
	return cmp.Or(
		check.That(living > 0, "seats has no wall standing, and the winner keeps one"),
		check.That(!over || living == 1 || v.Turns == v.Rules.MaxTurns, "active is -1, but the game is not over: %d players are in", living),
		check.That(over || living > 1, "active is %d, and must be -1 since only one player is in", v.Active),
		check.That(over || v.isIn(v.Active), "active is %d, but that player is out", v.Active),
		check.That(!burning || !defending && loaded == 0, "burn_left and burnt must be 0 and false while attacks or loaded hold Trash"),
		check.That(!defending || loaded <= 1, "loaded has %d pieces, and a Mace sends on one", loaded),
		check.That(anywhere || defending && loaded > 0, "reach is %d, and must be -1 unless a maced piece is being aimed", v.Reach),
		check.That(anywhere || v.Reach != v.Active && v.isIn(v.Reach), "reach is %d, and must be an opponent who is still in", v.Reach),
		check.That(over || defending || v.Seats[v.Active].Cards+loaded <= HandSize, "loaded came from a hand, so it and seats[%d].cards make at most %d", v.Active, HandSize),
	)
}

func (v *View) checkDecision() error {
	if (v.Decision != NoDecision) != (v.Active == v.Seat) {
		return fmt.Errorf(`decision is %q with seat %d and active %d: it is "none" just when they differ`, v.Decision, v.Seat, v.Active)
	}
	defending, loaded, burning := len(v.Attacks) > 0, len(v.Loaded), v.BurnLeft > 0 || v.Burnt
	idle, hasTrash := !defending && loaded == 0 && !burning, kindsOf(v.Hand)&anyTrash != 0
	atWall := defending && !v.Seats[v.Seat].Walls[v.Attacks[0].Wall].Fallen
	needs := [...]struct {
		met  bool
		what string
	}{
		NoDecision:    {met: true},
		DecideDefend:  {atWall && loaded == 0, "attacks to start with one on a standing wall, and nothing loaded"},
		DecideMend:    {idle, "no attacks, nothing loaded and no burn_left"},
		DecideBurn:    {burning, "some burn_left"},
		DecideAttack:  {idle && hasTrash, "Trash in hand, no attacks, nothing loaded and no burn_left"},
		DecideLoad:    {!defending && !burning && loaded < MaxVolley, "room in loaded, no attacks and no burn_left"},
		DecideDiscard: {idle && !hasTrash, "no Trash in hand, no attacks, nothing loaded and no burn_left"},
		DecideTarget:  {loaded > 0, "something loaded"},
	}[v.Decision]
	if !needs.met {
		return fmt.Errorf("decision %q needs %s", v.Decision, needs.what)
	}
	return check.That(v.Decision == NoDecision || v.findLegal().Count() > 0, "decision %q has no legal action with this hand and these walls", v.Decision)
}
