package traders

import (
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Decision is a kind of choice.
type Decision uint8

// The decisions.
const (
	NoDecision     Decision = iota
	DecideAction            // Play a card, or Done
	DecideArgument          // the Target or SetPrice of the card just played
	DecideTrade             // Buy or Sell
	DecideReact             // Play a reactive card, or Pass
	DecideReturn            // Return a sold coin
	DecideKeep              // Keep one of two drawn cards
)

var decisionNames = enum.Names[Decision]{"none", "action", "argument", "trade", "react", "return", "keep"}

// View is all that one seat knows. It numbers the seats as the table does.
type View struct {
	Rules    Rules    `json:"rules"`
	Seat     int      `json:"seat"`     // the observer
	Decision Decision `json:"decision"` // the stage if the observer decides, and else none
	Public
	Seats         []Seat `json:"seats"`
	EarlierPrices []int8 `json:"earlier_prices"` // the stack under the price, oldest first
	Private
	KnownCards []Card `json:"known_cards"` // the top of the deck, top first, from Chart Analysis
	KnownCoins []Coin `json:"known_coins"` // the top of the pile, top first, down to the last coin known

	legal env.Mask // as the table found them; empty in a view from JSON

	// What the first two slices refer to after Look.
	seats   [maxPlayers]Seat
	earlier [maxCards]int8
}

// Public is what lies open between the players.
type Public struct {
	Turns      int8     `json:"turns"`       // begun so far, this one included
	Active     int8     `json:"active"`      // the seat whose turn it is
	Stage      Decision `json:"stage"`       // what the table waits for; none once the game is over
	Hodl       bool     `json:"hodl"`        // the active player will skip the trade
	ServerDown bool     `json:"server_down"` // the next player will skip the action and the trade
	Price      int8     `json:"price"`
	Deck       int8     `json:"deck"`    // cards in the market deck
	Pile       int8     `json:"pile"`    // coins in the pile
	Planted    int8     `json:"planted"` // coins on top of the pile that sellers put there since it was last mixed
	Spent      Counts   `json:"spent"`   // every card face up: played, discarded, pending or in the price stack
	Pending    Pending  `json:"pending"`
}

// Pending is the active player's card or trade while it waits for an argument, for reactions, or
// for the coins that it sells. Fields that do not apply are zero, and seats are [env.NoSeat].
type Pending struct {
	Card      Card `json:"card"`   // none for a trade
	Target    int8 `json:"target"` // the seat aimed at; while coins are returned, the seller
	Price     int8 `json:"price"`  // the price that it would set
	Buy       int8 `json:"buy"`
	Sell      int8 `json:"sell"`      // while coins are returned, how many the seller has yet to return
	Reactions int8 `json:"reactions"` // the length of the chain; the play stands if it ends even
	Reaction  Card `json:"reaction"`  // the last card of the chain
	Reactor   int8 `json:"reactor"`   // who played that card
}

var nothingPending = Pending{Target: env.NoSeat, Reactor: env.NoSeat}

// Seat is what everyone knows of a player.
type Seat struct {
	Cash    int32 `json:"cash"`
	Coins   int8  `json:"coins"`   // of both kinds
	Cards   int8  `json:"cards"`   // in hand
	Charted int8  `json:"charted"` // how many top cards of the deck the player has seen
}

// Private is what a player holds face down.
type Private struct {
	Hand       Counts `json:"hand"`
	StopLosses int8   `json:"stop_losses"` // how many of the player's coins
	Drawn      Drawn  `json:"drawn"`
}

// Drawn is the two cards of a keep decision, and none at other times.
type Drawn struct {
	First  Card `json:"first"`
	Second Card `json:"second"`
}

// Legal returns the actions open to the seat.
func (v *View) Legal() env.Mask {
	if v.legal != (env.Mask{}) {
		return v.legal
	}
	return v.findLegal()
}

func (v *View) findLegal() env.Mask {
	if v.Decision == NoDecision {
		return env.Mask{}
	}
	return v.options(&v.Seats[v.Seat], &v.Private, len(v.Seats), v.EarlierPrices).mask()
}

// RugChance returns the chance, for all that the seat knows, that the Rug Pull is among the next
// n cards of the deck.
func (v *View) RugChance(n int) float32 { return v.rugRange().chance(n) }

// rugRange is a run of places in the deck, each as likely to hold the Rug Pull.
type rugRange struct{ depth, places int }

func (v *View) rugRange() rugRange {
	if depth := slices.Index(v.KnownCards, RugPull); depth >= 0 {
		return rugRange{depth, 1}
	}
	places := v.Rules.rugPlaces(int(v.Deck) - len(v.KnownCards))
	return rugRange{int(v.Deck) - places, places}
}

func (r rugRange) chance(n int) float32 {
	return float32(min(max(n-r.depth, 0), r.places)) * reciprocal[r.places]
}

// StopLossChance returns the share of Stop Losses among the coins whose kind the seat does not know.
func (v *View) StopLossChance() float32 {
	coins, stopLosses := v.unseenCoins()
	return float32(stopLosses) * reciprocal[coins]
}

// unseenCoins counts the coins whose kind the seat does not know, and the Stop Losses among them.
func (v *View) unseenCoins() (coins, stopLosses int) {
	coins, stopLosses = v.Rules.coins()-int(v.Seats[v.Seat].Coins), int(v.Rules.StopLosses-v.StopLosses)
	for _, c := range v.KnownCoins {
		if c != UnknownCoin {
			coins--
		}
		if c == StopLoss {
			stopLosses--
		}
	}
	return coins, stopLosses
}

// unseenCards counts the cards that the seat cannot place.
func (v *View) unseenCards() Counts {
	var unseen Counts
	copies, all, spent, hand := unseen.byCard(), v.Rules.Cards.byCard(), v.Spent.byCard(), v.Hand.byCard()
	for c := range copies {
		copies[c] = all[c] - spent[c] - hand[c]
	}
	for _, c := range v.KnownCards {
		copies[c]--
	}
	if v.Decision == DecideKeep {
		copies[v.Drawn.First]--
		copies[v.Drawn.Second]--
	}
	return unseen
}

// draws returns how many market cards the player draws with the hand as it is.
func (p *Seat) draws() int { return 1 + packed.Bit(p.Cards <= 1) }

// reciprocal holds 1/n, and 0 for 0.
var reciprocal = func() (r [maxCards + 1]float32) {
	for n := 1; n < len(r); n++ {
		r[n] = 1 / float32(n)
	}
	return r
}()
