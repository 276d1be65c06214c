// Package traders is Trash Traders: players buy and sell coins at a moving price until the Rug
// Pull is drawn, and whoever then has the least cash wins.
//
// Importing the package registers the game as "traders". The rules are in docs/games/traders.md.
package traders

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/env/internal/packed"
)

const (
	bill      = 2 // all cash comes in $2 bills
	startCash = 8
	lowPrice  = 2
	highPrice = 8
	numPrices = highPrice / bill
	chartSize = 3 // cards that Chart Analysis shows
)

// The limits within which one layout fits all rules.
const (
	minPlayers = 2
	maxPlayers = 6
	maxCopies  = 20  // of one card
	maxCards   = 120 // of all kinds
	maxCoins   = 32
)

// Preset is a way to set the table up.
type Preset uint8

// The presets.
const (
	Standard Preset = iota // five cards each, and the Rug Pull anywhere
	Classic                // three cards each, and the Rug Pull in the lower half
)

var presetNames = enum.Names[Preset]{"standard", "classic"}

// Rules are the options in force.
type Rules struct {
	Players    int8   `json:"players"`
	Preset     Preset `json:"preset"`
	Cards      Counts `json:"cards"` // every card in the box, the starting $2 and the Rug Pull too
	PlainCoins int8   `json:"plain_coins"`
	StopLosses int8   `json:"stop_losses"`
}

var defaults = Rules{
	Cards: Counts{
		Hodl: 4, FUD: 3, Shill: 2, ChartAnalysis: 3, ServerDown: 2, PriceRigging: 2, Swap: 3, HighGasFees: 3, Rewind: 2,
		Meme: 10, FakeNews: 3, CancelOrder: 4,
		Price2: 4, Price4: 4, Price6: 4, Price8: 4,
		ScamRumours: 4, Airdrop: 3, TaxRaid: 2, RugPull: 1,
	},
	PlainCoins: 15,
	StopLosses: 5,
}

func (r *Rules) handSize() int {
	if r.Preset == Classic {
		return 3
	}
	return 5
}

func (r *Rules) coins() int { return int(r.PlainCoins) + int(r.StopLosses) }

// marketSize returns the size of the deck after the deal, which takes the hands and the starting $2.
func (r *Rules) marketSize() int { return r.Cards.sum(Hodl, RugPull) - int(r.Players)*r.handSize() - 1 }

// rugPlaces returns how many places, from the bottom of a deck of this size, may hold the Rug Pull.
func (r *Rules) rugPlaces(deck int) int {
	if r.Preset == Classic {
		return min(deck, (r.marketSize()-1)/2+1)
	}
	return deck
}

// check refuses rules whose numbers are each in range, but do not fit together.
// It names the cards and the coins as the caller's user knows them.
func (r *Rules) check(cards, coins string) error {
	have, need, total := r.Cards.sum(Hodl, CancelOrder), int(r.Players)*r.handSize(), r.Cards.sum(Hodl, RugPull)
	return cmp.Or(
		check.That(have >= need, "%s: %d players with %d cards each need %d action, meme and reactive cards, but there are %d", cards, r.Players, r.handSize(), need, have),
		check.That(total <= maxCards, "%s: there are %d cards with the prices and the Rug Pull, but there can be at most %d", cards, total, maxCards),
		check.That(r.coins() >= 1 && r.coins() <= maxCoins, "%s: there are %d coins, but there must be 1 to %d", coins, r.coins(), maxCoins),
	)
}

func init() {
	env.Register(env.Definition{
		ID:      "traders",
		Aliases: []string{"trash-traders"},
		Title:   "Trash Traders",
		Summary: "Trade worthless coins at a moving price, and hold the least cash when the rug is pulled.",
		New:     newGame,
	})
}

func newGame(o *env.Options) (env.Game, error) {
	r := defaults
	r.Players = int8(o.Int("players", minPlayers, minPlayers, maxPlayers, "The number of players."))
	r.Preset = Preset(o.Choice("preset", presetNames, "Standard deals 5 cards and hides the Rug Pull anywhere; classic deals 3 and hides it in the lower half."))
	memes := o.Bool("memes", true, "Whether the meme cards are in the game.")
	if !memes {
		r.Cards.Meme = 0
	}
	prices := o.Int("prices", int(defaults.Cards.Price2), 1, maxCopies, "Copies of each price card, the starting $2 among them.")
	copies := r.Cards.byCard()
	for c := Price2; c <= Price8; c++ {
		least := packed.Bit(c == Price2) // the starting price
		copies[c] = int8(o.Int("prices."+strconv.Itoa(c.Price()), prices, least, maxCopies, fmt.Sprintf("Copies of the $%d card, if not as many as `prices` says.", c.Price())))
	}
	for c := Hodl; c < RugPull; c++ {
		if c.Price() == 0 {
			copies[c] = int8(o.Int("cards."+c.String(), int(copies[c]), 0, maxCopies, fmt.Sprintf("Copies of the %s card.", c.title())))
		}
	}
	r.PlainCoins = int8(o.Int("cards.coin", int(defaults.PlainCoins), 0, maxCoins, "Plain coins in the pile."))
	r.StopLosses = int8(o.Int("cards.stop_loss", int(defaults.StopLosses), 0, maxCoins, "Stop Losses in the pile."))

	if !memes && r.Cards.Meme > 0 {
		return nil, fmt.Errorf("rule cards.meme: it is %d, but memes=false takes them all out; drop one of the two", r.Cards.Meme)
	}
	if err := r.check("rule cards", "rules cards.coin and cards.stop_loss"); err != nil {
		return nil, err
	}
	return &game{rules: r, spec: env.Spec{
		ID: "traders", Players: int(r.Players), Rules: o.Resolved(), Payoff: env.Win,
		RulesVersion: 1, LayoutVersion: 1, Segments: segments, Actions: actionNames(),
	}}, nil
}

type game struct {
	rules Rules
	spec  env.Spec
}

func (g *game) Spec() env.Spec { return g.spec }

func (g *game) NewState() env.State { return &state{game: g} }

func (g *game) NewView() env.View {
	return &View{KnownCards: make([]Card, 0, chartSize), KnownCoins: make([]Coin, 0, maxCoins)}
}
