package traders

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
)

type state struct {
	game *game
	log  *env.Log
	table
}

// table is all that changes in play.
type table struct {
	Public
	players int
	decider int
	legal   env.Mask
	chance  env.Rand
	seats   [maxPlayers]Seat
	private [maxPlayers]Private

	stopLosses coinSet
	known      [maxPlayers]coinSet // the coins that each seat put on top and can still place

	// The sums of env.Luck.
	surprise float64
	lucky    [maxPlayers]float64 // each surprise times the seat's share of the win

	numEarlier int
	earlier    [maxCards]int8
	deck       [maxCards]Card // bottom first
}

func (s *state) Reset(seed uint64) {
	r := &s.game.rules
	s.table = table{players: int(r.Players)}
	s.chance.Seed(seed)
	s.Price, s.Spent.Price2, s.Pile = lowPrice, 1, int8(r.coins())
	s.stopLosses = s.scatter(int(r.StopLosses), r.coins())
	for seat := range s.players {
		s.seats[seat] = Seat{Cash: startCash, Cards: int8(r.handSize())}
	}
	cards := r.Cards
	cards.Price2--
	s.dealCards(&cards, env.NoSeat)
	for seat := range s.players {
		s.emit(dealt, seat, 0)
	}
	s.startTurn(0)
	s.playForced()
}

// dealCards fills the hand of every seat but one from cards, and shuffles the rest into the deck.
func (s *state) dealCards(cards *Counts, but int) {
	deck := cards.appendTo(s.deck[:0], Hodl, CancelOrder)
	for seat := range s.players {
		for i := int8(0); i < s.seats[seat].Cards && seat != but; i++ {
			pick, last := s.chance.IntN(len(deck)), len(deck)-1
			s.private[seat].Hand.byCard()[deck[pick]]++
			deck[pick], deck = deck[last], deck[:last]
		}
	}
	deck = cards.appendTo(deck, Price2, TaxRaid)
	env.Shuffle(&s.chance, deck)
	if cards.RugPull > 0 {
		deck = append(deck, RugPull)
		place, top := s.chance.IntN(s.game.rules.rugPlaces(len(deck))), len(deck)-1
		deck[place], deck[top] = deck[top], deck[place]
	}
	s.Deck = int8(len(deck))
}

// scatter picks n of so many coins, uniformly.
func (s *state) scatter(n, among int) (picked coinSet) {
	for picked.count() < n {
		picked |= 1 << s.chance.IntN(among)
	}
	return picked
}

func (s *state) Seat() int { return s.decider }

func (s *state) Status() env.Status {
	if s.Stage == NoDecision {
		return env.Finished
	}
	return env.Running
}

func (s *state) Step(a env.Action) error {
	if !s.legal.Has(a) {
		return fmt.Errorf("%w: %s at the stage %q", env.ErrIllegal, s.game.spec.ActionName(a), s.Stage)
	}
	s.apply(a)
	s.playForced()
	return nil
}

// playForced takes every decision that has one option, and notes the options of the next.
func (s *state) playForced() {
	for s.Stage != NoDecision {
		open := s.options(&s.seats[s.decider], &s.private[s.decider], s.players, s.earlier[:s.numEarlier])
		a, forced := open.sole()
		if !forced {
			s.legal = open.mask()
			return
		}
		s.apply(a)
	}
	s.legal = env.Mask{}
}

func (s *state) Look(dst env.View, seat int) {
	v := dst.(*View)
	v.Rules = s.game.rules
	v.Seat, v.Decision, v.legal = seat, NoDecision, env.Mask{}
	if seat == s.decider {
		v.Decision, v.legal = s.Stage, s.legal
	}
	v.Public = s.Public
	v.Private = s.private[seat]
	v.seats = s.seats // an assignment of several arrays at once would copy each twice
	v.earlier = s.earlier
	v.Seats, v.EarlierPrices = v.seats[:s.players], v.earlier[:s.numEarlier]
	v.KnownCards = s.appendTop(v.KnownCards[:0], int(s.seats[seat].Charted))
	v.KnownCoins = v.KnownCoins[:0]
	for depth, known := 0, s.known[seat]; known.afterTop(depth) != 0; depth++ {
		coin := UnknownCoin
		if known.has(depth) {
			coin = s.stopLosses.kindAt(depth)
		}
		v.KnownCoins = append(v.KnownCoins, coin)
	}
}

// appendTop appends the n top cards of the deck, top first.
func (s *state) appendTop(dst []Card, n int) []Card {
	for depth := range n {
		dst = append(dst, s.deck[int(s.Deck)-1-depth])
	}
	return dst
}

func (s *state) Result(dst *env.Result) {
	dst.SetWinners(s.players, s.wins)
	dst.Turns = int(s.Turns)
}

func (s *state) CopyFrom(src env.State) { s.table = src.(*state).table }

func (s *state) SetLog(log *env.Log) { s.log = log }
