package trash

import (
	"math/bits"

	"github.com/trashgym/trashgym/env"
)

// The inputs of one seat.
const (
	seatDown    = 0
	seatCovered = seatDown + maxSlots
	seatSize    = seatCovered + maxSlots
	seatLeft    = seatSize + 1
	seatInputs  = seatLeft + 1
)

// Where each segment starts.
const (
	atDecision = 0
	atTop      = atDecision + 3
	atTopUse   = atTop + numKinds
	atSeats    = atTopUse + 2
	atScarcity = atSeats + maxPlayers*seatInputs
	atWilds    = atScarcity + maxSlots
	atDiscards = atWilds + 1
	atPiles    = atDiscards + numKinds
	atStarter  = atPiles + 2
	atFirstOut = atStarter + maxPlayers - 1
	atMatch    = atFirstOut + maxPlayers
	atRules    = atMatch + 3
	numInputs  = atRules + 11
)

var segments = []env.Segment{
	{Name: "decision", Size: atTop - atDecision, Fields: []string{"decision", "hand"},
		Encoding: "1 for `draw`; 1 for `slot`; 1 if a card is in hand"},
	{Name: "top_discard", Size: atTopUse - atTop, Fields: []string{"top_discard"},
		Encoding: "one-hot from Ace to King, then Joker"},
	{Name: "top_use", Size: atSeats - atTopUse, Fields: []string{"top_discard", "layouts"},
		Encoding: "1 if the observer can place the top discard; 1 if the next seat can"},
	{Name: "layouts", Size: atScarcity - atSeats, Fields: []string{"layouts", "seat"},
		Encoding: "22 for each of 6 seats, from the observer leftwards, zeros if absent: for slots 1 to 10, 1 if face down; for slots 1 to 10, 1 if it holds a wild; slots / 10; face-down slots / 10"},
	{Name: "scarcity", Size: atWilds - atScarcity, Fields: []string{"layouts", "top_discard", "discards"},
		Encoding: "for slots 1 to 10, if the observer's is face down: copies of its number in sight / decks / 2. In sight are the face-up slots, and the top discard or all open discards"},
	{Name: "wilds_placed", Size: atDiscards - atWilds, Fields: []string{"layouts"},
		Encoding: "wilds in all layouts / decks / 4"},
	{Name: "discards", Size: atPiles - atDiscards, Fields: []string{"discards"},
		Encoding: "from Ace to King, then Joker: copies in the open discards / decks / 4"},
	{Name: "piles", Size: atStarter - atPiles, Fields: []string{"stock_size", "discard_size"},
		Encoding: "each / decks / 52"},
	{Name: "starter", Size: atFirstOut - atStarter, Fields: []string{"starter"},
		Encoding: "one-hot of 1 to 5 places to the observer's left; zeros for the observer"},
	{Name: "first_out", Size: atMatch - atFirstOut, Fields: []string{"first_out"},
		Encoding: "one-hot of 0 to 5 places to the observer's left; zeros for nobody"},
	{Name: "match", Size: atRules - atMatch, Fields: []string{"rules.match", "rules.hands", "round"},
		Encoding: "1 for `ladder`; 1 for `hands`; under `hands`, 1 / (hands - round + 1)"},
	{Name: "rules", Size: numInputs - atRules,
		Fields: []string{"rules.wilds", "rules.jokers", "rules.swap_wilds", "rules.king_redraw", "rules.initial_discard",
			"rules.open_discards", "rules.allow_pass", "rules.last_turn", "rules.decks"},
		Encoding: "1 for each of: J not wild, Q wild, K wild, jokers, swap_wilds off, king_redraw, initial_discard, open_discards, allow_pass, last_turn; then (decks - 1) / 2"},
}

// perDeck stands in for a division.
var perDeck = [maxDecks + 1]float32{1: 1, 1.0 / 2, 1.0 / 3}

