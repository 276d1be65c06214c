package traders

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
)

// Place is where a sold coin goes in the pile.
type Place uint8

// The places for a sold coin.
const (
	Top Place = iota
	Bottom
	Middle   // a uniformly random place, the ends included
	Shuffled // the only place during Scam Rumours
	numPlaces
)

var placeNames = [numPlaces]string{"top", "bottom", "middle", "shuffled"}

// The actions that name nothing. The others are made by the functions below.
const (
	firstBuy  env.Action = 0
	firstSell            = firstBuy + maxCoins

	// Done ends the action step.
	Done = firstSell + maxCoins

	firstPlay   = Done + 1 // the reactive cards too
	firstTarget = firstPlay + env.Action(CancelOrder-Hodl+1)
	firstPrice  = firstTarget + maxPlayers
	firstReturn = firstPrice + numPrices
	firstKeep   = firstReturn + 2*env.Action(numPlaces)

	// Pass declines to react.
	Pass = firstKeep + env.Action(TaxRaid-Price2+1)
)

// Buy returns the action that buys n coins.
func Buy(n int) env.Action { return firstBuy + env.Action(n-1) }

// Sell returns the action that sells n coins.
func Sell(n int) env.Action { return firstSell + env.Action(n-1) }

// Play returns the action that plays a hand card, in the action step or as a reaction.
// Play(Meme) plays a pair.
func Play(c Card) env.Action { return firstPlay + env.Action(c-Hodl) }

// Target returns the action that aims a card at the player so many seats to the left; 0 is oneself.
func Target(left int) env.Action { return firstTarget + env.Action(left) }

// SetPrice returns the action that names a price for Price Rigging or Rewind.
func SetPrice(dollars int) env.Action { return firstPrice + env.Action(priceIndex(dollars)) }

// Return returns the action that puts a sold coin back in the pile.
func Return(c Coin, p Place) env.Action {
	return firstReturn + env.Action(c)*env.Action(numPlaces) + env.Action(p)
}

// Keep returns the action that resolves this one of two drawn cards.
func Keep(c Card) env.Action { return firstKeep + env.Action(c-Price2) }

func priceIndex(dollars int) int { return int(uint(dollars)/bill) - 1 }

// The inverses of the constructors.

func tradeOf(a env.Action) (buy, sell int8) {
	if a < firstSell {
		return int8(a-firstBuy) + 1, 0
	}
	return 0, int8(a-firstSell) + 1
}

func playOf(a env.Action) Card { return Hodl + Card(a-firstPlay) }

func targetOf(a env.Action) (left int) { return int(a - firstTarget) }

func priceOf(a env.Action) int8 { return bill * int8(a-firstPrice+1) }

func returnOf(a env.Action) (Coin, Place) {
	return Coin(Place(a-firstReturn) / numPlaces), Place(a-firstReturn) % numPlaces
}

func keepOf(a env.Action) Card { return Price2 + Card(a-firstKeep) }

func actionNames() []string {
	names := make([]string, Pass+1)
	names[Done], names[Pass] = "done", "pass"
	for n := 1; n <= maxCoins; n++ {
		names[Buy(n)], names[Sell(n)] = fmt.Sprintf("buy_%d", n), fmt.Sprintf("sell_%d", n)
	}
	for c := Hodl; c <= CancelOrder; c++ {
		names[Play(c)] = "play_" + c.String()
	}
	names[Target(0)] = "target_self"
	for left := 1; left < maxPlayers; left++ {
		names[Target(left)] = fmt.Sprintf("target_left_%d", left)
	}
	for price := lowPrice; price <= highPrice; price += bill {
		names[SetPrice(price)] = fmt.Sprintf("set_price_%d", price)
	}
	for a := firstReturn; a < firstKeep; a++ {
		coin, place := returnOf(a)
		names[a] = fmt.Sprintf("return_%s_%s", coin, placeNames[place])
	}
	for c := Price2; c <= TaxRaid; c++ {
		names[Keep(c)] = "keep_" + c.String()
	}
	return names
}
