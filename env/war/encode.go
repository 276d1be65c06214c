package war

import (
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/clockwise"
	"github.com/trashgym/trashgym/env/internal/obs"
	"github.com/trashgym/trashgym/env/internal/packed"
)

type tensor = [numInputs]float32

// Encode writes the observation that layout.go describes. Seats count from the observer.
func (v *View) Encode(dst []float32) {
	x := (*tensor)(dst)
	clear(dst)
	// seen counts, by kind, the cards in sight that are in no pile and on no wall.
	var seen [NumKinds]int8

	stake := v.encodeHand(x, &seen)
	if len(v.Attacks) > 0 {
		stake = v.encodeAttacks(x, &seen)
	}
	load, biggest := v.encodeLoaded(x, &seen)
	if load > 0 {
		stake = load
	}
	need, onWalls := v.encodeSeats(x, stake, load-biggest)
	need -= load
	x[atNeed+(need-1)&(WallStrength-1)] = obs.Flag(uint(need-1) < WallStrength)
	v.encodeTurn(x)
	v.encodePiles(x, &seen, onWalls)
}

// offset returns how many places to the left of the observer a seat is.
func (v *View) offset(seat int) int { return clockwise.Places(v.Seat, seat, len(v.Seats)) }

// heldCodes holds the inputs for each number of copies in hand.
var heldCodes = [8][handLevels]float32{1: {1}, {1, 1}, {1, 1, 1}, {1, 1, 2}, {1, 1, 3}}

// volleys holds, for each number of Trash 1, 2 and 3 in hand, the damage of the biggest piece and
// of the best volley.
var volleys = func() (t [8][8][8]struct{ biggest, best uint8 }) {
	for i := range 8 * 8 * 8 {
		ones, twos, threes := i/64, i/8%8, i%8
		// Each of the biggest pieces counts once for every level of damage that it reaches.
		damage := func(pieces int) uint8 {
			return uint8(min(threes, pieces) + min(threes+twos, pieces) + min(threes+twos+ones, pieces))
		}
		t[ones][twos][threes].biggest, t[ones][twos][threes].best = damage(1), damage(MaxVolley)
	}
	return t
}()

// encodeHand returns the damage of the biggest Trash held. It needs seen to be empty.
func (v *View) encodeHand(x *tensor, seen *[NumKinds]int8) (biggest int) {
	hand := (*[NumKinds * handLevels]float32)(x[atHand:])
	for _, c := range v.Hand {
		k := uint(c.Kind % NumKinds)
		seen[k]++
		*(*[handLevels]float32)(hand[k*handLevels:][:handLevels]) = heldCodes[seen[k]&7]
	}
	ones, twos, threes := int(seen[Trash1]&7), int(seen[Trash2]&7), int(seen[Trash3]&7)
	volley := &volleys[ones][twos][threes]
	if volley.best > 0 {
		x[atTrash+ones+twos+threes-1], x[atVolley+int(volley.best)-1] = 1, 1
	}
	return int(volley.biggest)
}

// encodeAttacks returns the damage of the piece being defended.
func (v *View) encodeAttacks(x *tensor, seen *[NumKinds]int8) (damage int) {
	for i := 1; i < len(v.Attacks); i++ {
		a, slot := &v.Attacks[i], x[atQueue+(i-1)*queueInputs:]
		k := a.Pieces[0].Kind
		slot[v.offset(a.Target)*NumWalls+a.Wall] = 1
		slot[MaxPlayers*NumWalls+int(k)] = 1
		slot[MaxPlayers*NumWalls+maxDamage+v.offset(a.Sender)] = 1
		seen[k]++
	}
	front := &v.Attacks[0]
	if len(front.Pieces) == 0 {
		return 0
	}
	first, rest := front.Pieces[0].Kind, 0
	x[atPiece+int(first)] = 1
	seen[first]++
	for _, c := range front.Pieces[1:] {
		x[atFollowing+int(c.Kind)]++
		seen[c.Kind]++
		rest += c.Kind.Value()
	}
	damage = first.Value()
	var borne [NumWalls]int
	for w := range NumWalls {
		borne[w] = int(v.Seats[front.Target].Walls[w].Damage)
		x[atDanger+w] = obs.Flag(borne[w]+damage >= WallStrength)
	}
	aimed := borne[front.Wall]
	x[atAimed+front.Wall] = 1
	x[atAimed+NumWalls+aimed] = 1
	x[atSender+v.offset(front.Sender)] = 1
	x[atDanger+NumWalls] = obs.Flag(aimed+damage >= WallStrength)
	x[atDanger+NumWalls+1] = obs.Flag(aimed+damage+rest >= WallStrength)
	x[atDanger+NumWalls+2] = obs.Flag(aimed+rest >= WallStrength)
	return damage
}

// encodeLoaded returns the damage of all the loaded pieces, and of the biggest.
func (v *View) encodeLoaded(x *tensor, seen *[NumKinds]int8) (load, biggest int) {
	if len(v.Loaded) == 0 {
		return 0, 0
	}
	var copies [maxDamage]int
	for _, c := range v.Loaded {
		x[atLoaded+int(c.Kind)*MaxVolley+copies[c.Kind]] = 1
		copies[c.Kind]++
		seen[c.Kind]++
		load, biggest = load+c.Kind.Value(), max(biggest, c.Kind.Value())
	}
	x[atLoad+load-1] = 1
	return load, biggest
}

// cubes weighs a tell. It falls quickly with the first cards drawn, as does what the tell says of the hand.
var cubes = packed.NewLookup(func(n int) float32 { return float32(n*n*n) / (freshTell * freshTell * freshTell) })

