package trash

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/obs"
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
	obs.Segment("decision", atDecision, atTop,
		"1 for `draw`; 1 for `slot`; 1 if a card is in hand", "decision", "hand"),
	obs.Segment("top_discard", atTop, atTopUse,
		"one-hot from Ace to King, then Joker", "top_discard"),
	obs.Segment("top_use", atTopUse, atSeats,
		"1 if the observer can place the top discard; 1 if the next seat can", "top_discard", "layouts"),
	obs.Segment("layouts", atSeats, atScarcity,
		"22 for each of 6 seats, from the observer leftwards, zeros if absent: for slots 1 to 10, 1 if face down; for slots 1 to 10, 1 if it holds a wild; slots / 10; face-down slots / 10", "layouts", "seat"),
	obs.Segment("scarcity", atScarcity, atWilds,
		"for slots 1 to 10, if the observer's is face down: copies of its number in sight / decks / 2. In sight are the face-up slots, and the top discard or all open discards", "layouts", "top_discard", "discards"),
	obs.Segment("wilds_placed", atWilds, atDiscards,
		"wilds in all layouts / decks / 4", "layouts"),
	obs.Segment("discards", atDiscards, atPiles,
		"from Ace to King, then Joker: copies in the open discards / decks / 4", "discards"),
	obs.Segment("piles", atPiles, atStarter,
		"each / decks / 52", "stock_size", "discard_size"),
	obs.Segment("starter", atStarter, atFirstOut,
		"one-hot of 1 to 5 places to the observer's left; zeros for the observer", "starter"),
	obs.Segment("first_out", atFirstOut, atMatch,
		"one-hot of 0 to 5 places to the observer's left; zeros for nobody", "first_out"),
	obs.Segment("match", atMatch, atRules,
		"1 for `ladder`; 1 for `hands`; under `hands`, 1 / (hands - round + 1)", "rules.match", "rules.hands", "round"),
	obs.Segment("rules", atRules, numInputs,
		"1 for each of: J not wild, Q wild, K wild, jokers, swap_wilds off, king_redraw, initial_discard, open_discards, allow_pass, last_turn; then (decks - 1) / 2",
		"rules.wilds", "rules.jokers", "rules.swap_wilds", "rules.king_redraw", "rules.initial_discard",
		"rules.open_discards", "rules.allow_pass", "rules.last_turn", "rules.decks"),
}
