package traders

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestCountsAreInTheOrderOfTheCards(t *testing.T) {
	for c := Hodl; c < numCards; c++ {
		data, err := json.Marshal(countsOf(c))
		equal(t, "error", err, nil)
		equal(t, "JSON", string(data), fmt.Sprintf(`{"%s":1}`, c))
	}
}

func TestWhatCanBePlayed(t *testing.T) {
	s := newScene(t, nil, rich(Hodl, Hodl, Meme, Rewind, FakeNews, CancelOrder), rich())
	s.do(Play(Hodl))
	s.asks(0, DecideAction, Done, Play(Hodl), Play(ChartAnalysis))
}

func TestHodlSkipsOneTrade(t *testing.T) {
	s := newScene(t, nil, rich(Hodl), rich())
	s.do(Play(Hodl), Done)
	s.has(0, 8, 0)
	s.do(Done)
	s.asks(1, DecideTrade)
}

func TestFUD(t *testing.T) {
	s := newScene(t, nil, rich(FUD, FUD), player{coins: 2}, rich())
	s.do(Play(FUD))
	s.asks(0, DecideArgument, Target(0), Target(1), Target(2))
	s.do(Target(1))
	s.asks(1, DecideReturn)
	s.do(Return(Plain, Top))
	s.has(1, 2, 1)
	s.do(Play(FUD), Target(2))
	s.has(2, 8, 0)
	s.asks(0, DecideAction)
}

func TestShill(t *testing.T) {
	for name, c := range map[string]struct {
		pile         int8
		before, want player
	}{
		"buys":              {5, player{cash: 4, coins: 1}, player{cash: 2, coins: 2}},
		"sells, for cash":   {5, player{coins: 1}, player{cash: 2}},
		"sells, for pile":   {0, player{cash: 4, coins: 1}, player{cash: 6}},
		"can do no dealing": {5, player{}, player{}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, nil, rich(Shill), c.before)
			s.Pile = c.pile
			if s.do(Play(Shill), Target(1)); s.Stage == DecideReturn {
				s.do(Return(Plain, Top))
			}
			s.has(1, c.want.cash, c.want.coins)
			s.asks(0, DecideAction)
		})
	}
}

func TestChartAnalysis(t *testing.T) {
	s := newScene(t, []Card{Swap, FUD, RugPull}, rich(), rich())
	equal(t, "chance before", s.view(0).RugChance(7), 0.5)
	s.do(Play(ChartAnalysis))
	same(t, "seen", s.view(0).KnownCards, Swap, FUD, RugPull)
	same(t, "seen by the other", s.view(1).KnownCards)
	equal(t, "chance in two", s.view(0).RugChance(2), 0)
	equal(t, "chance in three", s.view(0).RugChance(3), 1)
	s.do(Done, Buy(1))
	same(t, "after drawing two", s.view(0).KnownCards, RugPull)

	s = newScene(t, nil, rich(), rich())
	s.Deck = 2
	s.do(Play(ChartAnalysis))
	same(t, "a short deck", s.view(0).KnownCards, Hodl, RugPull)
}

func TestServerDown(t *testing.T) {
	s := newScene(t, []Card{Hodl, Price8}, rich(ServerDown, ServerDown), player{hand: []Card{FakeNews}}, rich())
	s.do(Play(ServerDown), Play(ServerDown), Done, Buy(1))
	s.asks(1, DecideReact)
	s.has(1, 0, 0) // not broke
	s.do(Pass)
	s.asks(2, DecideAction)
	s.do(Done, Done, Return(Plain, Top))
	s.asks(1, DecideAction) // it does not stack
}

func TestPriceRiggingAndRewind(t *testing.T) {
	s := newScene(t, nil, rich(PriceRigging, Rewind, Rewind), rich())
	s.do(Play(PriceRigging))
	s.asks(0, DecideArgument, SetPrice(2), SetPrice(8))
	s.do(SetPrice(8), Play(Rewind)) // only $2 lies under the top
	equal(t, "price", s.Price, 2)
	s.do(Play(Rewind))
	s.asks(0, DecideArgument, SetPrice(2), SetPrice(8))
	s.do(SetPrice(2))
	same(t, "stack", s.view(1).EarlierPrices, 2, 8, 2)
}

func TestSwapAndHighGasFees(t *testing.T) {
	s := newScene(t, nil, rich(Swap, HighGasFees, HighGasFees), player{cash: 4}, player{cash: 2, coins: 1})
	s.do(Play(Swap))
	s.asks(0, DecideArgument, Target(1), Target(2))
	s.do(Target(2))
	s.has(0, 2, 0)
	s.has(2, 8, 1)
	for range 2 { // the second finds no cash
		s.do(Play(HighGasFees))
		s.asks(0, DecideArgument, Target(1), Target(2))
		s.do(Target(1))
		s.has(0, 0, 0)
		s.has(1, 6, 0)
	}
}

func TestMemes(t *testing.T) {
	s := newScene(t, nil, rich(Meme, Meme, Meme, Meme, Meme), rich())
	s.Pile, s.stopLosses = 1, 1
	s.do(Play(Meme), Target(1), Play(Meme), Target(0))
	s.has(1, 8, 1)
	equal(t, "the top coin was a Stop Loss", s.private[1].StopLosses, 1)
	s.has(0, 8, 0)
	s.asks(0, DecideAction, Done, Play(ChartAnalysis))
}

// drawnBySeat1 has seat 1 draw the card, with no trade on the way.
func drawnBySeat1(t *testing.T, c Card, pile int8, players ...player) scene {
	s := newScene(t, []Card{c}, players...)
	s.Pile, s.Hodl = pile, true
	s.startTurn(1)
	s.do(Done)
	return s
}

