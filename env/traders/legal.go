package traders

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
)

// options is a set of actions: the trades, which fill one word, and those from Done on.
type options struct{ trades, others actionset.Set }

func (o options) mask() env.Mask { return env.MaskOfBits(uint64(o.trades), uint64(o.others)) }

// sole returns the only action, if there is just one. A decision has trades or others, never both.
func (o options) sole() (a env.Action, ok bool) {
	if a, ok = (o.trades | o.others).Sole(); o.trades == 0 {
		a += Done
	}
	return a, ok
}

// options says what the seat that decides may do.
func (t *Public) options(me *Seat, own *Private, players int, earlierPrices []int8) options {
	var trades, others actionset.Set
	switch t.Stage {
	case DecideAction:
		h := &own.Hand
		others = actionset.Of(Done) | playIf(Hodl, h.Hodl > 0) | playIf(FUD, h.FUD > 0) | playIf(Shill, h.Shill > 0) |
			playIf(ChartAnalysis, h.ChartAnalysis > 0) | playIf(ServerDown, h.ServerDown > 0) |
			playIf(PriceRigging, h.PriceRigging > 0) | playIf(Swap, h.Swap > 0) | playIf(HighGasFees, h.HighGasFees > 0) |
			playIf(Rewind, h.Rewind > 0).If(len(earlierPrices) > 0) | playIf(Meme, h.Meme >= Meme.perPlay())
	case DecideArgument:
		switch c := t.Pending.Card; {
		case c.targetsAnyone():
			others = actionset.Run(Target(0), players)
		case c.targetsAnother():
			others = actionset.Run(Target(1), players-1)
		case c == PriceRigging:
			others = actionset.Of(SetPrice(lowPrice)) | actionset.Of(SetPrice(highPrice))
		case c == Rewind:
			for _, price := range earlierPrices {
				others |= actionset.Of(SetPrice(int(price)))
			}
		}
	case DecideTrade:
		trades = actionset.Run(Buy(1), t.canBuy(me)) | actionset.Run(Sell(1), int(me.Coins))
	case DecideReact:
		others = actionset.Of(Pass) | t.Pending.answers()&own.Hand.reactive()
	case DecideReturn:
		others = t.Pending.returns(Plain).If(me.Coins > own.StopLosses) | t.Pending.returns(StopLoss).If(own.StopLosses > 0)
	case DecideKeep:
		others = actionset.Of(Keep(own.Drawn.First)) | actionset.Of(Keep(own.Drawn.Second))
	}
	return options{trades, others}
}

func playIf(c Card, ok bool) actionset.Set { return actionset.Of(Play(c)).If(ok) }

// canBuy returns the most coins that the player's cash and the pile allow.
func (t *Public) canBuy(p *Seat) int { return min(int(uint32(p.Cash)/uint32(t.Price)), int(t.Pile)) }

// returns gives the ways to put a sold coin back: on top, at the bottom or in the middle, unless
// the pile is about to be shuffled.
func (p *Pending) returns(c Coin) actionset.Set {
	if p.Card == ScamRumours {
		return actionset.Of(Return(c, Shuffled))
	}
	return actionset.Run(Return(c, Top), int(Middle-Top+1))
}

// answers returns the plays that can answer what is waiting.
func (p *Pending) answers() actionset.Set {
	fakeNews, cancelOrder := actionset.Of(Play(FakeNews)), actionset.Of(Play(CancelOrder))
	switch first := p.Reactions == 0; {
	case first && p.Card.resolvesOnDraw():
		return fakeNews
	case first && p.Card.needsPrice():
		return fakeNews | cancelOrder
	}
	return cancelOrder
}

// reactive returns the plays of the reactive cards among these.
func (n *Counts) reactive() actionset.Set {
	return playIf(FakeNews, n.FakeNews > 0) | playIf(CancelOrder, n.CancelOrder > 0)
}
