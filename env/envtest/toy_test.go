package envtest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
)

// The toy game: for a few rounds, seat 0 hides a coin in one hand and seat 1 guesses which. Each
// seat also has a secret card, which adds to its points at the end. The rule "fault" plants a fault.
const (
	hideLeft env.Action = iota
	hideRight
	guessLeft
	guessRight

	toyRounds = 4
	toyCards  = 10
)

var toyConfig = envtest.Config{
	Unencoded: []string{"fault"},
	Secrets: &envtest.Secrets{
		Scramble: func(table env.State, seat int, rng *rand.Rand) {
			s := table.(*toyState)
			s.cards[1-seat] = rng.IntN(toyCards)
			if seat == 1 {
				s.coin = env.Action(rng.IntN(2))
			}
		},
		Reveals: func(e env.Event, _ int) bool { return e.Kind == "open" },
		Alike:   func(a, b env.Action) bool { return a <= hideRight && b <= hideRight },
	},
}

type toy struct {
	spec  env.Spec
	fault string
}

func init() {
	env.Register(env.Definition{ID: "toy", New: func(o *env.Options) (env.Game, error) {
		g := new(toy)
		players := o.Int("players", 2, 2, 2, "seats")
		o.Var(env.Option{Name: "fault"}, func(text string) (string, error) { g.fault = text; return text, nil })
		g.spec = env.Spec{
			ID: "toy", Players: players, Rules: o.Resolved(), RulesVersion: 1, LayoutVersion: 1,
			Actions:  []string{"hide_left", "hide_right", "guess_left", "guess_right"},
			Segments: []env.Segment{{Name: "all", Size: 4, Fields: []string{"seat", "card", "moves", "found"}, Encoding: "as they are"}},
		}
		switch g.fault {
		case "twin actions":
			g.spec.Actions[1] = g.spec.Actions[0]
		case "layout by rules":
			g.spec.Segments[0].Size++
		}
		return g, nil
	}})
}

func (g *toy) Spec() env.Spec      { return g.spec }
func (g *toy) NewState() env.State { return &toyState{toy: g, found: new(int)} }
func (g *toy) NewView() env.View   { return new(toyView) }

func (g *toy) Deal(dst env.State, view env.View, seed uint64) error {
	s, v := dst.(*toyState), view.(*toyView)
	truth := s.cards
	if g.fault == "dealer ignores seed" {
		seed = 0
	}
	s.Reset(seed)
	if g.fault == "dealer peeks" {
		s.cards = truth
	}
	other := &s.cards[1-v.Seat]
	switch g.fault {
	case "dealer skips a card":
		if *other == 5 {
			*other = 4
		}
	case "dealer skips a card late":
		if *other == 5 && v.Moves >= toyRounds {
			*other = 4
		}
	case "dealer fixes the coin":
		s.coin = hideLeft
	case "dealer has long odds": // which is no fault
		if seed%500 != 0 {
			*other, s.coin = 0, hideLeft
		}
	}
	s.cards[v.Seat], s.moves = v.Card, v.Moves
	if g.fault != "dealer forgets" {
		*s.found = v.Found
	}
	return nil
}

type toyState struct {
	*toy
	log          *env.Log
	cards        [2]int
	coin         env.Action
	moves, games int
	found        *int // a pointer, so that a copy can be shallow
	litter       []byte
}

func (s *toyState) Reset(seed uint64) {
	var r env.Rand
	if s.games++; s.fault == "remembers games" {
		seed += uint64(s.games)
	}
	r.Seed(seed)
	s.cards, s.coin, s.moves, *s.found = [2]int{r.IntN(toyCards), r.IntN(toyCards)}, env.Action(r.IntN(2)), 0, 0
}

func toySeat(moves int) int {
	if moves == 2*toyRounds {
		return env.NoSeat
	}
	return moves % 2
}

func (s *toyState) Seat() int           { return toySeat(s.moves) }
func (s *toyState) SetLog(log *env.Log) { s.log = log }

func (s *toyState) Status() env.Status {
	if s.Seat() == env.NoSeat {
		return env.Finished
	}
	return env.Running
}

