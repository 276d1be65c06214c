package bots

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/traders"
)

func init() {
	byGame["traders"] = baselines{simple: ruleBot(tradersSimple), expert: ruleBot(tradersExpert)}
}

// tradersSimple plays no cards and never reacts. It buys all that it can, or else sells one coin.
func tradersSimple(v *traders.View, legal env.Mask) env.Action {
	switch v.Decision {
	case traders.DecideAction:
		return traders.Done
	case traders.DecideReact:
		return traders.Pass
	case traders.DecideKeep:
		return traders.Keep(v.Drawn.First)
	case traders.DecideTrade:
		if n := min(int(v.Seats[v.Seat].Cash)/int(v.Price), int(v.Pile)); n > 0 {
			return traders.Buy(n)
		}
		return traders.Sell(1)
	case traders.DecideReturn:
		return tradersReturn(v, traders.Top)
	}
	return legal.Nth(0) // an argument, for a card that somebody else played from this seat
}

// tradersReturn sells a Stop Loss before a plain coin, to the given place if there is a choice.
func tradersReturn(v *traders.View, place traders.Place) env.Action {
	if v.Pending.Card == traders.ScamRumours {
		place = traders.Shuffled
	}
	if v.StopLosses > 0 {
		return traders.Return(traders.StopLoss, place)
	}
	return traders.Return(traders.Plain, place)
}
