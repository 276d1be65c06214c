package war

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Validate returns an error that names the JSON field, if no table could give this view.
// It does let through a decision with only one legal action, which another engine may ask.
func (v *View) Validate() error {
	// Each check relies on those before it.
	for _, check := range []func(*View) error{
		(*View).checkRules, (*View).checkRanges, (*View).checkSeats, (*View).checkAttacks,
		(*View).checkCards, (*View).checkTurn, (*View).checkDecision,
	} {
		if err := check(v); err != nil {
			return input.Errorf("%w", err)
		}
	}
	return nil
}

func within(field string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("%s is %d, and must be from %d to %d", field, value, low, high)
	}
	return nil
}

func length(field string, have, want int) error {
	if have != want {
		return fmt.Errorf("%s has %d entries, and needs %d", field, have, want)
	}
	return nil
}

func (v *View) checkRules() error {
	r := &v.Rules
	if err := cmp.Or(
		within("rules.players", r.Players, minPlayers, MaxPlayers),
		within("rules.redraw", int(r.Redraw), 0, len(redrawNames)-1),
		within("rules.max_turns", r.MaxTurns, 1, maxMaxTurns),
	); err != nil {
		return err
	}
	for i, row := range r.Deck {
		if err := cmp.Or(
			within("card", int(row.Kind), 0, NumKinds-1),
			within("copies", int(row.Copies), 1, maxCopies),
			within("torches", int(row.Torches), 0, maxTorches),
		); err != nil {
			return fmt.Errorf("rules.deck[%d].%w", i, err)
		}
		if first := v.rowOf(row.card()); first != i {
			return fmt.Errorf("rules.deck[%d] has the same card and torches as row %d; join the two", i, first)
		}
	}
	if err := r.checkDeck(); err != nil {
		return fmt.Errorf("rules.%w", err)
	}
	return nil
}

func (v *View) rowOf(c Card) int {
	return slices.IndexFunc(v.Rules.Deck, func(row DeckRow) bool { return row.card() == c })
}

func (v *View) checkRanges() error {
	last := v.Rules.Players - 1
	// A turn has fewer than this many draws that can find the pile empty.
	const shufflesPerTurn = 4 * HandSize
	return cmp.Or(
		within("seat", v.Seat, 0, last),
		within("decision", int(v.Decision), 0, len(decisionNames)-1),
		within("active", v.Active, env.NoSeat, last),
		within("turns", v.Turns, 1, v.Rules.MaxTurns),
		within("reach", v.Reach, env.NoSeat, last),
		within("burn_left", v.BurnLeft, 0, maxDamage),
		within("torch_phase", v.TorchPhase, 1, shufflesPerTurn*maxMaxTurns),
		within("draw_pile", v.DrawPile, 0, maxDeck),
		length("seats", len(v.Seats), v.Rules.Players),
		length("recycle", len(v.Recycle), len(v.Rules.Deck)),
		length("torched", len(v.Torched), len(v.Rules.Deck)),
		v.checkList("hand", v.Hand, HandSize),
		v.checkPieces("loaded", v.Loaded),
	)
}

func (v *View) checkList(field string, cards []Card, most int) error {
	if len(cards) > most {
		return fmt.Errorf("%s has %d cards, and can have at most %d", field, len(cards), most)
	}
	for i, c := range cards {
		if v.rowOf(c) < 0 {
			return fmt.Errorf("%s[%d] is %s with torches=%d, which is no row of rules.deck", field, i, c.Kind, c.Torches)
		}
	}
	return nil
}

func (v *View) checkPieces(field string, pieces []Card) error {
	if i := slices.IndexFunc(pieces, func(c Card) bool { return !c.Kind.IsTrash() }); i >= 0 {
		return fmt.Errorf("%s[%d] is %s, and must be Trash", field, i, pieces[i].Kind)
	}
	return v.checkList(field, pieces, MaxVolley)
}

