package poker

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

var ids = []string{"kuhn", "leduc"}

// A seat knows neither the other's card nor the order of the deck.
var secrets = &envtest.Secrets{
	Scramble: func(table env.State, seat int, rng *rand.Rand) {
		s := table.(*state)
		s.chance.Seed(rng.Uint64())
		s.cards[1-seat] = NoCard
		s.cards[1-seat] = s.draw()
	},
	Reveals: func(e env.Event, _ int) bool { return e.Kind == "board" || e.Kind == "show" },
}

func TestContracts(t *testing.T) {
	for _, id := range ids {
		g := gametest.New(t, id)
		config := envtest.Config{Games: 200, Secrets: secrets, Unencoded: []string{"rules", "decision", "shown", "chips"}}
		if id == "kuhn" {
			config.Unencoded = append(config.Unencoded, "board")
		}
		if err := envtest.Check(g, config); err != nil {
			t.Error(err)
		}
		gametest.Playthrough(t, id, g, 5)
		gametest.Page(t, "../../docs/games/poker.md", id)
		if _, err := env.New(id, env.Rules{"players": "3"}); !input.IsBad(err) {
			t.Errorf("%s for three: %v", id, err)
		}
	}
}

// hand plays moves written as f, c and r.
func hand(t *testing.T, id string, first, second, board Card, moves string) *state {
	t.Helper()
	s := gametest.New(t, id).NewState().(*state)
	s.cards = [players]Card{first, second}
	for _, m := range moves {
		if err := s.Step(env.Action(strings.IndexRune("fcr", m))); err != nil {
			t.Fatal(err)
		}
		if s.board != NoCard {
			s.board = board
		}
	}
	return s
}

func TestPayoffs(t *testing.T) {
	for _, c := range []struct {
		id                   string
		first, second, board Card
		moves                string
		chips, share         float64
	}{
		{"kuhn", KingOfSpades, JackOfSpades, NoCard, "cc", 1, 1},
		{"kuhn", JackOfSpades, QueenOfSpades, NoCard, "crc", -2, 0},
		{"kuhn", JackOfSpades, KingOfSpades, NoCard, "rf", 1, 1},
		{"kuhn", KingOfSpades, JackOfSpades, NoCard, "crf", -1, 0},
		{"leduc", JackOfSpades, KingOfSpades, JackOfHearts, "crrccrrc", 13, 1},
		{"leduc", JackOfSpades, KingOfSpades, QueenOfHearts, "rcrc", -7, 0},
		{"leduc", KingOfHearts, KingOfSpades, QueenOfHearts, "ccrc", 0, 0.5},
		{"leduc", KingOfHearts, JackOfSpades, KingOfSpades, "rcrrf", -7, 0},
	} {
		var r env.Result
		s := hand(t, c.id, c.first, c.second, c.board, c.moves)
		s.Result(&r)
		if s.Status() != env.Finished || r.Rewards[0] != c.chips || r.Shares[0] != c.share {
			t.Errorf("%+v: %s with %+v", c, s.Status(), r)
		}
	}
}

func TestLegalMoves(t *testing.T) {
	for _, c := range []struct{ id, moves, want string }{
		{"kuhn", "", "0: Check, Bet 1"},
		{"kuhn", "r", "1: Fold, Call 1"},
		{"leduc", "cr", "0: Fold, Call 2, Raise by 2"},
		{"leduc", "crr", "1: Fold, Call 2"},
		{"leduc", "crc", "0: Check, Bet 4"},
		{"leduc", "rrcr", "1: Fold, Call 4, Raise by 4"},
	} {
		s, v := hand(t, c.id, JackOfSpades, QueenOfSpades, KingOfSpades, c.moves), new(View)
		s.Look(v, s.Seat())
		var legal []string
		for a := range v.Legal().All() {
			legal = append(legal, v.Describe(a))
		}
		if have := fmt.Sprintf("%d: %s", s.Seat(), strings.Join(legal, ", ")); have != c.want {
			t.Errorf("%+v: %s", c, have)
		}
	}
}

// Leduc poker has 288 information states once suits are ignored.
func TestObservationHasPerfectRecall(t *testing.T) {
	for id, want := range map[string]int{"kuhn": 12, "leduc": 288} {
		g, seen := gametest.New(t, id).(*game), map[string]bool{}
		v, tensor := g.NewView(), make([]float32, g.spec.ObservationSize())
		for todo := g.Starts(); len(todo) > 0; todo = todo[1:] {
			if s := todo[0].State; s.Status() == env.Running {
				s.Look(v, s.Seat())
				v.Encode(tensor)
				seen[fmt.Sprint(tensor)] = true
				for a := range v.Legal().All() {
					todo = append(todo, g.Outcomes(s, a)...)
				}
			}
		}
		if len(seen) != want {
			t.Errorf("%s has %d observations, want %d", id, len(seen), want)
		}
	}
}

func TestDealIsUniform(t *testing.T) {
	const deals = 8000
	g, s, v := gametest.New(t, "leduc").(*game), hand(t, "leduc", JackOfSpades, QueenOfSpades, KingOfSpades, "cc"), new(View)
	s.Look(v, 0)
	counts := map[Card]float64{}
	for seed := range uint64(deals) {
		if err := g.Deal(s, v, seed); err != nil {
			t.Fatal(err)
		}
		counts[s.cards[1]]++
	}
	for _, c := range []Card{QueenOfSpades, JackOfHearts, QueenOfHearts, KingOfHearts} {
		if math.Abs(counts[c]-deals/4) > 4*math.Sqrt(deals*3/16) {
			t.Errorf("dealt %v", counts)
		}
	}
}

const validView = `{"rules":{"players":2},"seat":0,"decision":"move","card":"KH","board":"JS","shown":"none","moves":["raise","call"],"chips":[3,3]}`

func TestValidateNamesTheField(t *testing.T) {
	for _, c := range [][2]string{
		{"rules", `{"players":3}`}, {"seat", "2"}, {"decision", `"none"`}, {"card", `"none"`}, {"board", `"KH"`},
		{"board", `"none"`}, {"shown", `"QS"`}, {"moves", `["fold"]`}, {"chips", "[3]"},
	} {
		v := gametest.New(t, "leduc").NewView()
		if err := json.Unmarshal(fmt.Appendf(nil, "%s,%q:%s}", validView[:len(validView)-1], c[0], c[1]), v); err != nil {
			t.Fatal(err)
		}
		if err := v.Validate(); err == nil || !strings.HasPrefix(err.Error(), c[0]) {
			t.Errorf("%s: %v", c, err)
		}
	}
}

func FuzzView(f *testing.F) {
	f.Add(validView)
	f.Fuzz(func(t *testing.T, text string) {
		for _, id := range ids {
			g := gametest.New(t, id).(*game)
			v, s, again := g.NewView().(*View), g.NewState(), new(View)
			if json.Unmarshal([]byte(text), v) != nil || v.Validate() != nil {
				continue
			}
			v.Encode(make([]float32, g.spec.ObservationSize()))
			drawn := v.String()
			for a := range v.Legal().All() {
				if err := g.Deal(s, v, 1); err != nil {
					t.Fatal(err)
				}
				if s.Look(again, v.Seat); again.String() != drawn || !slices.Equal(again.Moves, v.Moves) || s.Step(a) != nil {
					t.Fatalf("%s on a table dealt from\n%s", v.Describe(a), v)
				}
			}
		}
	})
}

func BenchmarkDecision(b *testing.B) {
	for _, id := range ids {
		b.Run(id, func(b *testing.B) { gametest.Benchmark(b, gametest.New(b, id)) })
	}
}
