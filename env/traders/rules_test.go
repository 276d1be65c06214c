package traders

import (
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// player is how a seat starts a scenario.
type player struct {
	cash              int32
	coins, stopLosses int8
	hand              []Card
}

func rich(hand ...Card) player { return player{cash: 8, hand: hand} }

// scene is a table set up by hand, at the action step of seat 0.
type scene struct {
	*state
	t *testing.T
}

// newScene sets a table at price $2 with a pile of 10 plain coins. The deck has the given cards on
// top of plenty of Hodls. Every player also holds two Chart Analysis, so as to draw one card and to
// be asked in every action step.
func newScene(t *testing.T, deck []Card, players ...player) scene {
	s := scene{gametest.New(t, "traders").NewState().(*state), t}
	s.players, s.Price, s.Pile = len(players), 2, 10
	for seat, p := range players {
		s.seats[seat] = Seat{Cash: p.cash, Coins: p.coins}
		s.private[seat].StopLosses = p.stopLosses
		s.hold(seat, append(p.hand, ChartAnalysis, ChartAnalysis)...)
	}
	deck = slices.Concat(deck, slices.Repeat([]Card{Hodl}, 10), []Card{RugPull})
	slices.Reverse(deck)
	s.Deck = int8(copy(s.deck[:], deck))
	s.startTurn(0)
	s.playForced()
	return s
}

func (s scene) hold(seat int, hand ...Card) {
	s.private[seat].Hand, s.seats[seat].Cards = countsOf(hand...), int8(len(hand))
}

func (s scene) do(actions ...env.Action) {
	s.t.Helper()
	for _, a := range actions {
		if err := s.Step(a); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s scene) view(seat int) *View {
	v := s.game.NewView()
	s.Look(v, seat)
	return v.(*View)
}

// asks fails unless the seat has this decision, and exactly these options if any are given.
func (s scene) asks(seat int, d Decision, options ...env.Action) {
	s.t.Helper()
	if s.Seat() != seat || s.Stage != d {
		s.t.Fatalf("seat %d has the decision %s, want seat %d and %s", s.Seat(), s.Stage, seat, d)
	}
	if legal := s.view(seat).Legal(); len(options) > 0 && legal != env.MaskOf(options...) {
		s.t.Fatalf("the options are %v, want %v", slices.Collect(legal.All()), options)
	}
}

func (s scene) has(seat int, cash int32, coins int8) {
	s.t.Helper()
	if p := s.seats[seat]; p.Cash != cash || p.Coins != coins {
		s.t.Fatalf("seat %d has $%d and %d coins, want $%d and %d", seat, p.Cash, p.Coins, cash, coins)
	}
}

func equal[T comparable](t *testing.T, what string, have, want T) {
	t.Helper()
	if have != want {
		t.Fatalf("%s: %v, want %v", what, have, want)
	}
}

func same[T comparable](t *testing.T, what string, have []T, want ...T) {
	t.Helper()
	if !slices.Equal(have, want) {
		t.Fatalf("%s: %v, want %v", what, have, want)
	}
}

func TestSetUp(t *testing.T) {
	for rules, want := range map[string]struct{ hand, deck, rugPlaces int }{
		"players=2":                  {5, 56, 56},
		"players=6":                  {5, 36, 36},
		"memes=false prices=2":       {5, 38, 38},
		"preset=classic":             {3, 60, 30}, // 30 of the other 59 lie above
		"preset=classic cards.fud=4": {3, 61, 31},
	} {
		s := gametest.New(t, "traders", strings.Fields(rules)...).NewState().(*state)
		places := map[int]bool{}
		for seed := range uint64(2000) {
			if s.Reset(seed); s.Turns == 1 && s.Stage == DecideAction {
				equal(t, rules+": last seat", s.seats[s.players-1], Seat{Cash: 8, Cards: int8(want.hand)})
				equal(t, rules+": table", s.Public, Public{Turns: 1, Stage: DecideAction, Price: 2, Deck: int8(want.deck), Pile: 20, Spent: Counts{Price2: 1}, Pending: nothingPending})
				places[slices.Index(s.deck[:s.Deck], RugPull)] = true
			}
		}
		equal(t, rules+": places of the Rug Pull", len(places), want.rugPlaces)
		equal(t, rules+": its highest place was seen", places[want.rugPlaces-1], true)
	}
}

func TestTradeOptions(t *testing.T) {
	s := newScene(t, nil, player{cash: 14, coins: 2}, rich())
	s.Price = 4
	s.do(Done)
	s.asks(0, DecideTrade, Buy(1), Buy(2), Buy(3), Sell(1), Sell(2))

	s = newScene(t, nil, rich(), rich())
	s.Pile, s.stopLosses = 2, 0b01
	s.do(Done)
	s.asks(0, DecideTrade, Buy(1), Buy(2))
	s.do(Buy(1))
	s.has(0, 6, 1)
	equal(t, "the top coin was a Stop Loss", s.view(0).StopLosses, 1)
	s.asks(1, DecideAction)
}

func TestOnlyABrokePlayerGetsAFreeCoin(t *testing.T) {
	for name, c := range map[string]struct {
		cash        int32
		pile, coins int8
		hodl        bool
	}{
		"broke":                {cash: 0, pile: 5, coins: 1},
		"broke, with no pile":  {cash: 0, pile: 0},
		"cash, with no pile":   {cash: 8, pile: 0},
		"no cash, after Hodl ": {cash: 0, pile: 5, hodl: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, nil, player{cash: c.cash}, rich())
			s.Pile, s.Hodl = c.pile, c.hodl
			s.do(Done)
			s.has(0, c.cash, c.coins)
			s.asks(1, DecideAction)
		})
	}
}

