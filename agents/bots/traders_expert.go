package bots

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/traders"
)

// tradersExpert hands its cash to the poorest rival when it can, and holds rather than sell.
func tradersExpert(v *traders.View, legal env.Mask) env.Action {
	me, left := v.Seats[v.Seat], 1
	rival := func(left int) traders.Seat { return v.Seats[(v.Seat+left)%len(v.Seats)] }
	for other := 2; other < len(v.Seats); other++ {
		if rival(other).Cash < rival(left).Cash {
			left = other
		}
	}
	mustSell := me.Cash < int32(v.Price) && me.Coins > 0 && !v.Hodl
	switch v.Decision {
	case traders.DecideAction:
		for _, play := range []struct {
			card traders.Card
			good bool
		}{
			{traders.FUD, rival(left).Coins > 0 && v.Price > 2},
			{traders.Swap, me.Cash > rival(left).Cash+2},
			{traders.HighGasFees, me.Cash%int32(v.Price) > 0},
			{traders.Hodl, mustSell},
			{traders.Meme, true},
			{traders.ChartAnalysis, true},
		} {
			if play.good && legal.Has(traders.Play(play.card)) {
				return traders.Play(play.card)
			}
		}
	case traders.DecideArgument:
		if legal.Has(traders.Target(left)) {
			return traders.Target(left)
		}
	case traders.DecideReact:
		if own := int(v.Active) == v.Seat; v.Pending.Reactions%2 == 0 && (own && v.Pending.Sell > 0 || !own && v.Pending.Buy > 0) {
			return traders.Play(traders.CancelOrder)
		}
	}
	return tradersSimple(v, legal)
}
