package traders

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
	"github.com/trashgym/trashgym/env/internal/check"
)

// maxCash is more than a player could make by selling every coin at the highest price each turn.
const maxCash = 100_000

// Validate returns an error that names the JSON field, if no table could give this view.
func (v *View) Validate() error {
	return check.InOrder(v.checkRules, v.checkPublic, v.checkSeats, v.checkCards, v.checkDeck, v.checkCoins, v.checkPending, v.checkDecision)
}

func isPrice(field string, price int8) error {
	return check.That(price >= lowPrice && price <= highPrice && price%bill == 0, "%s: it is %d, but a price is 2, 4, 6 or 8", field, price)
}

func (v *View) checkRules() error {
	r := &v.Rules
	err := cmp.Or(
		check.Range("rules.players", r.Players, minPlayers, maxPlayers),
		check.Range("rules.preset", r.Preset, 0, int(Classic)),
		check.Range("rules.plain_coins", r.PlainCoins, 0, maxCoins),
		check.Range("rules.stop_losses", r.StopLosses, 0, maxCoins),
		check.Range("rules.cards.price_2", r.Cards.Price2, 1, maxCopies),
		check.Range("rules.cards.rug_pull", r.Cards.RugPull, 1, 1),
	)
	for c := Hodl; c < RugPull; c++ {
		err = cmp.Or(err, check.Range("rules.cards."+c.String(), r.Cards.Of(c), 0, maxCopies))
	}
	return cmp.Or(err, r.check("rules.cards", "rules.plain_coins and rules.stop_losses"))
}

func (v *View) checkPublic() error {
	players, market := int(v.Rules.Players), v.Rules.marketSize()
	err := cmp.Or(
		check.That(len(v.Seats) == players, "seats: there are %d, but rules.players is %d", len(v.Seats), players),
		check.Range("seat", v.Seat, 0, players-1),
		check.Range("active", v.Active, 0, players-1),
		check.Range("stage", v.Stage, 0, int(DecideKeep)),
		check.Range("deck", v.Deck, 0, market),
		check.Range("turns", v.Turns, 1, market-int(v.Deck)+1),
		check.Range("pile", v.Pile, 0, v.Rules.coins()),
		isPrice("price", v.Price),
	)
	for _, price := range v.EarlierPrices {
		err = cmp.Or(err, isPrice("earlier_prices", price))
	}
	return err
}

func (v *View) checkSeats() (err error) {
	for seat, p := range v.Seats {
		field := fmt.Sprintf("seats[%d].", seat)
		err = cmp.Or(err,
			check.Range(field+"cash", p.Cash, 0, maxCash),
			check.That(p.Cash%bill == 0, "%scash: it is %d, but cash comes in $%d bills", field, p.Cash, bill),
			check.Range(field+"coins", p.Coins, 0, v.Rules.coins()),
			check.Range(field+"cards", p.Cards, 0, maxCards),
			check.Range(field+"charted", p.Charted, 0, min(chartSize, int(v.Deck))),
		)
	}
	return err
}

// checkCards checks the cards that the seat can place, kind by kind.
func (v *View) checkCards() error {
	me := &v.Seats[v.Seat]
	err := check.That(len(v.KnownCards) == int(me.Charted), "known_cards: there are %d, but seats[%d].charted is %d", len(v.KnownCards), v.Seat, me.Charted)
	for _, c := range v.KnownCards {
		err = cmp.Or(err, check.That(c >= Hodl && c <= RugPull, "known_cards: %s is not a card", c))
	}
	if v.Decision == DecideKeep {
		err = cmp.Or(err, check.That(v.Drawn.First.resolvesOnDraw() && v.Drawn.Second.resolvesOnDraw(), "drawn: a keep decision is between two price or event cards"))
	} else {
		err = cmp.Or(err, check.That(v.Drawn == Drawn{}, "drawn: it holds cards only at a keep decision"))
	}
	if err != nil {
		return err
	}
	unseen := v.unseenCards()
	for c := Hodl; c < numCards; c++ {
		copies := v.Rules.Cards.Of(c)
		err = cmp.Or(err,
			check.That(c.isHandCard() || v.Hand.Of(c) == 0, "hand.%s: it is not a hand card", c),
			check.Range("hand."+c.String(), v.Hand.Of(c), 0, copies),
			check.Range("spent."+c.String(), v.Spent.Of(c), 0, copies),
			check.That(unseen.Of(c) >= 0, "spent.%s: with hand, drawn and known_cards there are more than the %d in rules.cards", c, copies),
		)
	}
	held, priceCards := v.Hand.sum(Hodl, CancelOrder), v.Spent.sum(Price2, Price8)+v.Spent.Of(PriceRigging)+v.Spent.Of(Rewind)
	return cmp.Or(err,
		check.That(held == int(me.Cards), "hand: it has %d cards, but seats[%d].cards is %d", held, v.Seat, me.Cards),
		check.That(v.Spent.Price2 > 0, "spent.price_2: it must count the starting $2"),
		check.That(len(v.EarlierPrices) < priceCards, "earlier_prices: there are %d, but the cards in spent make at most %d", len(v.EarlierPrices), priceCards-1),
		check.That((v.Spent.RugPull > 0) == (v.Stage == NoDecision), "stage: it is none just when the Rug Pull is in spent"),
	)
}

