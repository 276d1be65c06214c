package war

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/gametest"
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
					s.hands[other].n = 0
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
			Games: 4, Secrets: secrets,
			Unencoded: []string{
				"turns", "rules.max_turns",
				"hand.torches", "loaded.torches", "attacks.pieces.torches", "seats.walls.pieces.torches",
			},
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func BenchmarkRandomPlay(b *testing.B) { gametest.Benchmark(b, gametest.New(b, "war")) }
