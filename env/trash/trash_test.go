package trash

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// scramble mixes the face-down cards, the stock and, unless they are open, the buried discards.
func scramble(table env.State, _ int, rng *rand.Rand) {
	s := table.(*state)
	var hidden, buried []*Card
	for seat := range s.seats() {
		for i, c := range s.layouts[seat].hidden {
			if c != NoCard {
				hidden = append(hidden, &s.layouts[seat].hidden[i])
			}
		}
	}
	for i := range s.stock.size {
		hidden = append(hidden, &s.stock.cards[i])
	}
	for i := range s.discards.size - 1 {
		buried = append(buried, &s.discards.cards[i])
	}
	if !s.rules.OpenDiscards {
		hidden, buried = append(hidden, buried...), nil
	}
	for _, cards := range [][]*Card{hidden, buried} {
		rng.Shuffle(len(cards), func(i, j int) { *cards[i], *cards[j] = *cards[j], *cards[i] })
	}
	s.chance.Seed(rng.Uint64())
}

func TestConformance(t *testing.T) {
	secrets := &envtest.Secrets{
		Scramble: scramble,
		Reveals: func(e env.Event, _ int) bool {
			return slices.Contains([]string{"draw", "place", "turn_up", "blocked"}, e.Kind)
		},
	}
	for rules, games := range map[string]int{
		"": 20,
		"preset=locked players=4 open_discards=true":                            4,
		"preset=king-redraw match=ladder slots=3,2 jokers=true":                 10,
		"players=6 hands=2 slots=4 last_turn=true wilds=QK":                     2,
		"preset=locked allow_pass=true wilds=none slots=3 max_turns=15 decks=2": 5,
	} {
		config := envtest.Config{Games: games, Secrets: secrets, Unencoded: []string{"active", "turns", "round_turns", "rules.max_turns"}}
		if !strings.Contains(rules, "hands=") {
			config.Unencoded = append(config.Unencoded, "round", "rules.hands")
		}
		if err := envtest.Check(gametest.New(t, id, strings.Fields(rules)...), config); err != nil {
			t.Error(err)
		}
	}
}

// checkCards fails unless each card of the pack lies in one place.
func checkCards(t *testing.T, s *state) {
	t.Helper()
	cards := slices.Concat(s.stock.all(), s.discards.all(), []Card{s.hand})
	for _, l := range s.seats() {
		cards = slices.Concat(cards, l.shown[:], l.hidden[:])
	}
	var n Counts
	for _, c := range cards {
		n[c]++
	}
	if n[NoCard] = 0; n != s.rules.pack() {
		t.Fatalf("%s: the table holds %v", s.spec.Rules, n)
	}
}

func randomRules(rng *rand.Rand) env.Rules {
	oneOf := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	slots := make([]int, minPlayers+rng.IntN(maxPlayers-minPlayers+1))
	for seat := range slots {
		slots[seat] = min(1+rng.IntN(2*maxSlots), maxSlots)
	}
	rules := env.Rules{
		"players": fmt.Sprint(len(slots)), "slots": fmt.Sprint(slots), "preset": oneOf(presetNames...),
		"match": oneOf(matchNames...), "hands": oneOf("1", "3"), "decks": oneOf("1", "2", "3"),
		"wilds": oneOf("none", "J", "Q", "K", "JQ", "JK", "QK", "JQK"),
	}
	for _, name := range strings.Fields("jokers swap_wilds king_redraw initial_discard last_turn open_discards allow_pass") {
		if rng.IntN(2) == 0 {
			rules[name] = oneOf("true", "false")
		}
	}
	return rules
}

func TestEveryTableKeepsItsCardsAndEnds(t *testing.T) {
	rng, tables := rand.New(rand.NewPCG(1, 1)), 0
	for seed := uint64(0); tables < 300; seed++ {
		g, err := env.New(id, randomRules(rng))
		if err != nil {
			continue
		}
		tables++
		s, dealt, v := g.NewState().(*state), g.NewState().(*state), g.NewView().(*View)
		for s.Reset(seed); ; {
			checkCards(t, s)
			s.Look(v, s.toPlay)
			if err := v.Validate(); err != nil {
				t.Fatalf("%s: %v\n%s", s.spec.Rules, err, v)
			}
			if s.status != env.Running {
				break
			}
			if err := s.Deal(dealt, v, seed); err != nil {
				t.Fatal(err)
			}
			checkCards(t, dealt)
			for seat, l := range s.seats() {
				if d := dealt.layouts[seat]; d.fits != l.fits || d.down != l.down {
					t.Fatalf("%s: the view and the table differ on what seat %d can place\n%s", s.spec.Rules, seat, v)
				}
			}
			if err := s.Step(v.Legal().Nth(rng.IntN(v.Legal().Count()))); err != nil {
				t.Fatal(err)
			}
		}
		if s.status != env.Finished {
			t.Errorf("%s, seed %d: the game is %s", s.spec.Rules, seed, s.status)
		}
	}
}

func TestPlaythroughs(t *testing.T) {
	gametest.Playthrough(t, "classic", gametest.New(t, id), 1)
	gametest.Playthrough(t, "locked", gametest.New(t, id, "preset=locked", "players=3", "open_discards=true", "allow_pass=true", "slots=5"), 2)
	gametest.Playthrough(t, "ladder", gametest.New(t, id, "preset=king-redraw", "match=ladder", "slots=3", "jokers=true", "last_turn=true"), 3)
}

func TestPage(t *testing.T) { gametest.Page(t, "../../docs/games/trash.md", id) }

func BenchmarkDecision(b *testing.B) { gametest.Benchmark(b, gametest.New(b, id)) }