// checkDeck checks that the unseen cards just fill the other hands and the deck.
func (v *View) checkDeck() error {
	unseen, inHands := v.unseenCards(), -int(v.Seats[v.Seat].Cards)
	for _, p := range v.Seats {
		inHands += int(p.Cards)
	}
	deck := unseen.sum(Hodl, RugPull) - inHands + len(v.KnownCards)
	if v.Stage == DecideKeep && v.Decision != DecideKeep {
		deck -= 2
	}
	handCards, rug := unseen.sum(Hodl, CancelOrder), slices.Index(v.KnownCards, RugPull)
	return cmp.Or(
		check.That(inHands <= handCards, "seats.cards: the others hold %d, but only %d hand cards are unseen", inHands, handCards),
		check.That(deck == int(v.Deck), "deck: it is %d, but %d cards are nowhere else", v.Deck, deck),
		check.That(rug < 0 || deck-rug <= v.Rules.rugPlaces(deck), "known_cards: the classic preset never has the Rug Pull so high"),
	)
}

func (v *View) checkCoins() error {
	known := len(v.KnownCoins)
	err := cmp.Or(
		check.Range("stop_losses", v.StopLosses, 0, int(v.Seats[v.Seat].Coins)),
		check.Range("planted", v.Planted, 0, int(v.Pile)),
		check.That(known <= int(v.Planted), "known_coins: there are %d, but planted is %d", known, v.Planted),
		check.That(known == 0 || v.KnownCoins[known-1] != UnknownCoin, "known_coins: the list must end with the last coin that is known"),
	)
	for _, c := range v.KnownCoins {
		err = cmp.Or(err, check.That(coinNames.Valid(c), "known_coins: %s is not a coin", c))
	}
	gone := v.Rules.coins() - int(v.Pile)
	for _, p := range v.Seats {
		gone -= int(p.Coins)
	}
	coins, stopLosses := v.unseenCoins()
	cashed := v.Stage == NoDecision && gone > 0 && gone <= int(v.Rules.StopLosses)
	return cmp.Or(err,
		check.That(gone == 0 || cashed, "pile: with seats.coins it makes %d coins, but the rules have %d", v.Rules.coins()-gone, v.Rules.coins()),
		check.That(stopLosses >= 0 && stopLosses <= coins, "stop_losses: with known_coins there are more coins of one kind than the rules have"),
	)
}

// checkPending rebuilds what is pending from the fields that apply at this stage. The rest must be blank.
func (v *View) checkPending() error {
	p, want := v.Pending, nothingPending
	if !cardNames.Valid(p.Card) || v.Spent.Of(p.Card) < int(p.Card.perPlay()) && p.Card != NoCard {
		return fmt.Errorf("pending.card: %s must be counted in spent", p.Card)
	}
	var err error
	switch v.Stage {
	case DecideArgument:
		want.Card = p.Card
		err = check.That(p.Card.needsTarget() || p.Card.needsPrice(), "pending.card: %s takes no argument", p.Card)
	case DecideReact:
		err = cmp.Or(v.checkPlay(&want), v.checkChain(&want))
	case DecideReturn:
		want.Card, want.Target, want.Sell = p.Card, p.Target, p.Sell
		err = v.checkSale()
	}
	acting := v.Stage == DecideAction || p.Card.isPlayable()
	return cmp.Or(err,
		check.That(p == want, "pending: at the stage %s it should be %+v, not %+v", v.Stage, want, p),
		check.That(!v.Hodl || acting && v.Spent.Hodl > 0, "hodl: it holds only in the action step, after a Hodl was spent"),
		check.That(!v.ServerDown || v.Spent.ServerDown > 0, "server_down: no Server Down is in spent"),
	)
}

