package traders

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
)

// Each function here plays on until it has asked for a decision, or the game is over.

func (s *state) ask(seat int, d Decision) { s.decider, s.Stage = seat, d }

func (s *state) active() int { return int(s.Active) }

// apply takes a legal action.
func (s *state) apply(a env.Action) {
	switch s.Stage {
	case DecideAction:
		if a == Done {
			s.startTrade()
		} else {
			s.play(playOf(a))
		}
	case DecideArgument:
		if s.Pending.Card.needsPrice() {
			s.Pending.Price = priceOf(a)
		} else {
			s.Pending.Target = int8(clockwise.Seat(s.active(), targetOf(a), s.players))
		}
		s.announce(played)
	case DecideTrade:
		s.Pending.Buy, s.Pending.Sell = tradeOf(a)
		s.announce(ordered)
	case DecideReact:
		if a == Pass {
			s.offerReaction(s.decider)
		} else {
			s.react(playOf(a))
		}
	case DecideReturn:
		s.returnCoin(returnOf(a))
	case DecideKeep:
		s.keep(keepOf(a))
	}
}

// A turn: action, trade, draw.

func (s *state) startTurn(seat int) {
	s.Turns++
	s.Active, s.Pending = int8(seat), nothingPending
	s.emit(began, seat, int(s.Turns))
	if s.ServerDown {
		s.ServerDown = false
		s.emit(wasDown, seat, 0)
		s.draw()
		return
	}
	s.ask(seat, DecideAction)
}

func (s *state) endTurn() { s.startTurn(clockwise.Seat(s.active(), 1, s.players)) }

func (s *state) play(c Card) {
	s.spend(s.active(), c)
	s.Pending.Card = c
	if c.needsTarget() || c.needsPrice() {
		s.ask(s.active(), DecideArgument)
		return
	}
	s.announce(played)
}

func (s *state) spend(seat int, c Card) {
	n := c.perPlay()
	s.private[seat].Hand.byCard()[c] -= n
	s.seats[seat].Cards -= n
	s.Spent.byCard()[c] += n
}

func (s *state) startTrade() {
	seat := s.active()
	switch p := &s.seats[seat]; {
	case s.Hodl:
		s.Hodl = false
		s.emit(held, seat, 0)
	case p.Coins > 0 || s.canBuy(p) > 0:
		s.ask(seat, DecideTrade)
		return
	case p.Cash < int32(s.Price):
		s.emit(wasBroke, seat, 0)
		s.takeCoins(seat, 1, 0)
	default:
		s.emit(foundNoCoin, seat, 0)
	}
	s.draw()
}

func (s *state) draw() {
	seat := s.active()
	n := min(s.seats[seat].draws(), int(s.Deck))
	cards := s.deck[int(s.Deck)-n : s.Deck]
	pulled := cards[0] == RugPull || cards[n-1] == RugPull
	s.noteLuck(n, pulled)
	if pulled {
		s.pullRug(cards)
		return
	}
	s.Deck -= int8(n)
	for other := range s.players {
		s.seats[other].Charted = max(s.seats[other].Charted-int8(n), 0)
	}
	var drawn Drawn
	for i := n - 1; i >= 0; i-- {
		switch c := cards[i]; {
		case c.isHandCard():
			s.private[seat].Hand.byCard()[c]++
			s.seats[seat].Cards++
			s.emit(drewToHand, seat, int(c))
		case drawn.First == NoCard:
			drawn.First = c
		default:
			drawn.Second = c
		}
	}
	switch {
	case drawn.Second != NoCard:
		s.private[seat].Drawn = drawn
		s.emit(drewTwo, seat, 0)
		s.ask(seat, DecideKeep)
	case drawn.First != NoCard:
		s.reveal(drawn.First)
	default:
		s.endTurn()
	}
}

func (s *state) keep(c Card) {
	drawn := &s.private[s.Active].Drawn
	other := drawn.First
	if c == other {
		other = drawn.Second
	}
	*drawn = Drawn{}
	s.Spent.byCard()[other]++
	s.emit(discarded, s.active(), int(other))
	s.reveal(c)
}

func (s *state) reveal(c Card) {
	s.Spent.byCard()[c]++
	s.Pending.Card, s.Pending.Price = c, int8(c.Price())
	s.announce(revealed)
}

// Reactions.

// announce opens what is pending to reactions.
func (s *state) announce(what eventKind) {
	s.emit(what, s.active(), 0)
	s.offerReaction(env.NoSeat)
}

// offerReaction asks the next holder of a fitting card after the seat that passed, if one did.
// When nobody is left, it settles the chain.
func (s *state) offerReaction(passed int) {
	p := &s.Pending
	opener, asked := p.window(s.active(), s.players)
	next := 1
	if passed != env.NoSeat {
		next = clockwise.Places(clockwise.Seat(opener, 1, s.players), passed, s.players) + 2
	}
	for fitting := p.answers(); next <= asked; next++ {
		if seat := clockwise.Seat(opener, next, s.players); fitting&s.private[seat].Hand.reactive() != 0 {
			s.ask(seat, DecideReact)
			return
		}
	}
	if p.Reactions%2 != 0 {
		s.emit(cancelled, s.active(), 0)
		s.resume()
		return
	}
	p.Reactions, p.Reaction, p.Reactor = 0, NoCard, env.NoSeat
	s.resolve()
}