// scarcityCodes holds, for each number of decks, the inputs for two counts of four bits.
var scarcityCodes = func() (codes [maxDecks + 1][256][2]float32) {
	for decks, scale := range perDeck {
		for n := range codes[decks] {
			codes[decks][n] = [2]float32{float32(n%16) * (scale * 0.5), float32(n/16) * (scale * 0.5)}
		}
	}
	return codes
}()

var flags = [2]float32{0, 1}

func flag(on bool) float32 {
	n := 0
	if on {
		n = 1
	}
	return flags[n]
}

// Encode overwrites dst with the observation.
func (v *View) Encode(dst []float32) {
	clear(dst)
	x := (*[numInputs]float32)(dst)
	x[atDecision], x[atDecision+1], x[atDecision+2] = flag(v.Decision == DecideDraw), flag(v.Decision == DecidePlace), flag(v.Hand != NoCard)
	if top := v.TopDiscard; top != NoCard {
		next := v.Seat + 1
		if next == len(v.Layouts) {
			next = 0
		}
		x[atTop+int(top-Ace)] = 1
		x[atTopUse], x[atTopUse+1] = flag(v.CanPlace(v.Seat, top)), flag(v.CanPlace(next, top))
	}
	v.encodeCards(x)
	if away := v.fromObserver(v.Starter); away > 0 {
		x[atStarter+away-1] = 1
	}
	if v.FirstOut != env.NoSeat {
		x[atFirstOut+v.fromObserver(v.FirstOut)] = 1
	}
	v.encodeRules(x)
}

func (v *View) encodeCards(x *[numInputs]float32) {
	var numbers uint64 // four bits for each number: its copies in sight, of which there are at most 12
	var down [maxPlayers]uint16
	wilds := 0
	for seat, slots := range v.Layouts {
		b, y := readSlots(slots), x[atSeats+v.fromObserver(seat)*seatInputs:][:seatInputs]
		down[seat] = b.at(downAt)
		writeBits((*[maxSlots]float32)(y[seatDown:]), b.at(downAt))
		writeBits((*[maxSlots]float32)(y[seatCovered:]), b.at(coveredAt))
		y[seatSize] = float32(len(slots)) * (1.0 / maxSlots)
		y[seatLeft] = float32(bits.OnesCount16(b.at(downAt))) * (1.0 / maxSlots)
		numbers += nibbles(b.at(filledAt))
		wilds += bits.OnesCount16(b.at(coveredAt))
	}
	if !v.Rules.OpenDiscards {
		numbers += 1 << (4 * uint(v.TopDiscard-Ace))
	}
	scale := perDeck[v.Rules.Decks]
	for i, n := range v.Discards {
		numbers += uint64(n) << (4 * i)
		x[atDiscards+i] = float32(n) * (scale * (1.0 / suits))
	}
	codes := &scarcityCodes[v.Rules.Decks]
	numbers &= 15 * nibbles(down[v.Seat])
	for i := 0; i < maxSlots; i += 2 {
		*(*[2]float32)(x[atScarcity+i:][:2]) = codes[uint8(numbers)]
		numbers >>= 8
	}
	x[atWilds] = float32(wilds) * (scale * (1.0 / suits))
	perCard := scale * (1 / float32(numRanks*suits))
	x[atPiles], x[atPiles+1] = float32(v.StockSize)*perCard, float32(v.DiscardSize)*perCard
}

func (v *View) encodeRules(x *[numInputs]float32) {
	r := &v.Rules
	switch r.Match {
	case Ladder:
		x[atMatch] = 1
	case Hands:
		x[atMatch+1], x[atMatch+2] = 1, 1/float32(r.Hands-v.Round+1)
	}
	wild := r.wild()
	y := x[atRules:]
	y[0], y[1], y[2], y[3], y[4] = flag(!wild.has(Jack)), flag(wild.has(Queen)), flag(wild.has(King)), flag(r.Jokers), flag(!r.SwapWilds)
	y[5], y[6], y[7], y[8], y[9] = flag(r.KingRedraw), flag(r.InitialDiscard), flag(r.OpenDiscards), flag(r.AllowPass), flag(r.LastTurn)
	x[numInputs-1] = float32(r.Decks-1) * 0.5
}
