package traders

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// scramble redraws the others' hands, the deck, the kinds of the others' coins, the pile, and who
// is being asked to react. It swaps hidden things in pairs, and starts again if that has taken
// away the choice that the table is waiting for.
func scramble(table env.State, seat int, rng *rand.Rand) {
	s := table.(*state)
	for before := s.table; ; s.table = before {
		scrambleCards(s, seat, rng)
		scrambleCoins(s, seat, rng)
		if s.Stage == DecideReact && s.decider != seat {
			scrambleAsked(s, seat, rng)
		}
		s.legal = s.options(&s.seats[s.decider], &s.private[s.decider], s.players, s.earlier[:s.numEarlier]).mask()
		if s.legal.Count() >= 2 {
			s.chance.Seed(rng.Uint64())
			return
		}
	}
}

func scrambleCards(s *state, seat int, rng *rand.Rand) {
	deck := s.deck[:s.Deck-s.seats[seat].Charted]
	var hands [maxPlayers][]Card
	var handCards, others []*Card
	for other := range s.players {
		if own := &s.private[other]; other != seat {
			hands[other] = own.Hand.appendTo(nil, Hodl, CancelOrder)
			for i := range hands[other] {
				handCards = append(handCards, &hands[other][i])
			}
			if own.Drawn.First != NoCard {
				others = append(others, &own.Drawn.First, &own.Drawn.Second)
			}
		}
	}
	for i, c := range deck {
		if c.isHandCard() {
			handCards = append(handCards, &deck[i])
		} else if c != RugPull {
			others = append(others, &deck[i])
		}
	}
	for _, cards := range [][]*Card{handCards, others} {
		rng.Shuffle(len(cards), func(i, j int) { *cards[i], *cards[j] = *cards[j], *cards[i] })
	}
	for other := range s.players {
		if other != seat {
			s.private[other].Hand = countsOf(hands[other]...)
		}
	}
	for ok := false; !ok; ok = slices.Index(deck, RugPull) < s.game.rules.rugPlaces(maxCards) {
		rng.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	}
}

func scrambleCoins(s *state, seat int, rng *rand.Rand) {
	known := s.known[seat]
	coins, stopLosses := int(s.Pile)-known.count(), (s.stopLosses &^ known).count()
	for other := range s.players {
		if other != seat {
			coins, stopLosses = coins+int(s.seats[other].Coins), stopLosses+int(s.private[other].StopLosses)
		}
	}
	next := func() Coin {
		if coins--; rng.IntN(coins+1) < stopLosses {
			stopLosses--
			return StopLoss
		}
		return Plain
	}
	s.stopLosses &= known
	for depth := range s.Pile {
		if known>>depth&1 == 0 {
			s.stopLosses |= coinSet(next()) << depth
		}
	}
	for other := range s.players {
		if other != seat {
			s.private[other].StopLosses = 0
			for range s.seats[other].Coins {
				s.private[other].StopLosses += int8(next())
			}
		}
	}
}

// scrambleAsked moves the question to another seat, but not past the observer, who knows whether it has been asked.
func scrambleAsked(s *state, seat int, rng *rand.Rand) {
	opener, asked := s.Pending.window(s.active(), s.players)
	order := func(of int) int { return (of - opener - 1 + s.players) % s.players }
	if other := rng.IntN(s.players); other != seat && order(other) < asked && (order(other) < order(seat)) == (order(s.decider) < order(seat)) {
		s.decider = other
	}
}

func countsOf(cards ...Card) (n Counts) {
	for _, c := range cards {
		n.byCard()[c]++
	}
	return n
}

var secrets = &envtest.Secrets{
	Scramble: scramble,
	Reveals: func(e env.Event, seat int) bool {
		switch e.Kind {
		case "reveal", "discard", "rug", "score":
			return true
		case "draw": // the others learn only how many hand cards came
			return e.Seat == seat || strings.Contains(e.Text, "two cards") && !strings.Contains(e.Text, ":")
		}
		return e.Seat == seat && (e.Kind == "chart" || e.Kind == "coins")
	},
	Alike: func(a, b env.Action) bool {
		return min(a, b) >= firstReturn && max(a, b) == min(a, b)+env.Action(numPlaces) && max(a, b) < firstKeep
	},
	Quiet: func(a env.Action) bool { return a == Pass || a == Done },
}

func TestConformance(t *testing.T) {
	for rules, games := range map[string]int{
		"players=2": 5,
		"players=3 preset=classic memes=false cards.cancel_order=10":           2,
		"players=6 prices=2 prices.8=0 cards.coin=3 cards.stop_loss=3":         2,
		"players=4 cards.chart_analysis=12 cards.scam_rumours=12 cards.meme=4": 2,
	} {
		t.Run(rules, func(t *testing.T) {
			g := gametest.New(t, "traders", strings.Fields(rules)...)
			if err := envtest.Check(g, envtest.Config{Games: games, Secrets: secrets, Unencoded: []string{"turns", "rules.cards.rug_pull"}}); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func BenchmarkDecision(b *testing.B) { gametest.Benchmark(b, gametest.New(b, "traders")) }
