package war

import (
	"math"

	"github.com/trashgym/trashgym/env"
)

type tensor = [numInputs]float32

// Encode writes the observation that layout.go describes. Seats count from the observer.
func (v *View) Encode(dst []float32) {
	x := (*tensor)(dst)
	clear(dst)
	// seen counts, by kind, the cards in sight that are in no pile.
	var seen [NumKinds]int8

	stake := v.encodeHand(x, &seen)
	if len(v.Attacks) > 0 {
		stake = v.encodeAttacks(x, &seen)
	}
	load, biggest := v.encodeLoaded(x, &seen)
	if load > 0 {
		stake = load
	}
	need := v.encodeSeats(x, &seen, int8(stake), int8(load-biggest)) - load
	x[atNeed+(need-1)&(WallStrength-1)] = flag(uint(need-1) < WallStrength)
	v.encodeTurn(x)
	v.encodePiles(x, &seen)
}

// offset returns how many places to the left of the observer a seat is.
func (v *View) offset(seat int) int { return seatAt(seat, len(v.Seats)-v.Seat, len(v.Seats)) }

var flags = [2]float32{0, 1}

func flag(b bool) float32 { return flags[bit(b)] }

// encodeHand returns the damage of the biggest Trash held. It needs seen to be empty.
func (v *View) encodeHand(x *tensor, seen *[NumKinds]int8) (biggest int) {
	for _, c := range v.Hand {
		k := c.Kind % NumKinds
		x[atHand+int(k)*handLevels+min(int(seen[k]), handLevels-1)]++
		seen[k]++
	}
	ones, twos, threes := int(seen[Trash1]), int(seen[Trash2]), int(seen[Trash3])
	if ones+twos+threes == 0 {
		return 0
	}
	x[atTrash+ones+twos+threes-1] = 1
	// Each of the biggest pieces counts once for every level of damage that it reaches.
	volley := func(pieces int) int {
		return min(threes, pieces) + min(threes+twos, pieces) + min(threes+twos+ones, pieces)
	}
	x[atVolley+volley(MaxVolley)-1] = 1
	return volley(1)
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
		x[atDanger+w] = flag(borne[w]+damage >= WallStrength)
	}
	aimed := borne[front.Wall]
	x[atAimed+front.Wall] = 1
	x[atAimed+NumWalls+aimed] = 1
	x[atSender+v.offset(front.Sender)] = 1
	x[atDanger+NumWalls] = flag(aimed+damage >= WallStrength)
	x[atDanger+NumWalls+1] = flag(aimed+damage+rest >= WallStrength)
	x[atDanger+NumWalls+2] = flag(aimed+rest >= WallStrength)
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

// encodeSeats marks the walls that stake and sure would fell. It returns the least damage that
// would fell an opponent's wall.
func (v *View) encodeSeats(x *tensor, seen *[NumKinds]int8, stake, sure int8) int {
	players, living, last, need := len(v.Seats), 0, 0, int8(math.MaxInt8)
	for left := range players {
		p := &v.Seats[seatAt(v.Seat, left, players)]
		a, b, c := p.Walls[0].state(), p.Walls[1].state(), p.Walls[2].state()
		standing := a.standing + b.standing + c.standing
		if standing == 0 {
			continue
		}
		living, last = living+1, left
		walls := (*[NumWalls * wallInputs]float32)(x[atWalls+left*NumWalls*wallInputs:])
		*(*[wallInputs]float32)(walls[:]) = a.inputs
		*(*[wallInputs]float32)(walls[wallInputs:]) = b.inputs
		*(*[wallInputs]float32)(walls[2*wallInputs:]) = c.inputs
		seat := (*[seatInputs]float32)(x[atSeats+left*seatInputs:])
		seat[standing-1] = 1
		seat[NumWalls] = float32(a.health+b.health+c.health) * (1.0 / (NumWalls * WallStrength))
		seat[NumWalls+1] = float32(HandSize-p.Cards) * 0.25
		seen[Trash1] += a.pieces[Trash1] + b.pieces[Trash1] + c.pieces[Trash1]
		seen[Trash2] += a.pieces[Trash2] + b.pieces[Trash2] + c.pieces[Trash2]
		seen[Trash3] += a.pieces[Trash3] + b.pieces[Trash3] + c.pieces[Trash3]
		if left > 0 {
			fells, surely := x[atFells+(left-1)*NumWalls:][:NumWalls], x[atSurely+(left-1)*NumWalls:][:NumWalls]
			fells[0], fells[1], fells[2] = flag(stake >= a.need), flag(stake >= b.need), flag(stake >= c.need)
			surely[0], surely[1], surely[2] = flag(sure >= a.need), flag(sure >= b.need), flag(sure >= c.need)
			need = min(need, a.need, b.need, c.need)
		}
	}
	if living > minPlayers {
		x[atLiving+living-minPlayers-1] = 1
	}
	if last > 1 {
		x[atRight+last-2] = 1
	}
	return int(need)
}

func (v *View) encodeTurn(x *tensor) {
	if v.Decision != NoDecision {
		maced := bit(v.Decision == DecideTarget) & bit(len(v.Attacks) > 0)
		x[atDecision+int(v.Decision)-1+int(maced)] = 1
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
	x[atBurn+maxDamage] = flag(v.Burnt)
	if v.Rules.Players > minPlayers {
		x[atPlayers+v.Rules.Players-minPlayers-1] = 1
	}
	x[atRedraw] = flag(v.Rules.Redraw == RedrawImmediate)
}

// For each number of cards: that number, and what one of so many unseen cards adds to its input.
// Looking these up is quicker than working them out.
var counts, unseenWeight = func() (counts, weights [math.MaxUint8 + 1]float32) {
	for n := 1; n < len(counts); n++ {
		counts[n], weights[n] = float32(n), 4/float32(n)
	}
	return counts, weights
}()

func (v *View) encodePiles(x *tensor, seen *[NumKinds]int8) {
	x[atPiles] = float32(v.DrawPile) * 0.01
	x[atPiles+1], x[atPiles+2] = flag(v.TorchPhase == 2), flag(v.TorchPhase > 2)
	weight := unseenWeight[v.DrawPile+v.othersCards()]
	if deck := v.Rules.Deck; &deck[0] == &standardDeck[0] {
		// The rows are the kinds, and the deck's own segment is all zeros.
		rows, recycle, torched := (*[NumKinds]DeckRow)(deck), (*[NumKinds]int8)(v.Recycle), (*[NumKinds]int8)(v.Torched)
		for k := range NumKinds {
			x[atUnseen+k] = counts[uint8(rows[k].Copies-recycle[k]-torched[k]-seen[k])] * weight
			x[atTorched+k] = counts[uint8(torched[k])] * 0.125
		}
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
		x[atUnseen+k] = float32(sum.copies-sum.recycle-sum.torched-int(seen[k])) * weight
		x[atTorched+k] = float32(sum.torched) * 0.125
		x[atDeck+k] = float32(sum.copies-int(standard.Copies)) * 0.0625
		x[atDeck+NumKinds+k] = float32(sum.torches-int(standard.Copies)*int(standard.Torches)) * 0.0625
	}
}
