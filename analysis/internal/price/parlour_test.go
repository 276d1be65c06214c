package price

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// parlour is a game whose cards have known worths: a seat scores their values, and some luck.
// Half the seats are rich. They score 10 more, pick twice as often, and alone may pick a crown.
type parlour struct {
	values  []float64 // of parlourCards
	players int
	teams   []int
	payoff  env.Payoff
	dealt   int  // cards for each seat, from a deck with four of each
	late    bool // they come only after each seat's first decision
	picks   int  // of a poor seat, each among three cards
}

var parlourCards = []string{"ant", "bee", "cat", "crown", "doe", "elk"}

func (g parlour) Spec() env.Spec {
	return env.Spec{ID: "parlour", Players: g.players, Teams: g.teams, Payoff: g.payoff}
}
func (g parlour) NewState() env.State { return &parlourState{parlour: g} }
func (parlour) NewView() env.View     { return new(parlourView) }

type parlourState struct {
	parlour
	chance env.Rand
	deck   []string
	hands  [][]string
	scores []float64
	rich   []bool
	due    []int // the seats of the decisions to come
	offer  []string
}

func (s *parlourState) Reset(seed uint64) {
	*s = parlourState{parlour: s.parlour, deck: slices.Repeat(parlourCards, 4), hands: make([][]string, s.players)}
	s.chance.Seed(seed)
	env.Shuffle(&s.chance, s.deck)
	for seat := range s.players {
		rich, score, picks := s.picks > 0 && s.chance.IntN(2) == 0, float64(s.chance.IntN(400))/100, s.picks
		if rich {
			score, picks = score+10, 2*picks
		}
		s.rich, s.scores = append(s.rich, rich), append(s.scores, score)
		s.due = append(s.due, slices.Repeat([]int{seat}, picks+2)...)
		if !s.late {
			s.deal(seat)
		}
	}
	s.restock()
}

func (s *parlourState) deal(seat int) {
	s.hands[seat], s.deck = slices.Clone(s.deck[:s.dealt]), s.deck[s.dealt:]
}

// restock lays out three cards, or two blanks for a seat's last two decisions.
func (s *parlourState) restock() {
	s.offer = []string{"", ""}
	if len(s.due) < 3 || s.due[2] != s.due[0] {
		return
	}
	tooDear := func(card string) bool { return card == "crown" && !s.rich[s.due[0]] }
	s.offer = slices.DeleteFunc(slices.Clone(parlourCards), tooDear)
	env.Shuffle(&s.chance, s.offer)
	s.offer = s.offer[:3]
}

func (s *parlourState) Step(a env.Action) error {
	seat := s.due[0]
	if s.late && s.hands[seat] == nil {
		s.deal(seat)
	}
	if s.offer[a] != "" {
		s.hands[seat] = append(s.hands[seat], s.offer[a])
	}
	s.due = s.due[1:]
	s.restock()
	return nil
}

func (s *parlourState) Seat() int {
	if len(s.due) == 0 {
		return env.NoSeat
	}
	return s.due[0]
}

func (s *parlourState) Status() env.Status {
	if len(s.due) == 0 {
		return env.Finished
	}
	return env.Running
}

func (s *parlourState) Look(dst env.View, seat int) {
	v := dst.(*parlourView)
	v.Hand, v.offer = slices.Clone(s.hands[seat]), s.offer
}

func (s *parlourState) Result(dst *env.Result) {
	scores, total := slices.Clone(s.scores), 0.0
	for seat, hand := range s.hands {
		for _, card := range hand {
			scores[seat] += s.values[slices.Index(parlourCards, card)]
		}
		total += scores[seat]
	}
	switch {
	case s.teams != nil:
		dst.SetScores(slices.Repeat([]float64{total}, s.players)...)
	case s.payoff == env.Win:
		dst.SetWinners(s.players, func(seat int) bool { return scores[seat] == slices.Max(scores) })
	case s.payoff == env.Points:
		dst.SetScores(scores[0]-scores[1], scores[1]-scores[0])
	default:
		dst.SetScores(scores...)
	}
}

func (*parlourState) CopyFrom(env.State) { panic("prices replay a game") }

// parlourView has moves that are places, so their names give no card away.
type parlourView struct {
	env.NoEncoder
	Hand  []string `json:"hand"`
	offer []string
}

func (v *parlourView) ListMoves() []any { return []any{0, 1, 2}[:len(v.offer)] }
func (*parlourView) Validate() error    { return nil }
func (*parlourView) String() string     { return "" }

// snob takes a crown whenever it can.
type snob struct{}

func (snob) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	return env.Action(max(0, slices.Index(v.(*parlourView).offer, "crown"))), nil
}

var snobs = arena.Entrant{Name: "snob", New: func() (env.Agent, error) { return snob{}, nil }}
