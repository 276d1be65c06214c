package war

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

// mixedDeck is small, so that it is often reshuffled, and has copies that differ in torches.
const mixedDeck = "deck=trash 1,5,0; trash 1,2,3; trash 2,6,0; trash 2,2,1; trash 3,6,0; mace left,2,0; mace right,2,0;" +
	"mace back,2,0; mace back,1,2; mace any,2,0; shield 2,1,0; shield 2,1,1; deflect,2,2; catapult,5,0; burn 3,2,0; repair,1,1"

// secrets follows the rules: a seat knows neither the other hands nor the order of the draw pile.
var secrets = &envtest.Secrets{
	Scramble: func(table env.State, seat int, rng *rand.Rand) {
		s := table.(*state)
		before := s.table
		for range 100 {
			s.chance.Seed(rng.Uint64())
			for other := range s.rules.Players {
				if other != seat {
					for _, c := range s.hands[other].list() {
						s.drawPile.add(c, 1)
					}
					s.hands[other] = stack{}
				}
			}
			for other := range s.rules.Players {
				for s.hands[other].n < before.hands[other].n {
					s.hands[other].add(s.drawPile.pick(&s.chance))
				}
			}
			// The table must rest at a real decision, though not at the same one: the others cannot
			// tell which of these three a player is at.
			if s.active != seat && (s.decision == DecideMend || s.decision == DecideAttack || s.decision == DecideDiscard) {
				s.decision = DecideMend
				if rng.IntN(2) == 0 {
					s.startAttacking()
				}
			}
			if s.findLegal(); s.legal&(s.legal-1) != 0 {
				return
			}
			s.table = before
		}
	},
	Reveals: func(e env.Event, seat int) bool {
		shown := "throw shield deflect mace repair play discard out"
		return strings.Contains(shown, e.Kind) || e.Kind == "draw" && e.Seat == seat
	},
	Quiet: func(a env.Action) bool { return a == Take || a == Pass || a == Fire },
}

func TestConformance(t *testing.T) {
	for _, rules := range [][]string{
		{},
		{"players=3", "redraw=immediate", mixedDeck},
		{"players=5", "max_turns=60"},
	} {
		err := envtest.Check(gametest.New(t, "war", rules...), envtest.Config{
			Games: 3, Secrets: secrets,
			Unencoded: []string{
				"turns", "rules.max_turns",
				"hand.torches", "loaded.torches", "attacks.pieces.torches",
				"seats.walls.pieces", // their kinds follow from their number and the wall's damage
			},
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// Validate counts each card that a seat sees; here the hidden ones are counted too.
func TestCardsAreConservedAndGamesEnd(t *testing.T) {
	rng, v := rand.New(rand.NewPCG(1, 2)), new(View)
	for seed := range uint64(300) {
		deck := "deck=trash 3," + fmt.Sprint(25+rng.IntN(9), ",", rng.IntN(2)*rng.IntN(maxTorches+1))
		for id := range numCards {
			if c := (Card{Kind(id / (maxTorches + 1)), int8(id % (maxTorches + 1))}); c.Kind != Trash3 && rng.IntN(3) == 0 {
				deck += fmt.Sprintf(";%s,%d,%d", c.Kind, rng.IntN(4), c.Torches)
			}
		}
		deck = []string{deck, "deck=standard", mixedDeck}[seed%3]
		rules := []string{deck, fmt.Sprint("players=", 2+seed%4), "redraw=" + redrawNames[rng.IntN(2)], "max_turns=200"}
		s := gametest.New(t, "war", rules...).NewState().(*state)
		for s.Reset(seed); ; {
			seat := rng.IntN(s.rules.Players)
			s.Look(v, seat)
			missing := v.unseen()
			hidden := slices.Clone(s.drawPile.cards[:s.drawPile.n])
			for other := range s.rules.Players {
				if other != seat {
					hidden = append(hidden, s.hands[other].list()...)
				}
			}
			for _, c := range hidden {
				missing[c.id()]--
			}
			if err := v.Validate(); err != nil || missing != [numCards]int{} {
				t.Fatalf("%v, seed %d: %v; missing %v\n%s", rules, seed, err, missing, v)
			}
			if s.Status() != env.Running {
				break
			}
			legal := s.legal.Mask()
			if err := s.Step(legal.Nth(rng.IntN(legal.Count()))); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestPlaythroughs(t *testing.T) {
	gametest.Playthrough(t, "standard", gametest.New(t, "war"), 1)
	gametest.Playthrough(t, "mixed", gametest.New(t, "war", "players=3", "redraw=immediate", mixedDeck), 1)
}

func TestPage(t *testing.T) {
	const page = "../../docs/games/war.md"
	gametest.Page(t, page, "war")
	deck := "| card | copies | torches |\n|---|---|---|\n"
	for _, row := range standardDeck {
		deck += fmt.Sprintf("| `%s` | %d | %d |\n", kindNames[row.Kind], row.Copies, row.Torches)
	}
	gametest.Section(t, page, "war deck", deck)
	gametest.Section(t, page, "war events", "`"+strings.Join(eventNames, "`, `")+"`\n")
}

func BenchmarkDecision(b *testing.B) { gametest.Benchmark(b, gametest.New(b, "war")) }