func (v *View) checkPlay(want *Pending) error {
	p, trader := &v.Pending, &v.Seats[v.Active]
	want.Card, want.Price = p.Card, int8(p.Card.Price())
	switch c := p.Card; {
	case c == NoCard && p.Buy != 0:
		want.Buy = p.Buy
		return check.Range("pending.buy", p.Buy, 1, v.canBuy(trader))
	case c == NoCard:
		want.Sell = p.Sell
		return check.Range("pending.sell", p.Sell, 1, int(trader.Coins))
	case c.needsTarget():
		want.Target = p.Target
		return cmp.Or(
			check.Range("pending.target", p.Target, 0, len(v.Seats)-1),
			check.That(c.targetsAnyone() || p.Target != v.Active, "pending.target: %s needs another player", c),
		)
	case c.needsPrice():
		want.Price = p.Price
		rigged := c == PriceRigging && (p.Price == lowPrice || p.Price == highPrice)
		return check.That(rigged || c == Rewind && slices.Contains(v.EarlierPrices, p.Price), "pending.price: %s cannot set $%d", c, p.Price)
	}
	return check.That(p.Card.isPlayable() || p.Card.resolvesOnDraw(), "pending.card: %s cannot start a chain", p.Card)
}

func (v *View) checkChain(want *Pending) error {
	p := &v.Pending
	if p.Reactions == 0 {
		return nil
	}
	want.Reactions, want.Reaction, want.Reactor = p.Reactions, p.Reaction, p.Reactor
	before := Pending{Card: p.Card, Reactions: p.Reactions - 1}
	fits := p.Reaction.isHandCard() && before.answers()&v.Spent.reactive()&actionset.Of(Play(p.Reaction)) != 0
	return cmp.Or(
		check.Range("pending.reactions", p.Reactions, 0, v.Spent.Of(CancelOrder)+min(v.Spent.Of(FakeNews), 1)),
		check.Range("pending.reactor", p.Reactor, 0, len(v.Seats)-1),
		check.That(fits, "pending.reaction: %s is not a spent card that fits there", p.Reaction),
	)
}

func (v *View) checkSale() error {
	p := &v.Pending
	if err := check.Range("pending.target", p.Target, 0, len(v.Seats)-1); err != nil {
		return err
	}
	most := int(v.Seats[p.Target].Coins)
	switch p.Card {
	case NoCard:
		if p.Target != v.Active {
			return fmt.Errorf("pending.target: the seller in a trade is the active seat, %d", v.Active)
		}
	case FUD, Shill, ScamRumours:
		most = min(most, 1)
	default:
		return fmt.Errorf("pending.card: %s forces no sale", p.Card)
	}
	return check.Range("pending.sell", p.Sell, 1, most)
}

func (v *View) checkDecision() error {
	decider := int(v.Active)
	switch v.Stage {
	case NoDecision:
		decider = env.NoSeat
	case DecideReturn:
		decider = int(v.Pending.Target)
	case DecideReact: // who is asked is a secret from the others
		decider = env.NoSeat
		if opener, asked := v.Pending.window(int(v.Active), len(v.Seats)); v.Decision != NoDecision && (opener != v.Seat || asked == len(v.Seats)) {
			decider = v.Seat
		}
	}
	want := NoDecision
	if decider == v.Seat {
		want = v.Stage
	}
	if v.Decision != want {
		return fmt.Errorf("decision: it is %s, but for seat %d at this stage it must be %s", v.Decision, v.Seat, want)
	}
	return check.That(want == NoDecision || v.findLegal().Count() >= 2, "decision: %s has fewer than two options here, so the engine would take it", want)
}