func (v *View) checkSeats() error {
	for i := range v.Seats {
		if err := v.checkSeat(&v.Seats[i]); err != nil {
			return fmt.Errorf("seats[%d].%w", i, err)
		}
	}
	if cards := v.Seats[v.Seat].Cards; cards != len(v.Hand) {
		return fmt.Errorf("hand has %d cards, but seats[%d].cards is %d", len(v.Hand), v.Seat, cards)
	}
	return nil
}

func (v *View) checkSeat(p *Seat) error {
	for i := range p.Walls {
		w := &p.Walls[i]
		switch err := v.checkPieces("pieces", w.Pieces); {
		case err != nil:
			return fmt.Errorf("walls[%d].%w", i, err)
		case w.Fallen && len(w.Pieces) > 0:
			return fmt.Errorf("walls[%d].pieces must be empty, since the wall has fallen", i)
		case int(w.Damage) != damageOf(w.Pieces):
			return fmt.Errorf("walls[%d].damage is %d, but its pieces do %d", i, w.Damage, damageOf(w.Pieces))
		case w.Damage >= WallStrength:
			return fmt.Errorf("walls[%d].damage is %d, and a wall falls at %d", i, w.Damage, WallStrength)
		}
	}
	for i, count := range p.Tells {
		if count > freshTell {
			return within(fmt.Sprintf("tells[%d]", i), int(count), 0, freshTell)
		}
	}
	if p.Standing() == 0 && p.Cards != 0 {
		return fmt.Errorf("cards is %d, and must be 0 for a player who is out", p.Cards)
	}
	return within("cards", p.Cards, 0, HandSize)
}

func (v *View) isIn(seat int) bool { return v.Seats[seat].Standing() > 0 }

func (v *View) checkAttacks() error {
	inFlight := len(v.Loaded)
	for i := range v.Attacks {
		if err := v.checkAttack(&v.Attacks[i], i == 0); err != nil {
			return fmt.Errorf("attacks[%d].%w", i, err)
		}
		inFlight += len(v.Attacks[i].Pieces)
	}
	if inFlight > MaxVolley {
		return fmt.Errorf("attacks and loaded hold %d pieces, and can hold at most %d", inFlight, MaxVolley)
	}
	return nil
}

func (v *View) checkAttack(a *Attack, first bool) error {
	last := v.Rules.Players - 1
	switch err := cmp.Or(
		within("sender", a.Sender, 0, last), within("target", a.Target, 0, last),
		within("wall", a.Wall, 0, NumWalls-1), v.checkPieces("pieces", a.Pieces),
	); {
	case err != nil:
		return err
	case a.Target == a.Sender || !v.isIn(a.Target):
		return fmt.Errorf("target is %d, and must be an opponent of the sender who is still in", a.Target)
	case first && v.Active != env.NoSeat && a.Target != v.Active:
		return fmt.Errorf("target is %d, but the first attack is on the active seat, %d", a.Target, v.Active)
	case !first:
		return length("pieces", len(a.Pieces), 1)
	case len(a.Pieces)+len(v.Loaded) == 0:
		return errors.New("pieces is empty; take an attack that is over out of the list")
	case !slices.IsSortedFunc(a.Pieces, func(x, y Card) int { return y.id() - x.id() }):
		return errors.New("pieces must be in order: highest damage first, then most torches")
	}
	return nil
}

