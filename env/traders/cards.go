package traders

import (
	"unsafe"

	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Card is a kind of card. The five designs of meme are one kind.
type Card uint8

// The cards. Hodl to CancelOrder are hand cards, and of those Hodl to Meme are played in the
// action step. Price2 to TaxRaid resolve as they are drawn.
const (
	NoCard Card = iota
	Hodl
	FUD
	Shill
	ChartAnalysis
	ServerDown
	PriceRigging
	Swap
	HighGasFees
	Rewind
	Meme
	FakeNews
	CancelOrder
	Price2
	Price4
	Price6
	Price8
	ScamRumours
	Airdrop
	TaxRaid
	RugPull
	numCards
)

var (
	cardNames = enum.Names[Card]{
		"none", "hodl", "fud", "shill", "chart_analysis", "server_down", "price_rigging", "swap", "high_gas_fees", "rewind", "meme",
		"fake_news", "cancel_order", "price_2", "price_4", "price_6", "price_8", "scam_rumours", "airdrop", "tax_raid", "rug_pull",
	}
	cardTitles = enum.Names[Card]{
		"no card", "Hodl", "FUD", "Shill", "Chart Analysis", "Server Down", "Price Rigging", "Swap", "High Gas Fees", "Rewind", "meme",
		"Fake News", "Cancel Order", "price $2", "price $4", "price $6", "price $8", "Scam Rumours", "Airdrop", "Tax Raid", "Rug Pull",
	}
)

// Price returns the dollars on a price card, and 0 for any other.
func (c Card) Price() int {
	if c < Price2 || c > Price8 {
		return 0
	}
	return bill * int(c-Price2+1)
}

func (c Card) title() string { return cardTitles.String(c) }

func (c Card) isHandCard() bool { return c >= Hodl && c <= CancelOrder }

func (c Card) isPlayable() bool { return c >= Hodl && c <= Meme }

func (c Card) resolvesOnDraw() bool { return c >= Price2 && c <= TaxRaid }

func (c Card) targetsAnyone() bool { return c == FUD || c == Shill || c == Meme }

func (c Card) targetsAnother() bool { return c == Swap || c == HighGasFees }

func (c Card) needsTarget() bool { return c.targetsAnyone() || c.targetsAnother() }

func (c Card) needsPrice() bool { return c == PriceRigging || c == Rewind }

// perPlay returns how many copies one play takes.
func (c Card) perPlay() int8 {
	if c == Meme {
		return 2
	}
	return 1
}

// Counts holds a number for each kind of card. Its JSON leaves out the zeros.
type Counts struct {
	_             int8 // the place of NoCard: the fields are in the order of the cards
	Hodl          int8 `json:"hodl,omitempty"`
	FUD           int8 `json:"fud,omitempty"`
	Shill         int8 `json:"shill,omitempty"`
	ChartAnalysis int8 `json:"chart_analysis,omitempty"`
	ServerDown    int8 `json:"server_down,omitempty"`
	PriceRigging  int8 `json:"price_rigging,omitempty"`
	Swap          int8 `json:"swap,omitempty"`
	HighGasFees   int8 `json:"high_gas_fees,omitempty"`
	Rewind        int8 `json:"rewind,omitempty"`
	Meme          int8 `json:"meme,omitempty"`
	FakeNews      int8 `json:"fake_news,omitempty"`
	CancelOrder   int8 `json:"cancel_order,omitempty"`
	Price2        int8 `json:"price_2,omitempty"`
	Price4        int8 `json:"price_4,omitempty"`
	Price6        int8 `json:"price_6,omitempty"`
	Price8        int8 `json:"price_8,omitempty"`
	ScamRumours   int8 `json:"scam_rumours,omitempty"`
	Airdrop       int8 `json:"airdrop,omitempty"`
	TaxRaid       int8 `json:"tax_raid,omitempty"`
	RugPull       int8 `json:"rug_pull,omitempty"`
}

// Of returns the number for one card.
func (n *Counts) Of(c Card) int { return int(n.byCard()[c]) }

// byCard returns the same bytes as an array, so that JSON has names and play has an index.
// It compiles only while the sizes agree.
func (n *Counts) byCard() *[numCards]int8 {
	return (*[unsafe.Sizeof(Counts{})]int8)(unsafe.Pointer(n))
}

// from packs the counts of eight cards.
func (n *Counts) from(first Card) packed.Counts { return packed.Of((*[8]int8)(n.byCard()[first:])) }

// same is quicker than ==, which would be a call.
func (n *Counts) same(o *Counts) bool {
	return n.from(Hodl) == o.from(Hodl) && n.from(Hodl+8) == o.from(Hodl+8) && n.from(RugPull-7) == o.from(RugPull-7)
}

// sum adds up the cards from first to last.
func (n *Counts) sum(first, last Card) (total int) {
	for _, copies := range n.byCard()[first : last+1] {
		total += int(copies)
	}
	return total
}

// appendTo appends every copy of the cards from first to last.
func (n *Counts) appendTo(dst []Card, first, last Card) []Card {
	for c := first; c <= last; c++ {
		for range n.Of(c) {
			dst = append(dst, c)
		}
	}
	return dst
}

// Coin is a kind of coin.
type Coin uint8

// The kinds of coin.
const (
	Plain Coin = iota
	StopLoss
	UnknownCoin // face down to this seat
)

var coinNames = enum.Names[Coin]{"plain", "stop_loss", "unknown"}

func (c Coin) title() string { return [...]string{"plain coin", "Stop Loss", "unknown coin"}[c] }