func TestScamRumours(t *testing.T) {
	mixed := player{coins: 2, stopLosses: 1}
	s := drawnBySeat1(t, ScamRumours, 10, mixed, mixed, player{coins: 3}, player{})
	s.Planted, s.known[2] = 1, 1
	s.asks(1, DecideReturn, Return(Plain, Shuffled), Return(StopLoss, Shuffled))
	s.do(Return(Plain, Shuffled))
	s.asks(0, DecideReturn)
	s.do(Return(StopLoss, Shuffled))
	s.has(0, 2, 1)
	s.has(1, 2, 1)
	s.has(2, 2, 2)
	s.has(3, 0, 0)
	same(t, "known after the shuffle", s.view(2).KnownCoins)
	equal(t, "Stop Losses in the pile", s.stopLosses.top(13).count(), 1)
	s.asks(2, DecideAction)
}

func TestAirdropGoesClockwiseFromTheDrawer(t *testing.T) {
	s := drawnBySeat1(t, Airdrop, 2, player{}, player{}, player{coins: 2}, player{})
	for seat, coins := range []int8{0, 1, 2, 1} {
		s.has(seat, 0, coins)
	}
}

func TestTaxRaid(t *testing.T) {
	s := drawnBySeat1(t, TaxRaid, 10, rich(), rich(), player{cash: 6})
	for seat := range 3 {
		s.has(seat, 6, 0)
	}
	drawnBySeat1(t, TaxRaid, 10, player{}, player{}).has(0, 0, 0)
}

func TestWhoIsAskedToReact(t *testing.T) {
	both := []env.Action{Pass, Play(FakeNews), Play(CancelOrder)}
	cancel, fake := []env.Action{Pass, Play(CancelOrder)}, both[:2]
	for name, c := range map[string]struct {
		drawn   Card
		moves   []env.Action
		asked   []int
		options []env.Action
	}{
		"action":        {Hodl, []env.Action{Play(Swap), Target(2)}, []int{1, 2}, cancel},
		"memes":         {Hodl, []env.Action{Play(Meme), Target(2)}, []int{1, 2}, cancel},
		"price rigging": {Hodl, []env.Action{Play(PriceRigging), SetPrice(8)}, []int{1, 2}, both},
		"rewind":        {Hodl, []env.Action{Play(PriceRigging), SetPrice(8), Pass, Pass, Play(Rewind)}, []int{1, 2}, both},
		"trade":         {Hodl, []env.Action{Done, Buy(1)}, []int{1, 2, 0}, cancel},
		"price":         {Price4, []env.Action{Done, Buy(1), Pass, Pass, Pass}, []int{1, 2, 0}, fake},
		"event":         {TaxRaid, []env.Action{Done, Buy(1), Pass, Pass, Pass}, []int{1, 2, 0}, fake},
		"cancel order":  {Hodl, []env.Action{Done, Buy(1), Play(CancelOrder)}, []int{2, 0}, cancel},
		"fake news":     {Hodl, []env.Action{Play(PriceRigging), SetPrice(8), Pass, Play(FakeNews)}, []int{0, 1}, cancel},
		"forced buy":    {Hodl, []env.Action{Play(Shill), Target(1)}, []int{1, 2}, cancel},
		"rug pull":      {RugPull, []env.Action{Done, Buy(1), Pass, Pass, Pass}, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			armed := rich(FakeNews, FakeNews, CancelOrder, CancelOrder)
			s := newScene(t, []Card{c.drawn}, rich(FakeNews, CancelOrder, Swap, Meme, Meme, PriceRigging, Rewind, Shill), armed, armed)
			s.do(c.moves...)
			for _, seat := range c.asked {
				s.asks(seat, DecideReact, c.options...)
				s.do(Pass)
			}
			equal(t, "still asking", s.Stage == DecideReact, false)
		})
	}
}

func TestAnEvenChainLetsThePlayStand(t *testing.T) {
	for length := range 4 {
		s := newScene(t, nil, rich(Swap, CancelOrder, CancelOrder), player{hand: []Card{CancelOrder, CancelOrder}})
		s.do(Play(Swap))
		for range length {
			s.do(Play(CancelOrder))
		}
		s.do(Pass)
		s.has(0, int32(8*(length%2)), 0)
		equal(t, "spent", s.Spent, Counts{Swap: 1, CancelOrder: int8(length)})
		s.asks(0, DecideAction)
	}
}

func TestTheFirstReactionClosesTheWindow(t *testing.T) {
	s := newScene(t, nil, rich(PriceRigging, CancelOrder), rich(FakeNews), rich(FakeNews))
	s.do(Play(PriceRigging), SetPrice(8), Play(FakeNews), Play(CancelOrder))
	s.asks(0, DecideAction)
	equal(t, "price", s.Price, 8)
}

func TestACancelledTradeIsOver(t *testing.T) {
	s := newScene(t, nil, rich(), rich(CancelOrder))
	s.do(Done, Buy(4))
	s.has(0, 8, 0) // no coin has moved yet
	s.do(Play(CancelOrder))
	s.has(0, 8, 0)
	s.asks(1, DecideAction)
}

func TestACancelledPriceNeverEntersTheStack(t *testing.T) {
	s := drawnBySeat1(t, Price8, 10, rich(FakeNews), rich())
	s.do(Play(FakeNews))
	equal(t, "price", s.Price, 2)
	same(t, "stack", s.view(0).EarlierPrices)
}
