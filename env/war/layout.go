package war

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/obs"
)

const (
	numOpponents = MaxPlayers - 1
	numTargets   = numOpponents * NumWalls
	handLevels   = 3                     // inputs for each kind in the hand
	maxLoad      = MaxVolley * maxDamage // the damage of the strongest volley
	wallInputs   = WallStrength + 1
	seatInputs   = NumWalls + 2
	queueInputs  = MaxPlayers*NumWalls + maxDamage + MaxPlayers
)

// Where each segment starts.
const (
	atDecision  = 0
	atHand      = atDecision + int(DecideTarget) + 1
	atTrash     = atHand + NumKinds*handLevels
	atVolley    = atTrash + HandSize
	atWalls     = atVolley + maxLoad
	atSeats     = atWalls + MaxPlayers*NumWalls*wallInputs
	atTells     = atSeats + MaxPlayers*seatInputs
	atPlayers   = atTells + numOpponents*NumTells
	atLiving    = atPlayers + MaxPlayers - minPlayers
	atRight     = atLiving + MaxPlayers - minPlayers
	atActive    = atRight + numOpponents - 1
	atPiece     = atActive + numOpponents
	atFollowing = atPiece + maxDamage
	atAimed     = atFollowing + maxDamage
	atSender    = atAimed + NumWalls + WallStrength
	atDanger    = atSender + MaxPlayers
	atQueue     = atDanger + NumWalls + 3
	atLoaded    = atQueue + (MaxVolley-1)*queueInputs
	atLoad      = atLoaded + maxDamage*MaxVolley
	atReach     = atLoad + maxLoad
	atFells     = atReach + numOpponents
	atSurely    = atFells + numTargets
	atNeed      = atSurely + numTargets
	atBurn      = atNeed + WallStrength
	atUnseen    = atBurn + maxDamage + 1
	atPiles     = atUnseen + NumKinds
	atRedraw    = atPiles + maxTorches
	atDeck      = atRedraw + 1
	numInputs   = atDeck + 2*NumKinds
)

var segments = []env.Segment{
	obs.Segment("decision", atDecision, atHand,
		"One-hot: defend, mend, burn, attack, load, discard, target, and target for a Mace.", "decision"),
	obs.Segment("hand", atHand, atTrash,
		"For each kind: holds one or more, holds two or more, and the number held beyond two.", "hand.kind"),
	obs.Segment("trash", atTrash, atVolley,
		"One-hot of the number of Trash cards held, 1 to 5.", "hand.kind"),
	obs.Segment("volley", atVolley, atWalls,
		"One-hot of the damage of the three biggest Trash cards held, 1 to 9.", "hand.kind"),
	obs.Segment("walls", atWalls, atSeats,
		"For each seat and standing wall: one-hot of its damage, 0 to 3, then its Trash 1 pieces / 2.", "seat", "seats.walls.fallen", "seats.walls.damage", "seats.walls.pieces"),
	obs.Segment("seats", atSeats, atTells,
		"For each seat that is in: one-hot of its standing walls, 1 to 3; the damage that would fell them all / 12; (5 - cards) / 4.", "seats.walls.fallen", "seats.walls.damage", "seats.cards"),
	obs.Segment("tells", atTells, atPlayers,
		"For each of seats 1 to 4 that is in, and each tell: its count cubed / 512.", "seats.tells"),
	obs.Segment("players", atPlayers, atLiving,
		"One-hot of the number of players, 3 to 5.", "rules.players"),
	obs.Segment("living", atLiving, atRight,
		"One-hot of the number of players still in, 3 to 5.", "seats.walls.fallen"),
	obs.Segment("right", atRight, atActive,
		"One-hot of the last seat that is in, which a Mace right reaches, 2 to 4.", "seats.walls.fallen"),
	obs.Segment("active", atActive, atPiece,
		"One-hot of the active seat, 1 to 4.", "active"),
	obs.Segment("piece", atPiece, atFollowing,
		"One-hot of the damage of the first attack's first piece, 1 to 3.", "attacks.pieces.kind"),
	obs.Segment("following", atFollowing, atAimed,
		"The number of its other pieces with damage 1, 2 and 3.", "attacks.pieces.kind"),
	obs.Segment("aimed", atAimed, atSender,
		"While it has pieces: one-hot of its wall, then one-hot of that wall's damage, 0 to 3.", "attacks.wall"),
	obs.Segment("sender", atSender, atDanger,
		"While it has pieces: one-hot of its sender, 0 to 4.", "attacks.sender"),
	obs.Segment("danger", atDanger, atQueue,
		"For each wall of its target, whether the first piece would fell it. Then whether the aimed wall would fall to the first piece, to all the pieces, and to the other pieces alone.", "attacks.pieces.kind", "attacks.wall"),
	obs.Segment("queue", atQueue, atLoaded,
		"For each of two waiting attacks: one-hots of 3 x target + wall (15), damage (3) and sender (5).", "attacks.target", "attacks.wall", "attacks.pieces.kind", "attacks.sender"),
	obs.Segment("loaded", atLoaded, atLoad,
		"For damage 1, 2 and 3: whether at least one, two and three such pieces are loaded.", "loaded.kind"),
	obs.Segment("load", atLoad, atReach,
		"One-hot of the damage loaded, 1 to 9.", "loaded.kind"),
	obs.Segment("reach", atReach, atFells,
		"One-hot of the seat that the Mace reaches, 1 to 4.", "reach"),
	obs.Segment("fells", atFells, atSurely,
		"For each wall of seats 1 to 4, whether the Trash at stake would fell it: what is loaded, else the piece being defended, else the biggest Trash held.", "loaded.kind", "attacks.pieces.kind", "hand.kind"),
	obs.Segment("fells_surely", atSurely, atNeed,
		"The same for what is loaded without its biggest piece.", "loaded.kind"),
	obs.Segment("need", atNeed, atBurn,
		"One-hot of the least damage that would fell an opponent's wall, less what is loaded, 1 to 4.", "seats.walls.damage", "loaded.kind"),
	obs.Segment("burn", atBurn, atUnseen,
		"One-hot of the Burn value left, 1 to 3, then whether a piece has been burnt.", "burn_left", "burnt"),
	obs.Segment("unseen", atUnseen, atPiles,
		"For each kind: 4 x its share of the cards in the draw pile and the other hands.", "recycle", "torched", "rules.deck.card", "rules.deck.copies"),
	obs.Segment("piles", atPiles, atRedraw,
		"The draw pile's size / 100, then one-hot of the torch phase: 2, and 3 or more.", "draw_pile", "torch_phase"),
	obs.Segment("redraw", atRedraw, atDeck,
		"1 for immediate.", "rules.redraw"),
	obs.Segment("deck", atDeck, numInputs,
		"For each kind, its copies, and then for each kind, the torches on all its copies: each less the standard deck's, / 16.", "rules.deck"),
}
