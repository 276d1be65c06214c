package gametest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Swap is a game with known results, for any kind of table. Each seat gets a card from 0 to 3, from an endless
// deck, and in turn keeps it or swaps it for another. A side has the sum of its cards. A card is worth 1.5 on
// average in random play, and 2 in the best, that of [Swapper].
//
// Under the payoff "scores" a side is paid its sum, times the rule "stake". Under "win" the highest mean card
// wins, and a side without rivals needs a mean card of 2.
type Swap struct {
	ID      string
	Players int
	Teams   []int
	Payoff  env.Payoff
	Pooled  bool // all seats have the sum of all cards, as in a game that forgot to declare its one team
}

// The kinds of table that tests play at. In [Patience] random play wins 1/2 of the games, and the best 3/4.
var (
	Patience = Swap{ID: "patience", Players: 1, Payoff: env.Win}
	Together = Swap{ID: "together", Players: 2, Teams: []int{0, 0}, Payoff: env.Scores}
	Scoring  = Swap{ID: "scoring", Players: 2, Payoff: env.Scores}
	Lopsided = Swap{ID: "lopsided", Players: 3, Teams: []int{0, 1, 1}, Payoff: env.Win}
)

// The actions of [Swap].
const (
	Keep env.Action = iota
	Redraw
)

const (
	swapCards = 4
	swapSeats = 4 // at most
)

// Definition returns the game's entry for the registry.
func (g Swap) Definition() env.Definition {
	d := env.Definition{ID: g.ID, Title: g.ID, Summary: "Keep a card, or swap it."}
	d.New = func(o *env.Options) (env.Game, error) {
		o.Int("players", g.Players, g.Players, g.Players, "the number of seats")
		stake := o.Float("stake", 1, 1e-6, 1e6, "what a point of a score pays")
		return g.game(o.Resolved(), stake), nil
	}
	return d
}

// Game returns the game under its default rules, whether or not it is registered.
func (g Swap) Game() env.Game {
	return g.game(env.Rules{"players": fmt.Sprint(g.Players), "stake": "1"}, 1)
}

func (g Swap) game(rules env.Rules, stake float64) *swapGame {
	return &swapGame{stake: stake, pooled: g.Pooled, spec: env.Spec{
		ID: g.ID, Players: g.Players, Teams: g.Teams, Payoff: g.Payoff,
		Rules: rules, RulesVersion: 1, LayoutVersion: 1, Actions: []string{"keep", "swap"},
		Segments: []env.Segment{
			{Name: "card", Size: swapCards, Fields: []string{"card"}, Encoding: "1 at its number"},
			{Name: "turn", Size: swapSeats + 1, Fields: []string{"turn"}, Encoding: "1 at its number"},
			{Name: "to_move", Size: 1, Fields: []string{"to_move"}, Encoding: "1 if true"},
		},
	}}
}

type swapGame struct {
	spec   env.Spec
	stake  float64
	pooled bool
}

func (g *swapGame) Spec() env.Spec      { return g.spec }
func (g *swapGame) NewState() env.State { return &swapState{game: g} }
func (g *swapGame) NewView() env.View   { return new(swapView) }

func (g *swapGame) Deal(dst env.State, v env.View, seed uint64) error {
	s, seen := dst.(*swapState), v.(*swapView)
	s.Reset(seed)
	s.turn, s.cards[seen.Turn] = seen.Turn, seen.Card
	return nil
}

type swapState struct {
	game   *swapGame
	turn   int
	cards  [swapSeats]int
	chance env.Rand
}

func (s *swapState) Reset(seed uint64) {
	s.turn = 0
	s.chance.Seed(seed)
	for seat := range s.cards {
		s.cards[seat] = s.chance.IntN(swapCards)
	}
}

func (s *swapState) Step(a env.Action) error {
	if s.Seat() == env.NoSeat || a != Keep && a != Redraw {
		return fmt.Errorf("%w: %d", env.ErrIllegal, a)
	}
	next := s.chance.IntN(swapCards)
	if a == Redraw {
		s.cards[s.turn] = next
	}
	s.turn++
	return nil
}

func (s *swapState) Seat() int {
	if s.turn == s.game.spec.Players {
		return env.NoSeat
	}
	return s.turn
}

func (s *swapState) Status() env.Status {
	if s.Seat() == env.NoSeat {
		return env.Finished
	}
	return env.Running
}

func (s *swapState) Look(dst env.View, seat int) {
	*dst.(*swapView) = swapView{s.cards[seat], s.turn, seat == s.Seat()}
}

func (s *swapState) Result(dst *env.Result) {
	spec := &s.game.spec
	var scores, means [swapSeats]float64
	for seat := range spec.Players {
		var sum, seats float64
		for other := range spec.Players {
			if s.game.pooled || spec.Side(other) == spec.Side(seat) {
				sum += float64(s.cards[other])
				seats++
			}
		}
		scores[seat], means[seat] = sum*s.game.stake, sum/seats
	}
	dst.Turns = s.turn
	if spec.Payoff == env.Scores {
		dst.SetScores(scores[:spec.Players]...)
		return
	}
	needed := slices.Max(means[:])
	if spec.Sides() == 1 {
		needed = 2
	}
	dst.SetWinners(spec.Players, func(seat int) bool { return means[seat] >= needed })
}

func (s *swapState) CopyFrom(src env.State) { *s = *src.(*swapState) }

type swapView struct {
	Card   int  `json:"card"`
	Turn   int  `json:"turn"`
	ToMove bool `json:"to_move"`
}

func (v *swapView) Legal() env.Mask {
	if !v.ToMove {
		return env.Mask{}
	}
	return env.MaskOf(Keep, Redraw)
}

func (v *swapView) Encode(dst []float32) {
	clear(dst)
	dst[v.Card], dst[swapCards+v.Turn] = 1, 1
	if v.ToMove {
		dst[len(dst)-1] = 1
	}
}

func (v *swapView) Validate() error {
	if v.Card < 0 || v.Card >= swapCards || v.Turn < 0 || v.Turn > swapSeats || v.ToMove && v.Turn == swapSeats {
		return fmt.Errorf("no table has the card %d at turn %d", v.Card, v.Turn)
	}
	return nil
}

func (v *swapView) String() string { return fmt.Sprintf("You hold a %d.\n", v.Card) }

// Swapper plays [Swap]: it swaps a card below its own number. Swapper(2) plays best.
type Swapper int

// Act makes it an env.Agent.
func (below Swapper) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	if v.(*swapView).Card < int(below) {
		return Redraw, nil
	}
	return Keep, nil
}
