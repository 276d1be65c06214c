// Package pairtest registers "pairs", a small game of teams for tests, and its two bots.
//
// Each seat holds one of three cards, which only it sees, and makes one call: a card, or fold.
// A team scores 1 if any of its seats folded, else 2 if they all called their own cards, and else 0.
// The highest score wins. So a good seat is worth nothing beside a bad partner: "expert" calls its
// card and "simple" folds, and experts win every game as partners, and none alone when split up.
package pairtest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
)

const (
	cards     = 3
	mostSeats = 6

	// Fold is the action after the calls of the cards.
	Fold env.Action = cards
)

// teams is by the number of players.
var teams = map[int][]int{3: {0, 1, 1}, 4: {0, 1, 0, 1}, 5: {0, 1, 2, 1, 2}, 6: {0, 1, 2, 0, 1, 2}}

func init() {
	env.Register(env.Definition{ID: "pairs", Title: "Pairs", Summary: "Call your own card, if your partner will", New: newGame})
	register("simple", func(*View) env.Action { return Fold })
	register("expert", func(v *View) env.Action { return env.Action(v.Card) })
}

type game struct {
	spec   env.Spec
	points bool
}

func newGame(o *env.Options) (env.Game, error) {
	players := o.Int("players", 4, 2, mostSeats, "the number of seats")
	points := o.Choice("pay", []string{"win", "points"}, "whether a win pays by its score") == 1
	return &game{points: points, spec: env.Spec{
		ID: "pairs", Players: players, Teams: teams[players], Rules: o.Resolved(), RulesVersion: 1, LayoutVersion: 1,
		Actions: []string{"call_0", "call_1", "call_2", "fold"},
		Segments: []env.Segment{
			{Name: "card", Size: cards, Fields: []string{"card"}, Encoding: "one-hot"},
			{Name: "seat", Size: mostSeats, Fields: []string{"seat"}, Encoding: "one-hot"},
		},
	}}, nil
}

func (g *game) Spec() env.Spec      { return g.spec }
func (g *game) NewState() env.State { return &state{game: g} }
func (g *game) NewView() env.View   { return &View{} }

// Deal supposes that the seats before called their own cards.
func (g *game) Deal(dst env.State, v env.View, seed uint64) error {
	s, seen := dst.(*state), v.(*View)
	s.Reset(seed)
	s.turn, s.cards[seen.Seat] = seen.Seat, env.Action(seen.Card)
	copy(s.calls[:s.turn], s.cards[:])
	return nil
}

type state struct {
	*game
	turn         int
	cards, calls [mostSeats]env.Action
}

func (s *state) Reset(seed uint64) {
	var chance env.Rand
	chance.Seed(seed)
	*s = state{game: s.game}
	for seat := range s.cards {
		s.cards[seat] = env.Action(chance.IntN(cards))
	}
}

func (s *state) Step(a env.Action) error {
	if s.Status() != env.Running || a < 0 || a > Fold {
		return fmt.Errorf("%w: %d", env.ErrIllegal, a)
	}
	s.calls[s.turn] = a
	s.turn++
	return nil
}

func (s *state) Status() env.Status {
	if s.turn == s.spec.Players {
		return env.Finished
	}
	return env.Running
}

func (s *state) Seat() int {
	if s.Status() != env.Running {
		return env.NoSeat
	}
	return s.turn
}

func (s *state) Look(dst env.View, seat int) {
	*dst.(*View) = View{Seat: seat, ToMove: seat == s.Seat(), Card: int(s.cards[seat])}
}

// score returns that of the seat's team.
func (s *state) score(seat int) int {
	score := 2
	for other, call := range s.calls[:s.turn] {
		switch {
		case s.spec.Side(other) != s.spec.Side(seat):
		case call == Fold:
			return 1
		case call != s.cards[other]:
			score = 0
		}
	}
	return score
}

func (s *state) Result(dst *env.Result) {
	best := 0
	for seat := range s.spec.Players {
		best = max(best, s.score(seat))
	}
	dst.SetWinners(s.spec.Players, func(seat int) bool { return s.score(seat) == best })
	dst.Turns = s.turn
	if s.points {
		for seat := range dst.Rewards {
			dst.Rewards[seat] *= float64(best)
		}
	}
}

func (s *state) CopyFrom(src env.State) { *s = *src.(*state) }

// Scramble deals the other seats new cards.
func Scramble(table env.State, seat int, rng *rand.Rand) {
	s := table.(*state)
	for other := range s.cards {
		if other != seat {
			s.cards[other] = env.Action(rng.IntN(cards))
		}
	}
}

// View is what a seat knows.
type View struct {
	Seat   int  `json:"seat"`
	ToMove bool `json:"to_move"`
	Card   int  `json:"card"`
}

// Legal returns every action, on the seat's turn.
func (v *View) Legal() env.Mask {
	if !v.ToMove {
		return env.Mask{}
	}
	return env.MaskOf(0, 1, 2, Fold)
}

// Encode writes the card and the seat.
func (v *View) Encode(dst []float32) {
	clear(dst)
	dst[v.Card], dst[cards+v.Seat] = 1, 1
}

// Validate checks the card and the seat.
func (v *View) Validate() error {
	if v.Card < 0 || v.Card >= cards || v.Seat < 0 || v.Seat >= mostSeats {
		return fmt.Errorf("there is no card %d, or no seat %d", v.Card, v.Seat)
	}
	return nil
}

func (v *View) String() string { return fmt.Sprintf("You hold card %d.\n", v.Card) }

// bot plays by a function of its view. Like most of a user's, it is no [env.Strategy].
type bot func(*View) env.Action

func (b bot) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	return b(v.(*View)), nil
}

func register(name string, b bot) {
	agents.Register(agents.Definition{
		Name: name, Baseline: true,
		Plays: func(game string) bool { return game == "pairs" },
		New: func(s agents.Setup) (env.Agent, error) {
			if name == "simple" && s.Game.Spec().Players == 2 {
				return nil, errors.New("it needs a game with teams")
			}
			return b, nil
		},
	})
}