// wallFlags holds the inputs for each set of a seat's walls.
var wallFlags = [allWalls + 1][NumWalls]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}

// encodeSeats marks the walls that stake and sure would fell. It returns the least damage that
// would fell an opponent's wall, and the pieces on all walls by kind.
func (v *View) encodeSeats(x *tensor, stake, sure int) (need int, pieces packed.Counts) {
	var seats [MaxPlayers]*Seat // from the observer
	var codes [MaxPlayers]*wallCode
	players := min(len(v.Seats), MaxPlayers)
	for left := range players {
		p := &v.Seats[clockwise.Seat(v.Seat, left, players)]
		seats[left], codes[left] = p, &wallCodes[wallCodeIndex(p.Walls[0].shape(), p.Walls[1].shape(), p.Walls[2].shape())]
	}
	living := 0
	for left, code := range codes[:players] {
		living, pieces = living+int(code.stands), pieces+code.pieces
		*(*[len(code.walls)]float32)(x[atWalls+left*len(code.walls):][:len(code.walls)]) = code.walls
		*(*[len(code.summary)]float32)(x[atSeats+left*seatInputs:][:len(code.summary)]) = code.summary
		x[atSeats+left*seatInputs+len(code.summary)] = packed.Whole[uint8(HandSize-seats[left].Cards)*code.stands] * 0.25
	}
	last, need := 0, math.MaxInt8
	for i, code := range codes[1:players] {
		if code.stands == 0 {
			continue
		}
		last, need = i+1, min(need, int(code.need))
		*(*[NumWalls]float32)(x[atFells+i*NumWalls:][:NumWalls]) = wallFlags[code.felled[stake]&uint8(allWalls)]
		*(*[NumWalls]float32)(x[atSurely+i*NumWalls:][:NumWalls]) = wallFlags[code.felled[sure]&uint8(allWalls)]
		cubes.Spread((*[NumTells]float32)(x[atTells+i*NumTells:][:NumTells]), seats[i+1].Tells.counts())
	}
	if living > minPlayers {
		x[atLiving+living-minPlayers-1] = 1
	}
	if last > 1 {
		x[atRight+last-2] = 1
	}
	return need, pieces
}

func (v *View) encodeTurn(x *tensor) {
	if v.Decision != NoDecision {
		maced := packed.Bit(v.Decision == DecideTarget) & packed.Bit(len(v.Attacks) > 0)
		x[atDecision+int(v.Decision)-1+maced] = 1
	}
	if v.Active != env.NoSeat && v.Active != v.Seat {
		x[atActive+v.offset(v.Active)-1] = 1
	}
	if v.Reach != env.NoSeat && v.Reach != v.Seat {
		x[atReach+v.offset(v.Reach)-1] = 1
	}
	if v.BurnLeft > 0 {
		x[atBurn+v.BurnLeft-1] = 1
	}
	x[atBurn+maxDamage] = obs.Flag(v.Burnt)
	if v.Rules.Players > minPlayers {
		x[atPlayers+v.Rules.Players-minPlayers-1] = 1
	}
	x[atRedraw] = obs.Flag(v.Rules.Redraw == RedrawImmediate)
}

// unseenWeight is what one of so many unseen cards adds to its input.
var unseenWeight = func() (weights [math.MaxUint8 + 1]float32) {
	for n := 1; n < len(weights); n++ {
		weights[n] = 4 / float32(n)
	}
	return weights
}()

// standardCopies counts the standard deck, whose rows are the kinds.
var standardCopies = func() (copies [NumKinds]int8) {
	for k, row := range standardDeck {
		copies[k] = row.Copies
	}
	return copies
}()

// low packs the counts of the first eight kinds, and high those of the rest.
func low(c *[NumKinds]int8) packed.Counts  { return packed.Of((*[8]int8)(c[:])) }
func high(c *[NumKinds]int8) packed.Counts { return packed.Of((*[8]int8)(c[8:])) }

func (v *View) encodePiles(x *tensor, seen *[NumKinds]int8, onWalls packed.Counts) {
	x[atPiles] = float32(v.DrawPile) * 0.01
	x[atPiles+1], x[atPiles+2] = obs.Flag(v.TorchPhase == 2), obs.Flag(v.TorchPhase > 2)
	weight := unseenWeight[v.DrawPile+v.othersCards()]
	if &v.Rules.Deck[0] == &standardDeck[0] { // the deck's own segment is then all zeros
		recycle, torched := (*[NumKinds]int8)(v.Recycle), (*[NumKinds]int8)(v.Torched)
		(low(&standardCopies) - low(recycle) - low(torched) - low(seen) - onWalls).Spread((*[8]float32)(x[atUnseen:]), weight)
		(high(&standardCopies) - high(recycle) - high(torched) - high(seen)).Spread((*[8]float32)(x[atUnseen+8:]), weight)
		return
	}
	var kinds [NumKinds]struct{ copies, torches, recycle, torched int }
	for i, row := range v.Rules.Deck {
		sum := &kinds[row.Kind]
		sum.copies += int(row.Copies)
		sum.torches += int(row.Copies) * int(row.Torches)
		sum.recycle += int(v.Recycle[i])
		sum.torched += int(v.Torched[i])
	}
	for k, standard := range standardDeck {
		sum := &kinds[k]
		x[atUnseen+k] = float32(sum.copies-sum.recycle-sum.torched-int(seen[k])-onWalls.At(k)) * weight
		x[atDeck+k] = float32(sum.copies-int(standard.Copies)) * 0.0625
		x[atDeck+NumKinds+k] = float32(sum.torches-int(standard.Copies)*int(standard.Torches)) * 0.0625
	}
}