// window returns whose move is open to reactions, and how many seats to the left are asked.
// A draw or a trade goes all the way round; a card from a hand stops short of its player.
func (p *Pending) window(active, players int) (opener, asked int) {
	switch {
	case p.Reactions > 0:
		return int(p.Reactor), players - 1
	case p.Card.isPlayable():
		return active, players - 1
	}
	return active, players
}

func (s *state) react(c Card) {
	s.spend(s.decider, c)
	s.emit(reacted, s.decider, int(c))
	s.Pending.Reactions++
	s.Pending.Reaction, s.Pending.Reactor = c, int8(s.decider)
	s.offerReaction(env.NoSeat)
}

// resume goes on with the turn once what was pending is resolved or cancelled.
func (s *state) resume() {
	c := s.Pending.Card
	s.Pending = nothingPending
	switch {
	case c.isPlayable():
		s.ask(s.active(), DecideAction)
	case c == NoCard:
		s.draw()
	default:
		s.endTurn()
	}
}

// Effects.

func (s *state) resolve() {
	p, seat := &s.Pending, s.active()
	switch target := int(p.Target); p.Card {
	case NoCard:
		if p.Sell > 0 {
			s.sell(seat, p.Sell)
			return
		}
		s.takeCoins(seat, int(p.Buy), s.Price)
	case Hodl:
		s.Hodl = true
	case FUD, Shill:
		if p.Card == Shill && s.canBuy(&s.seats[target]) > 0 {
			s.takeCoins(target, 1, s.Price)
		} else if s.seats[target].Coins > 0 {
			s.sell(target, 1)
			return
		}
	case ChartAnalysis:
		s.seats[seat].Charted = min(chartSize, s.Deck)
		s.emit(charted, seat, 0)
	case ServerDown:
		s.ServerDown = true
	case PriceRigging, Rewind, Price2, Price4, Price6, Price8:
		s.earlier[s.numEarlier], s.Price = s.Price, p.Price
		s.numEarlier++
		s.emit(repriced, env.NoSeat, int(s.Price))
	case Swap:
		s.seats[seat].Cash, s.seats[target].Cash = s.seats[target].Cash, s.seats[seat].Cash
		s.emit(swapped, seat, target)
	case HighGasFees:
		fee := min(bill, s.seats[seat].Cash)
		s.seats[seat].Cash -= fee
		s.seats[target].Cash += fee
		s.emit(paidFee, seat, int(fee))
	case Meme:
		s.takeCoins(target, 1, 0)
	case ScamRumours:
		s.spreadRumours(0)
		return
	case Airdrop:
		s.airdrop()
	case TaxRaid:
		s.raid()
	}
	s.resume()
}

// spreadRumours makes the next holder of a coin sell, starting so many places from the drawer.
func (s *state) spreadRumours(places int) {
	for ; places < s.players; places++ {
		if seat := clockwise.Seat(s.active(), places, s.players); s.seats[seat].Coins > 0 {
			s.sell(seat, 1)
			return
		}
	}
	s.stopLosses = s.scatter(s.stopLosses.count(), int(s.Pile))
	s.forgetPile()
	s.emit(shuffled, env.NoSeat, 0)
	s.resume()
}

func (s *state) airdrop() {
	for places := range s.players {
		if seat := clockwise.Seat(s.active(), places, s.players); s.seats[seat].Coins == 0 {
			s.takeCoins(seat, 1, 0)
		}
	}
}

func (s *state) raid() {
	var most int32
	for _, p := range s.seats[:s.players] {
		most = max(most, p.Cash)
	}
	for places := range s.players {
		if seat := clockwise.Seat(s.active(), places, s.players); s.seats[seat].Cash == most {
			tax := min(bill, most)
			s.seats[seat].Cash -= tax
			s.emit(taxed, seat, int(tax))
		}
	}
}

// The end.

// pullRug ends the game. A card that was to be drawn with the Rug Pull stays in the deck.
func (s *state) pullRug(drawn []Card) {
	if drawn[0] == RugPull {
		drawn[0] = drawn[len(drawn)-1]
	}
	s.Deck--
	s.Spent.RugPull++
	s.emit(pulledRug, s.active(), 0)
	for seat := range s.players {
		p, stopLosses := &s.seats[seat], s.private[seat].StopLosses
		p.Cash += int32(stopLosses) * int32(s.Price)
		p.Coins -= stopLosses
		p.Charted, s.private[seat].StopLosses = 0, 0
		s.emit(cashedOut, seat, int(stopLosses))
	}
	s.ask(env.NoSeat, NoDecision)
	s.emit(ended, env.NoSeat, 0)
}

const rankShift = 6 // bits that hold any number of coins

// rank orders players by least cash and then by most coins. The lowest wins.
func rank(cash int32, coins int8) int32 { return cash<<rankShift + maxCoins - int32(coins) }

func (s *state) wins(seat int) bool {
	me := s.seats[seat]
	for _, p := range s.seats[:s.players] {
		if rank(p.Cash, p.Coins) < rank(me.Cash, me.Coins) {
			return false
		}
	}
	return true
}
