package bots

import (
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/traders"
)

// tradersWeights are the numbers in the expert's rules. Scores are in the unit of
// [tradersModel.outlook].
type tradersWeights struct {
	extraTurns int     // that an outlook covers beyond one round
	discount   float32 // of each further turn
	par        float32 // the standing at which it is all the same how fast the deck runs down

	worth         [traders.CancelOrder + 1]float32 // what a play must gain to be worth its cards
	fullWorthDeck float32                          // the size of deck below which their worth falls off
	lowHand       float32                          // the score for drawing two cards

	variance, variancePerTurn, variancePerRisk float32 // of a lead, in square dollars
	tieBreak                                   float32 // the dollars that having more coins is worth

	drift  float32 // how far the expected price moves towards $5 in a turn
	margin float32 // the standing that each dollar of lead adds, however large the lead

	heldRisk    float32 // how much likelier than the average a rival's coin is a Stop Loss
	plantedRisk float32 // the same for a coin that a rival put on top
	shedding    float32 // the higher, the more of a rival's risk leaves with a sold coin

	cashBurden, stopLossBurden, coinBurden float32 // the lasting cost of each
	rivalBurden                            float32 // the weight of the rivals' burdens against one's own
}

// tradersExpert tries each legal move on a model of the table, and takes the one with the best
// outlook after the worth of the cards that it spends.
func tradersExpert(v *traders.View, legal env.Mask) env.Action {
	if len(v.Seats) == 2 {
		return tradersDuel.choose(v, legal)
	}
	return tradersCrowd.choose(v, legal)
}

func (w *tradersWeights) choose(v *traders.View, legal env.Mask) env.Action {
	var m tradersModel
	m.read(v, &tradersFacts{tradersWeights: w})
	switch v.Decision {
	case traders.DecideAction:
		if len(v.KnownCards) == 0 && legal.Has(traders.Play(traders.ChartAnalysis)) {
			return traders.Play(traders.ChartAnalysis)
		}
		return m.bestPlay(v, legal, m.plays()).action
	case traders.DecideArgument:
		return m.bestArgument(v, v.Pending.Card, m.plays()).action
	case traders.DecideTrade:
		return m.bestTrade(true).action
	case traders.DecideReact:
		return m.bestReaction(v, legal)
	case traders.DecideReturn:
		return m.bestReturn(v)
	}
	return m.bestKeep(v.Drawn)
}

func (m *tradersModel) bestKeep(drawn traders.Drawn) env.Action {
	best := tradersNoMove
	for _, c := range [...]traders.Card{drawn.First, drawn.Second} {
		after := *m
		after.resolve(c, 0, c.Price())
		best.consider(traders.Keep(c), after.outlookAfter(c))
	}
	return best.action
}

// tradersMove is the best move so far. Of equal ones it keeps the first.
type tradersMove struct {
	action env.Action
	score  float32
}

var tradersNoMove = tradersMove{score: -math.MaxFloat32}

func (best *tradersMove) consider(a env.Action, score float32) {
	if score > best.score {
		*best = tradersMove{a, score}
	}
}

// plays returns how many plays in a row to look at: more when the Rug Pull is half as likely again
// as usual in the coming draws.
func (m *tradersModel) plays() int {
	if m.rug[2*m.players] > 3*float32(m.players) {
		return 2
	}
	return 1
}

// bestPlay picks among the legal cards and Done, with so many plays left to look at.
func (m *tradersModel) bestPlay(v *traders.View, legal env.Mask, plays int) tradersMove {
	best := tradersMove{traders.Done, m.bestTrade(false).score}
	for c := traders.Hodl; c <= traders.Meme && plays > 0; c++ {
		if c != traders.ChartAnalysis && legal.Has(traders.Play(c)) {
			after := *m
			after.seats[0].cards--
			if c == traders.Meme {
				after.seats[0].cards--
			}
			best.consider(traders.Play(c), after.bestArgument(v, c, plays).score-m.worth[c]*m.cardWorthLeft)
		}
	}
	return best
}

