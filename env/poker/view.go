package poker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
)

// Rules holds the options in force.
type Rules struct {
	Players int `json:"players"`
}

// View is what one seat knows of a hand. It forgets nothing. Get one from the game's NewView,
// which also tells it which of the two games it is of.
type View struct {
	Rules    Rules    `json:"rules"`
	Seat     int      `json:"seat"`
	Decision Decision `json:"decision"`
	Card     Card     `json:"card"`  // the seat's own
	Board    Card     `json:"board"` // the shared card, from Leduc poker's second round on
	Shown    Card     `json:"shown"` // the other seat's card, after a showdown
	Moves    []Move   `json:"moves"` // all the betting, in order
	Chips    []int    `json:"chips"` // what each seat has put in, with the ante

	variant variant
}

func (s *state) Look(dst env.View, seat int) {
	v := dst.(*View)
	v.variant, v.Rules.Players, v.Seat = s.variant, players, seat
	v.Decision, v.Card, v.Board, v.Shown = NoDecision, s.cards[seat], s.board, NoCard
	if seat == s.Seat() {
		v.Decision = DecideMove
	}
	if s.showdown() {
		v.Shown = s.cards[1-seat]
	}
	v.Moves = append(v.Moves[:0], s.moves[:s.made]...)
	v.Chips = append(v.Chips[:0], int(s.chips[0]), int(s.chips[1]))
}

// GameID returns the id of the game that the view is of, since kuhn and leduc share this type.
func (v *View) GameID() string { return variants[v.variant].id }

// Legal returns the actions open to the seat.
func (v *View) Legal() env.Mask {
	if v.Decision == NoDecision {
		return env.Mask{}
	}
	return v.variant.legalAfter(v.Moves)
}

// betting replays the moves, up to the first that is not legal.
func (v *View) betting() betting {
	b := newBetting(v.variant)
	for _, m := range v.Moves {
		if !b.allows(m.Action()) {
			break
		}
		b.play(m)
	}
	return b
}

// Validate returns an error that names the JSON field, if no table could give this view.
func (v *View) Validate() error { return check.InOrder(v.checkBetting, v.checkCards) }

func (v *View) checkBetting() error {
	b := v.betting()
	if int(b.made) < len(v.Moves) {
		return fmt.Errorf("moves[%d] is %s, which is not legal after %v", b.made, v.Moves[b.made], v.Moves[:b.made])
	}
	chips, decision := []int{int(b.chips[0]), int(b.chips[1])}, NoDecision
	if int(b.seat) == v.Seat {
		decision = DecideMove
	}
	return cmp.Or(
		check.Range("rules.players", v.Rules.Players, players, players),
		check.Range("seat", v.Seat, 0, players-1),
		check.That(slices.Equal(v.Chips, chips), "chips must be %v after the moves %v", chips, v.Moves),
		check.That(v.Decision == decision, "decision is %s; after the moves %v it must be %s", v.Decision, v.Moves, decision),
	)
}

func (v *View) checkCards() error {
	b, deck := v.betting(), cardNames[JackOfSpades:variants[v.variant].top+1]
	place := func(field string, c Card, due bool, others ...Card) error {
		if !due {
			return check.That(c == NoCard, "%s is %s; after the moves %v it must be none", field, c, v.Moves)
		}
		fits := slices.Contains(deck, c.String()) && !slices.Contains(others, c)
		return check.That(fits, "%s is %s; it must be one of %v that is nowhere else", field, c, deck)
	}
	return cmp.Or(place("card", v.Card, true), place("board", v.Board, b.round > 0, v.Card), place("shown", v.Shown, b.showdown(), v.Card, v.Board))
}