func (s *toyState) Step(a env.Action) error {
	if a < 0 || int(a)/2 != s.Seat() {
		switch s.fault {
		case "takes any action":
			return nil
		case "refusal counts":
			*s.found = 0
		}
		return env.ErrIllegal
	}
	if s.fault == "allocates" {
		s.litter = make([]byte, 100)
	}
	if a <= hideRight {
		s.coin = a
	} else if a-guessLeft == s.coin {
		*s.found++
	}
	s.moves++
	if s.log != nil {
		s.narrate(a)
	}
	return nil
}

func (s *toyState) narrate(a env.Action) {
	switch {
	case a >= guessLeft:
		s.log.Add("open", 0, s.spec.Actions[s.coin])
	case s.fault == "choice shown":
		s.log.Add("hide", 0, s.spec.Actions[a])
	case s.fault == "event leaks":
		s.log.Add("hide", 0, fmt.Sprint(s.cards))
	default:
		s.log.AddSecret("hide", 0, s.spec.Actions[a], "hidden")
	}
}

func (s *toyState) Look(dst env.View, seat int) {
	v := dst.(*toyView)
	*v = toyView{Fault: s.fault, Seat: seat, Card: s.cards[seat], Moves: s.moves, Found: *s.found}
	switch s.fault {
	case "view leaks":
		v.Card = s.cards[0]
	case "tensor leaks":
		v.inTensor = s.cards[1-seat]
	case "text leaks":
		v.inText = s.cards[1-seat]
	case "view is live":
		v.live = s
	}
}

func (s *toyState) Result(dst *env.Result) {
	guesserWins := s.cards[1]+*s.found > s.cards[0]+toyRounds-*s.found
	dst.SetWinners(2, func(seat int) bool { return guesserWins == (seat == 1) })
	if s.fault == "not zero-sum" {
		copy(dst.Rewards, dst.Shares)
	}
}

// Luck takes the guesser's card for a moment of chance, since nothing else here is one.
func (s *toyState) Luck(int) env.Luck {
	surprise := float64(s.cards[1]%2) - 0.5
	switch s.fault {
	case "wrong odds":
		return env.Luck{Surprise: surprise + 0.1}
	case "hindsight":
		return env.Luck{Surprise: surprise, Reward: surprise * float64(s.cards[1]%2)}
	}
	return env.Luck{Surprise: surprise, Reward: surprise * float64(s.cards[0]%2)}
}

func (s *toyState) CopyFrom(src env.State) {
	from := src.(*toyState)
	s.cards, s.coin, s.moves, *s.found = from.cards, from.coin, from.moves, *from.found
	switch s.fault {
	case "shallow copy":
		s.found = from.found
	case "partial copy":
		s.cards[1] = 0
	}
}

type toyView struct {
	Fault string `json:"fault"`
	Seat  int    `json:"seat"`
	Card  int    `json:"card"`
	Moves int    `json:"moves"`
	Found int    `json:"found"`

	inTensor, inText int
	live             *toyState
}

func (v *toyView) Legal() env.Mask {
	if toySeat(v.Moves) != v.Seat {
		return env.Mask{}
	}
	legal := [...]env.Mask{env.MaskOf(hideLeft, hideRight), env.MaskOf(guessLeft, guessRight)}[v.Seat]
	switch v.Fault {
	case "wide mask":
		return legal.With(guessLeft)
	case "forced move":
		return env.MaskOf(legal.Nth(0))
	}
	return legal
}

func (v *toyView) Encode(dst []float32) {
	dst[0], dst[1], dst[2] = float32(v.Seat), float32(v.Card+v.inTensor), float32(v.Moves)
	switch v.Fault {
	case "lost field":
		dst[3] = 0
	case "unwritten input":
	default:
		dst[3] = float32(v.Found)
	}
}

func (v *toyView) Validate() error {
	if v.Fault == "strict Validate" && v.Found > 0 || v.Fault != "lax Validate" && (v.Seat < 0 || v.Seat > 1) {
		return errors.New("seat or found is out of range")
	}
	return nil
}

func (v *toyView) String() string {
	moves := v.Moves
	if v.live != nil {
		moves = v.live.moves
	}
	return fmt.Sprint([...]string{"hider", "guesser"}[v.Seat], v.Card, moves, v.Found, v.inText)
}