// bestArgument picks the target or price of a card that has left the hand.
func (m *tradersModel) bestArgument(v *traders.View, c traders.Card, plays int) tradersMove {
	var rest env.Mask // the plays that may follow
	for next := traders.Hodl; next < traders.Rewind && plays > 1; next++ {
		if held := v.Hand.Of(next); held > 1 || held == 1 && (next != c || v.Decision == traders.DecideArgument) {
			rest = rest.With(traders.Play(next))
		}
	}
	best := tradersNoMove
	try := func(a env.Action, target, price int) {
		after := *m
		after.resolve(c, target, price)
		best.consider(a, after.bestPlay(v, rest, plays-1).score)
	}
	switch c {
	case traders.Hodl, traders.ServerDown:
		try(traders.Done, 0, 0)
	case traders.PriceRigging:
		try(traders.SetPrice(2), 0, 2)
		try(traders.SetPrice(8), 0, 8)
	case traders.Rewind:
		var tried env.Mask
		for _, price := range v.EarlierPrices {
			if a := traders.SetPrice(int(price)); !tried.Has(a) {
				tried = tried.With(a)
				try(a, 0, int(price))
			}
		}
	default:
		for target := range m.players {
			if target > 0 || c != traders.Swap && c != traders.HighGasFees {
				try(traders.Target(target), target, 0)
			}
		}
	}
	return best
}

// bestTrade picks the expert's trade. Unless thorough, it looks only at the usual ones.
func (m *tradersModel) bestTrade(thorough bool) tradersMove {
	me, most, best := &m.seats[0], m.canBuy(0), tradersNoMove
	if m.hodl || most == 0 && me.coins == 0 {
		after := *m
		after.tradePlainly()
		return tradersMove{score: after.outlook()}
	}
	for n := most; n > 0 && (thorough || n == most); n-- {
		after := *m
		after.take(0, n, m.price)
		best.consider(traders.Buy(n), after.outlook())
	}
	after := *m
	for n := 1; n <= int(me.coins) && (thorough || n <= int(me.stopLosses) || n == 1 && most == 0); n++ {
		after.sell(0, 1, true)
		best.consider(traders.Sell(n), after.outlook())
	}
	return best
}

// outlookAfter scores the table once a card, or for no card the trade, is over.
func (m tradersModel) outlookAfter(c traders.Card) float32 {
	switch {
	case c == traders.NoCard:
	case c >= traders.Price2:
		m.nextTurn()
	case m.active == 0:
		return m.bestTrade(false).score
	default:
		m.tradePlainly()
	}
	return m.outlook()
}

func (m *tradersModel) bestReaction(v *traders.View, legal env.Mask) env.Action {
	p, stands := &v.Pending, *m
	stands.resolve(p.Card, m.from(v, max(p.Target, 0)), int(p.Price))
	stands.take(m.active, int(p.Buy), m.price)
	stands.sell(m.active, int(p.Sell), true)
	asItIs, reversed := stands, *m
	if p.Reactions%2 != 0 {
		asItIs, reversed = reversed, asItIs
	}
	reversed.seats[0].cards--
	best, score := tradersMove{traders.Pass, asItIs.outlookAfter(p.Card)}, reversed.outlookAfter(p.Card)
	for c := traders.FakeNews; c <= traders.CancelOrder; c++ {
		if legal.Has(traders.Play(c)) {
			best.consider(traders.Play(c), score-m.worth[c]*m.cardWorthLeft)
		}
	}
	return best.action
}

// bestReturn gives up a Stop Loss first, and puts the coin where it does the most good.
func (m *tradersModel) bestReturn(v *traders.View) env.Action {
	best := tradersNoMove
	for _, place := range [...]traders.Place{traders.Top, traders.Bottom} {
		after := *m
		after.sell(0, 1, place == traders.Top)
		after.sell(0, int(v.Pending.Sell)-1, place == traders.Top)
		best.consider(tradersReturn(v, place), after.outlookAfter(v.Pending.Card))
	}
	return best.action
}
