package climb

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
)

func TestContracts(t *testing.T) {
	secrets := &envtest.Secrets{Scramble: scramble, Reveals: revealsAHand}
	for _, rules := range []env.Rules{nil, {"cards": "5"}} {
		game, err := env.New(ID, rules)
		if err != nil {
			t.Fatal(err)
		}
		if err := envtest.Check(game, envtest.Config{Games: 10, Secrets: secrets, Unencoded: []string{"to_move"}}); err != nil {
			t.Error(err)
		}
	}
}

// scramble deals the other seats' hands anew, until the seat whose turn it is has a choice again.
func scramble(s env.State, seat int, rng *rand.Rand) {
	t := s.(*table)
	var chance env.Rand
	chance.Seed(rng.Uint64())
	for forced := true; forced; _, forced = t.onlyAction() {
		var sizes [seats]int
		for other := range seats {
			if other != seat {
				sizes[other], t.hands[other] = t.hands[other].Count(), Cards{}
			}
		}
		t.deal(t.unplayed.Without(t.hands[seat]), sizes, &chance)
	}
}

// What another seat does depends on its hand, and all may see it.
func revealsAHand(e env.Event, seat int) bool { return e.Seat != seat }

func cards(text string) (c Cards) {
	for _, name := range text {
		c[strings.IndexRune(rankNames, name)]++
	}
	return c
}

func action(name string) env.Action { return env.Action(slices.Index(actionNames(), name)) }

func TestWhatBeatsWhat(t *testing.T) {
	for top, want := range map[string]string{
		"8":      "pass 9 9999 K",
		"44":     "pass 55 66 99 9999",
		"22444":  "pass 55999 66999 9999",
		"34567":  "pass 56789 9999",
		"234567": "pass 9999",
		"3344":   "pass 5566 9999",
		"TTTT":   "pass",
	} {
		var names []string
		for a := range legal(cards("5566789999K"), action(top)) {
			names = append(names, actionNames()[a])
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("against %s the moves are %s, want %s", top, got, want)
		}
	}
}

func TestThePartnerLeadsForASeatThatIsOut(t *testing.T) {
	s := &table{hands: [seats]Cards{cards("AA"), cards("34"), cards("55"), cards("67")}}
	if err := s.Step(action("AA")); err != nil || s.Seat() != 2 || s.top != Pass {
		t.Fatalf("seat %d is to beat action %d (error %v), want a free lead for seat 2", s.Seat(), s.top, err)
	}
	if err := s.Step(action("55")); err != nil || s.Status() != env.Finished || !s.won(0) || s.won(1) {
		t.Errorf("the game is %s (error %v), want a win for seats 0 and 2", s.Status(), err)
	}
}