// checkCards checks that each card of the deck is in one place.
func (v *View) checkCards() error {
	unseen, total := v.unseen(), 0
	for i, row := range v.Rules.Deck {
		left := unseen[row.card().id()]
		switch {
		case v.Recycle[i] < 0 || v.Torched[i] < 0:
			return fmt.Errorf("recycle[%d] is %d and torched[%d] is %d, and neither can be negative", i, v.Recycle[i], i, v.Torched[i])
		case v.Torched[i] > 0 && !row.card().torchedIn(v.TorchPhase):
			return fmt.Errorf("torched[%d] must be 0, since %s is not torched in torch_phase %d", i, row.card(), v.TorchPhase)
		case left < 0:
			return fmt.Errorf("hand, seats, attacks, loaded, recycle and torched hold %d of %s, but rules.deck has %d", int(row.Copies)-left, row.card(), row.Copies)
		}
		total += left
	}
	if want := total - v.othersCards(); v.DrawPile != want {
		return fmt.Errorf("draw_pile is %d, but the cards in all other places leave %d", v.DrawPile, want)
	}
	return nil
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
		living += int(bit(v.isIn(seat)))
	}
	defending, burning := len(v.Attacks) > 0, v.BurnLeft > 0 || v.Burnt
	switch {
	case living == 0:
		return errors.New("seats has no wall standing, and the winner keeps one")
	case v.Active == env.NoSeat && living > 1 && v.Turns < v.Rules.MaxTurns:
		return fmt.Errorf("active is -1, but the game is not over: %d players are in", living)
	case v.Active != env.NoSeat && living == 1:
		return fmt.Errorf("active is %d, and must be -1 since only one player is in", v.Active)
	case v.Active != env.NoSeat && !v.isIn(v.Active):
		return fmt.Errorf("active is %d, but that player is out", v.Active)
	case burning && (defending || len(v.Loaded) > 0):
		return errors.New("burn_left and burnt must be 0 and false while attacks or loaded hold Trash")
	case defending && len(v.Loaded) > 1:
		return fmt.Errorf("loaded has %d pieces, and a Mace sends on one", len(v.Loaded))
	case v.Reach != env.NoSeat && (!defending || len(v.Loaded) == 0):
		return fmt.Errorf("reach is %d, and must be -1 unless a maced piece is being aimed", v.Reach)
	case v.Reach != env.NoSeat && (v.Reach == v.Active || !v.isIn(v.Reach)):
		return fmt.Errorf("reach is %d, and must be an opponent who is still in", v.Reach)
	case v.Active != env.NoSeat && v.Seats[v.Active].Cards+len(v.Loaded) > HandSize && !defending:
		return fmt.Errorf("loaded came from a hand, so it and seats[%d].cards make at most %d", v.Active, HandSize)
	}
	return nil
}

func (v *View) checkDecision() error {
	if (v.Decision != NoDecision) != (v.Active == v.Seat) {
		return fmt.Errorf(`decision is %q with seat %d and active %d: it is "none" just when they differ`, v.Decision, v.Seat, v.Active)
	}
	defending, loaded, burning := len(v.Attacks) > 0, len(v.Loaded), v.BurnLeft > 0 || v.Burnt
	idle, hasTrash := !defending && loaded == 0 && !burning, kindsOf(v.Hand)&anyTrash != 0
	var fits bool
	var needs string
	switch v.Decision {
	case NoDecision:
		return nil
	case DecideDefend:
		fits = defending && loaded == 0 && !v.Seats[v.Seat].Walls[v.Attacks[0].Wall].Fallen
		needs = "attacks to start with one on a standing wall, and nothing loaded"
	case DecideMend:
		fits, needs = idle, "no attacks, nothing loaded and no burn_left"
	case DecideBurn:
		fits, needs = burning, "some burn_left"
	case DecideAttack:
		fits, needs = idle && hasTrash, "Trash in hand, no attacks, nothing loaded and no burn_left"
	case DecideLoad:
		fits, needs = !defending && !burning && loaded < MaxVolley, "room in loaded, no attacks and no burn_left"
	case DecideDiscard:
		fits, needs = idle && !hasTrash, "no Trash in hand, no attacks, nothing loaded and no burn_left"
	case DecideTarget:
		fits, needs = loaded > 0, "something loaded"
	}
	if !fits {
		return fmt.Errorf("decision %q needs %s", v.Decision, needs)
	}
	if v.findLegal().Count() == 0 {
		return fmt.Errorf("decision %q has no legal action with this hand and these walls", v.Decision)
	}
	return nil
}