func TestTheFreeCoinCountsAtTheRugPull(t *testing.T) {
	s := newScene(t, []Card{RugPull}, player{}, player{})
	s.stopLosses = 1
	s.do(Done)
	s.has(0, 2, 0)
}

func TestEachSoldCoinIsReturnedByChoice(t *testing.T) {
	s := newScene(t, nil, player{coins: 3, stopLosses: 2}, rich())
	s.Pile = 0
	s.do(Done, Sell(3))
	s.asks(0, DecideReturn, Return(Plain, Top), Return(Plain, Bottom), Return(Plain, Middle), Return(StopLoss, Top), Return(StopLoss, Bottom), Return(StopLoss, Middle))
	s.do(Return(Plain, Top))
	s.asks(0, DecideReturn, Return(StopLoss, Top), Return(StopLoss, Bottom), Return(StopLoss, Middle))
	s.do(Return(StopLoss, Bottom), Return(StopLoss, Top))
	s.has(0, 6, 0)
	equal(t, "pile", s.stopLosses, 0b101)
	same(t, "the seller knows", s.view(0).KnownCoins, StopLoss, Plain)
	same(t, "the other knows", s.view(1).KnownCoins)
	equal(t, "planted", s.view(1).Planted, 2)
}

func TestMiddleIsAnyPlaceAlike(t *testing.T) {
	const tries = 2000
	seen := map[coinSet]int{}
	start := newScene(t, nil, player{coins: 1, stopLosses: 1}, rich())
	start.Pile = 3
	start.do(Done)
	for seed := range uint64(tries) {
		s := *start.state
		s.chance.Seed(seed)
		scene{&s, t}.do(Return(StopLoss, Middle))
		seen[s.stopLosses]++
	}
	for depth := range 4 {
		if n := seen[1<<depth]; n < tries/5 || n > tries*3/10 {
			t.Errorf("depth %d came %d times in %d", depth, n, tries)
		}
	}
}

func TestWhatIsKnownOfThePile(t *testing.T) {
	for place, want := range map[Place][]Coin{Top: {UnknownCoin, StopLoss}, Bottom: {StopLoss}, Middle: nil} {
		s := newScene(t, nil, player{coins: 1, stopLosses: 1}, player{coins: 1})
		s.do(Done, Return(StopLoss, Top), Done, Return(Plain, place))
		same(t, placeNames[place], s.view(0).KnownCoins, want...)
		equal(t, "planted", int(s.Planted), len(want))
		s.do(Done) // seat 0 can only buy one
		same(t, "after a purchase", s.view(0).KnownCoins, want[min(1, len(want)):]...)
	}
}

func TestALowHandDrawsTwo(t *testing.T) {
	low := func(deck ...Card) scene {
		s := newScene(t, deck, rich(), rich())
		s.hold(0, Meme)
		s.do(Done, Buy(1))
		return s
	}
	s := low(Swap, FUD)
	equal(t, "hand", s.private[0].Hand, countsOf(Meme, Swap, FUD))

	s = low(Price8, Airdrop)
	s.asks(0, DecideKeep, Keep(Price8), Keep(Airdrop))
	equal(t, "shown to the drawer", s.view(0).Drawn, Drawn{Price8, Airdrop})
	equal(t, "shown to the other", s.view(1).Drawn, Drawn{})
	s.do(Keep(Airdrop))
	s.has(1, 8, 1)
	equal(t, "price", s.Price, 2)
	equal(t, "spent", s.Spent, countsOf(Price8, Airdrop))

	s = low(Price6, Price6)
	s.asks(1, DecideAction)
	same(t, "alike cards resolve once", s.view(0).EarlierPrices, 2)

	low(Price6, FakeNews).asks(0, DecideReact, Pass, Play(FakeNews))

	for _, s := range []scene{low(Price8, RugPull), low(RugPull, Price8)} {
		equal(t, "status", s.Status(), env.Finished)
		equal(t, "price", s.Price, 2)
	}

	s = newScene(t, []Card{Swap, FUD}, rich(), rich())
	s.hold(0, Meme, FakeNews)
	s.do(Done, Buy(1))
	equal(t, "memes and reactive cards count", s.private[0].Hand, countsOf(Meme, FakeNews, Swap))
}

func TestWhoWins(t *testing.T) {
	for name, c := range map[string]struct {
		players []player
		shares  []float64
	}{
		"least cash":             {[]player{{cash: 4, coins: 9}, {cash: 2}}, []float64{0, 1}},
		"a Stop Loss pays":       {[]player{{cash: 4}, {coins: 1, stopLosses: 1}}, []float64{1, 0}},
		"then most coins":        {[]player{{cash: 4, coins: 2}, {cash: 4, coins: 1}}, []float64{1, 0}},
		"but not the cashed":     {[]player{{coins: 2, stopLosses: 2}, {cash: 12, coins: 1}}, []float64{0, 1}},
		"and then a tie remains": {[]player{{cash: 2, coins: 1}, {cash: 4, coins: 5}, {cash: 2, coins: 1}}, []float64{0.5, 0, 0.5}},
	} {
		s := newScene(t, []Card{RugPull}, c.players...)
		s.Price, s.Hodl = 6, true
		s.do(Done)
		var r env.Result
		s.Result(&r)
		same(t, name, r.Shares, c.shares...)
		equal(t, "turns", r.Turns, 1)
	}
}
