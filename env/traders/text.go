package traders

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

var placePhrases = [numPlaces]string{"on top of the pile", "at the bottom of the pile", "in the middle of the pile", "in the pile"}

var prompts = [...]string{
	DecideAction:   "Play a card, or go on.",
	DecideArgument: "Complete your play.",
	DecideTrade:    "Buy or sell.",
	DecideReact:    "React, or pass.",
	DecideReturn:   "Return a coin to the pile.",
	DecideKeep:     "Pick the card to resolve.",
}

// String draws the table as the seat sees it.
func (v *View) String() string {
	var b strings.Builder
	line := func(show bool, format string, args ...any) {
		if show {
			fmt.Fprintf(&b, format+"\n", args...)
		}
	}
	line(true, "Turn %d (%s). Price $%d. Deck: %s. Pile: %s.", v.Turns, phrase.Seat(int(v.Active)), v.Price, phrase.Count(v.Deck, "card"), phrase.Count(v.Pile, "coin"))
	line(len(v.EarlierPrices) > 0, "Earlier prices: %s", phrase.List(v.EarlierPrices, func(p int8) string { return fmt.Sprintf("$%d", p) }))
	for seat, p := range v.Seats {
		line(true, "  %-12s  $%d, %s, %s", phrase.SeatFor(v.Seat, seat), p.Cash, phrase.Count(p.Coins, "coin"), phrase.Count(p.Cards, "card"))
	}
	line(true, "Face up: %s", v.Spent.list())
	line(true, "Your hand: %s", v.Hand.list())
	line(true, "Your coins: %s", coinKinds(int(v.Seats[v.Seat].Coins), int(v.StopLosses)))
	line(len(v.KnownCards) > 0, "Top of the deck: %s", titles(v.KnownCards))
	line(v.Planted > 0, "Sellers put %s on top of the pile.", phrase.Count(v.Planted, "coin"))
	line(len(v.KnownCoins) > 0, "Top of the pile: %s", phrase.List(v.KnownCoins, Coin.title))
	line(v.Hodl, "Hodl: there is no trade this turn.")
	line(v.ServerDown, "Server Down: the next player only draws.")
	switch p := &v.Pending; v.Stage {
	case DecideArgument, DecideReact:
		line(true, "Waiting: %s.", p.phrase())
		line(p.Reactions > 0, "Answered by %s, last with %s by %s: as it is, it %s.", phrase.Count(p.Reactions, "card"),
			p.Reaction.title(), phrase.Seat(int(p.Reactor)), [...]string{"stands", "is cancelled"}[p.Reactions%2])
	case DecideReturn:
		line(true, "%s has %s to return.", phrase.Seat(int(p.Target)), phrase.Count(p.Sell, "sold coin"))
	case NoDecision:
		line(true, "The rug has been pulled.")
	}
	line(v.Decision == DecideKeep, "You drew %s and %s.", v.Drawn.First.title(), v.Drawn.Second.title())
	line(v.Decision != NoDecision, "%s", prompts[v.Decision])
	return b.String()
}

// Describe puts a legal action in a player's words.
func (v *View) Describe(a env.Action) string {
	switch {
	case a < Done:
		buy, sell := tradeOf(a)
		verb, n := "Buy", int(buy+sell)
		if sell > 0 {
			verb = "Sell"
		}
		return fmt.Sprintf("%s %s for $%d", verb, phrase.Count(n, "coin"), n*int(v.Price))
	case a == Done:
		return "Play no more cards"
	case a < firstTarget:
		return "Play " + playOf(a).played()
	case a == Target(0):
		return "Play " + v.Pending.Card.played() + " on yourself"
	case a < firstPrice:
		target := clockwise.Seat(v.Seat, targetOf(a), len(v.Seats))
		return "Play " + v.Pending.Card.played() + " on " + phrase.Seat(target)
	case a < firstReturn:
		return fmt.Sprintf("Set the price to $%d", priceOf(a))
	case a < firstKeep:
		coin, place := returnOf(a)
		return fmt.Sprintf("Put a %s %s", coin.title(), placePhrases[place])
	case a < Pass:
		return "Pick " + keepOf(a).title()
	}
	return "Pass"
}

// played names what one play of the card takes.
func (c Card) played() string {
	if c == Meme {
		return "two memes"
	}
	return c.title()
}

// phrase names the play, like "Swap on Seat 1".
func (p *Pending) phrase() string {
	name := p.Card.played()
	switch {
	case p.Buy > 0:
		return "an order to buy " + phrase.Count(p.Buy, "coin")
	case p.Sell > 0:
		return "an order to sell " + phrase.Count(p.Sell, "coin")
	case p.Target != env.NoSeat:
		return name + " on " + phrase.Seat(int(p.Target))
	case p.Card.needsPrice() && p.Price > 0:
		return fmt.Sprintf("%s to $%d", name, p.Price)
	}
	return name
}

// list names the cards, like "Hodl, Swap x2".
func (n *Counts) list() string {
	var names []string
	for c := Hodl; c < numCards; c++ {
		switch copies := n.Of(c); {
		case copies == 1:
			names = append(names, c.title())
		case copies > 1:
			names = append(names, fmt.Sprintf("%s x%d", c.title(), copies))
		}
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

func coinKinds(coins, stopLosses int) string {
	return fmt.Sprintf("%d plain, %d Stop Loss", coins-stopLosses, stopLosses)
}

func titles(cards []Card) string { return phrase.List(cards, Card.title) }
