// Package blackjack is a game for one seat: hit or stand, from an endless deck, against a dealer who stands on 17.
package blackjack

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
)

// ID names the game in --game and in a policy.
const ID = "blackjack"

// The actions.
const (
	Stand env.Action = iota
	Hit
)

const (
	limit        = 21
	dealerStands = 17
	ranks        = 13 // the last four count 10
)

func init() {
	env.Register(env.Definition{
		ID: ID, Title: "Blackjack", Summary: "Come nearer to 21 than the dealer does, without going over.",
		New: func(o *env.Options) (env.Game, error) {
			o.Int("players", 1, 1, 1, "the number of seats")
			stake := o.Float("stake", 1, 1e-6, 1e6, "what a hand wins or loses")
			return &game{stake, env.Spec{
				ID: ID, Players: 1, Payoff: env.Scores, Rules: o.Resolved(), RulesVersion: 1, LayoutVersion: 1,
				Actions: []string{"stand", "hit"}, Segments: segments,
			}}, nil
		},
	})
}

type game struct {
	stake float64
	spec  env.Spec
}

func (g *game) Spec() env.Spec      { return g.spec }
func (g *game) NewState() env.State { return &table{stake: g.stake} }
func (g *game) NewView() env.View   { return new(View) }

// Hand is all that matters of some cards.
type Hand struct {
	Total int  `json:"total"`
	Soft  bool `json:"soft"` // an ace counts 11 in the total
}

// With returns the hand after one more card, from 1 for an ace to 10.
func (h Hand) With(card int) Hand {
	h.Total += card
	if card == 1 && h.Total+10 <= limit {
		return Hand{h.Total + 10, true}
	}
	if h.Soft && h.Total > limit {
		return Hand{h.Total - 10, false}
	}
	return h
}

// outcome returns 1 if the player's last hand beats the dealer's, -1 if it loses, and else 0.
func outcome(player, dealer Hand) float64 {
	switch {
	case player.Total > limit:
		return -1
	case dealer.Total > limit || player.Total > dealer.Total:
		return 1
	case player.Total < dealer.Total:
		return -1
	}
	return 0
}

// table has no secret but the cards to come: the dealer draws all but the first once the player stands.
type table struct {
	stake          float64
	player, dealer Hand
	turns          int
	over           bool
	deck           env.Rand
}

func (t *table) draw(h *Hand) { *h = h.With(min(1+t.deck.IntN(ranks), 10)) }

func (t *table) Reset(seed uint64) {
	*t = table{stake: t.stake}
	t.deck.Seed(seed)
	t.draw(&t.player)
	t.draw(&t.player)
	t.draw(&t.dealer)
}

func (t *table) Step(a env.Action) error {
	if t.over || a != Stand && a != Hit {
		return fmt.Errorf("%w: %d", env.ErrIllegal, a)
	}
	t.turns++
	if a == Hit {
		t.draw(&t.player)
		t.over = t.player.Total > limit
		return nil
	}
	for t.dealer.Total < dealerStands {
		t.draw(&t.dealer)
	}
	t.over = true
	return nil
}

func (t *table) Seat() int {
	if t.over {
		return env.NoSeat
	}
	return 0
}

func (t *table) Status() env.Status {
	if t.over {
		return env.Finished
	}
	return env.Running
}

func (t *table) Result(dst *env.Result) {
	dst.SetScores(t.stake * outcome(t.player, t.dealer))
	dst.Turns = t.turns
}

func (t *table) Look(dst env.View, _ int) { *dst.(*View) = View{t.player, t.dealer.Total, !t.over} }
func (t *table) CopyFrom(src env.State)   { *t = *src.(*table) }
