package trash

import (
	"math/bits"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/obs"
)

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

// Encode overwrites dst with the observation.
func (v *View) Encode(dst []float32) {
	clear(dst)
	x := (*[numInputs]float32)(dst)
	x[atDecision], x[atDecision+1], x[atDecision+2] = obs.Flag(v.Decision == DecideDraw), obs.Flag(v.Decision == DecidePlace), obs.Flag(v.Hand != NoCard)
	if top := v.TopDiscard; top != NoCard {
		next := clockwise.Seat(v.Seat, 1, len(v.Layouts))
		x[atTop+int(top-Ace)] = 1
		x[atTopUse], x[atTopUse+1] = obs.Flag(v.CanPlace(v.Seat, top)), obs.Flag(v.CanPlace(next, top))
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
	y[0], y[1], y[2], y[3], y[4] = obs.Flag(!wild.has(Jack)), obs.Flag(wild.has(Queen)), obs.Flag(wild.has(King)), obs.Flag(r.Jokers), obs.Flag(!r.SwapWilds)
	y[5], y[6], y[7], y[8], y[9] = obs.Flag(r.KingRedraw), obs.Flag(r.InitialDiscard), obs.Flag(r.OpenDiscards), obs.Flag(r.AllowPass), obs.Flag(r.LastTurn)
	x[numInputs-1] = float32(r.Decks-1) * 0.5
}
