package bots

import (
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/war"
)

// warWeights is what the expert thinks things are worth, in clean walls. It takes the action that
// leaves the best sum of its own walls, the harm done to others, and the hand that it keeps.
type warWeights struct {
	// A wall of one's own and an opponent's, by its damage, and the worth of staying in.
	own, foe      [war.WallStrength]float64
	survive, slay float64
	lastWall      float64                    // how much more a player's only wall counts
	keep          [war.NumKinds]float64      // a card in hand, over a fresh one
	spare         float64                    // off each further copy of a card that is not Trash
	guard         float64                    // a defence card, extra for each wall that is down
	repairReady   float64                    // a Repair, extra while a wall is down
	ammunition    [war.MaxVolley + 1]float64 // a Catapult, extra by the Trash held with it
	unarmed       float64                    // off a hand without Trash
	turn          float64                    // the Mend and Attack that a Mace gives up
	stopped       [3]float64                 // the chance that a piece is stopped, by its damage
	// In a crowd: what harm to an opponent is worth by their standing walls, and the wish to aim left and right.
	crowd       [war.NumWalls]float64
	left, right float64
}

var warTuned = warStyles{duel: warStart, crowd: warStart}

var warStart = warWeights{
	own: [4]float64{1, 0.8, 0.6, 0.45}, foe: [4]float64{1, 0.8, 0.6, 0.45}, survive: 3, slay: 2,
	keep:  [16]float64{-0.05, 0.02, 0.1, 0.1, 0.1, 0.1, 0.1, -0.1, 0, 0.1, 0, 0.1, -0.15, -0.05, 0, 0.2},
	spare: 0.1, ammunition: [4]float64{0, 0.05, 0.2, 0.4}, unarmed: 0.05, turn: 0.2,
	stopped: [3]float64{0.3, 0.3, 0.3}, crowd: [3]float64{1, 1, 1},
}

// warStyles has weights for when one opponent is left, and for when there are more.
type warStyles struct{ duel, crowd warWeights }

// warHand counts cards by kind.
type warHand [war.NumKinds]int8

func (h warHand) without(k war.Kind) warHand {
	h[k]--
	return h
}

// warWalls holds the damage on a player's walls; a fallen one has WallStrength.
type warWalls [war.NumWalls]int8

func warWallsOf(p *war.Seat) (walls warWalls) {
	for w := range walls {
		walls[w] = int8(p.Walls[w].Damage())
		if p.Walls[w].Fallen {
			walls[w] = war.WallStrength
		}
	}
	return walls
}

func (walls warWalls) hit(w, damage int) warWalls {
	walls[w] = min(walls[w]+int8(damage), war.WallStrength)
	return walls
}

func (walls warWalls) standing() (n int) {
	for _, damage := range walls {
		if damage < war.WallStrength {
			n++
		}
	}
	return n
}

// warPlan is one decision of the expert.
type warPlan struct {
	*warWeights
	v     *war.View
	hand  warHand
	walls [war.MaxPlayers]warWalls // counted from the expert's seat
	// The nearest opponents on each side, counted likewise.
	nearLeft, nearRight int
}

func (s *warStyles) choose(v *war.View, legal env.Mask) env.Action {
	p := warPlan{warWeights: &s.crowd, v: v}
	for _, c := range v.Hand {
		p.hand[c.Kind]++
	}
	for left := range v.Seats {
		p.walls[left] = warWallsOf(warSeat(v, left))
		if left > 0 && p.walls[left].standing() > 0 {
			if p.nearRight = left; p.nearLeft == 0 {
				p.nearLeft = left
			}
		}
	}
	if p.nearLeft == p.nearRight {
		p.warWeights = &s.duel
	}
	// Trash that is already on its way counts as landed.
	for i := 1; i < len(v.Attacks); i++ {
		if a := &v.Attacks[i]; a.Target != v.Seat {
			left := p.offset(a.Target)
			p.walls[left][a.Wall] = max(p.walls[left][a.Wall], min(p.walls[left].hit(a.Wall, a.Pieces[0].Kind.Value())[a.Wall], war.WallStrength-1))
		}
	}
	pick := newWarPick(legal)
	switch v.Decision {
	case war.DecideDefend:
		p.defend(pick.offer, p.hand, p.walls[0], v.Attacks[0].Pieces, len(v.Attacks) > 1)
	case war.DecideMend:
		p.mend(pick.offer, p.hand, p.walls[0])
	case war.DecideBurn:
		p.burn(pick.offer, p.walls[0], v.BurnLeft, p.pieces())
	case war.DecideAttack:
		p.attack(pick.offer, p.hand, p.walls[0])
	case war.DecideLoad:
		p.load(pick.offer, p.hand, p.walls[0], warVolleyOf(v.Loaded))
	case war.DecideDiscard:
		for k := war.MaceLeft; k < war.NumKinds; k++ {
			if p.hand[k] > 0 {
				pick.offer(war.Discard(k), p.handWorth(p.hand.without(k), p.walls[0]))
			}
		}
	case war.DecideTarget:
		for left := 1; left < len(v.Seats); left++ {
			p.aim(pick.offer, left, warVolleyOf(v.Loaded))
		}
	}
	return pick.action
}

func (p *warPlan) offset(seat int) int { return (seat - p.v.Seat + len(p.v.Seats)) % len(p.v.Seats) }

// warOffer hears of an action and its score. Planning ahead, only the best score is wanted, and it is nil.
type warOffer func(env.Action, float64)

func (offer warOffer) best(best float64, a env.Action, score float64) float64 {
	if offer != nil {
		offer(a, score)
	}
	return max(best, score)
}

var warWorst = math.Inf(-1)

func (p *warPlan) wallsWorth(walls warWalls, each *[war.WallStrength]float64, alive float64) (worth float64) {
	standing := 0
	for _, damage := range walls {
		if damage < war.WallStrength {
			worth += each[damage]
			standing++
		}
	}
	switch standing {
	case 0:
		return -alive
	case 1:
		return worth + p.lastWall*(worth-each[0])
	}
	return worth
}

func (p *warPlan) ownWorth(walls warWalls) float64 { return p.wallsWorth(walls, &p.own, p.survive) }

func (p *warPlan) handWorth(h warHand, walls warWalls) (worth float64) {
	down, trash := float64(war.NumWalls-walls.standing()), h[war.Trash1]+h[war.Trash2]+h[war.Trash3]
	for k, n := range h {
		if n > 0 {
			worth += float64(n) * p.keep[k]
			if !war.Kind(k).IsTrash() {
				worth -= float64(n-1) * p.spare
			}
		}
	}
	worth += p.guard * down * float64(h[war.MaceLeft]+h[war.MaceRight]+h[war.MaceBack]+h[war.MaceAny]+h[war.Shield2]+h[war.Shield3])
	if down > 0 {
		worth += p.repairReady * float64(h[war.Repair])
	}
	if h[war.Catapult] > 0 {
		worth += p.ammunition[min(trash, war.MaxVolley)]
	}
	if trash == 0 {
		worth -= p.unarmed
	}
	return worth
}

// defend scores the answers to the first of the pieces, each with the best play for the rest of the turn.
func (p *warPlan) defend(offer warOffer, h warHand, walls warWalls, pieces []war.Card, maced bool) float64 {
	front := &p.v.Attacks[0]
	if len(pieces) == 0 || walls[front.Wall] == war.WallStrength {
		switch {
		case walls.standing() == 0:
			return p.ownWorth(walls)
		case maced:
			return p.ownWorth(walls) + p.handWorth(h, walls) - p.turn
		}
		return p.mend(nil, h, walls)
	}
	damage, rest := pieces[0].Kind.Value(), pieces[1:]
	best := offer.best(warWorst, war.Take, p.defend(nil, h, walls.hit(front.Wall, damage), rest, maced))
	for k := war.Shield1 + war.Kind(damage-1); k <= war.Shield3; k++ {
		if h[k] > 0 {
			best = offer.best(best, war.Play(k), p.defend(nil, h.without(k), walls, rest, maced))
		}
	}
	for w := range walls {
		if h[war.Deflect] > 0 && w != front.Wall && walls[w] < war.WallStrength {
			best = offer.best(best, war.DeflectTo(w), p.defend(nil, h.without(war.Deflect), walls.hit(w, damage), rest, maced))
		}
	}
	for k := war.MaceLeft; k <= war.MaceAny; k++ {
		if h[k] > 0 {
			harm := p.maceHarm(k, warVolley{}.with(damage))
			best = offer.best(best, war.Play(k), harm+p.defend(nil, h.without(k), walls, rest, true))
		}
	}
	return best
}

func (p *warPlan) maceHarm(mace war.Kind, piece warVolley) float64 {
	switch mace {
	case war.MaceLeft:
		return p.aim(nil, p.nearLeft, piece)
	case war.MaceRight:
		return p.aim(nil, p.nearRight, piece)
	case war.MaceBack:
		return p.aim(nil, p.offset(p.v.Attacks[0].Sender), piece)
	}
	return p.harm(piece)
}

// pieces returns the Trash on each of the expert's walls.
func (p *warPlan) pieces() (pieces [war.NumWalls]warVolley) {
	for w := range pieces {
		pieces[w] = warVolleyOf(p.v.Seats[p.v.Seat].Walls[w].Pieces)
	}
	return pieces
}

func (p *warPlan) mend(offer warOffer, h warHand, walls warWalls) float64 {
	best := offer.best(warWorst, war.Pass, p.ownWorth(walls)+p.attack(nil, h, walls))
	for w := range walls {
		if h[war.Repair] > 0 && walls[w] == war.WallStrength {
			mended := walls
			mended[w] = 0
			best = offer.best(best, war.Play(war.Repair), p.ownWorth(mended)+p.attack(nil, h.without(war.Repair), mended))
			break
		}
	}
	for k := war.Burn1; k <= war.Burn3; k++ {
		if h[k] == 0 {
			continue
		}
		// Damage taken while planning counts as one piece.
		pieces := p.pieces()
		for w, damage := range walls {
			if damage == war.WallStrength {
				pieces[w] = warVolley{}
			} else if added := damage - p.walls[0][w]; added > 0 {
				pieces[w] = pieces[w].with(int(added))
			}
		}
		if burnt := p.burn(nil, walls, k.Value(), pieces); burnt > p.ownWorth(walls) {
			best = offer.best(best, war.Play(k), burnt+p.attack(nil, h.without(k), walls))
		}
	}
	return best
}

// burn scores by the walls alone.
func (p *warPlan) burn(offer warOffer, walls warWalls, left int, pieces [war.NumWalls]warVolley) float64 {
	best := offer.best(warWorst, war.Stop, p.ownWorth(walls))
	for w := range walls {
		for damage := 1; damage <= left; damage++ {
			if pieces[w][damage-1] > 0 {
				rest := pieces
				rest[w][damage-1]--
				best = offer.best(best, war.BurnPiece(w, damage), p.burn(nil, walls.hit(w, -damage), left-damage, rest))
			}
		}
	}
	return best
}

// attack scores by the harm done and the hand kept.
func (p *warPlan) attack(offer warOffer, h warHand, walls warWalls) float64 {
	best := warWorst
	for k := war.Trash1; k <= war.Trash3; k++ {
		if h[k] > 0 {
			best = offer.best(best, war.Play(k), p.harm(warVolley{}.with(k.Value()))+p.handWorth(h.without(k), walls))
		}
	}
	if best == warWorst {
		return p.handWorth(h, walls)
	}
	if h[war.Catapult] > 0 {
		best = offer.best(best, war.Play(war.Catapult), p.load(nil, h.without(war.Catapult), walls, warVolley{}))
	}
	return best
}

func (p *warPlan) load(offer warOffer, h warHand, walls warWalls, loaded warVolley) float64 {
	best, count := warWorst, loaded[0]+loaded[1]+loaded[2]
	if count > 0 {
		best = offer.best(best, war.Fire, p.harm(loaded)+p.handWorth(h, walls))
	}
	for k := war.Trash3; k.IsTrash() && count < war.MaxVolley; k-- {
		if h[k] > 0 {
			best = offer.best(best, war.Load(k.Value()), p.load(nil, h.without(k), walls, loaded.with(k.Value())))
		}
	}
	return best
}

// warVolley counts pieces by their damage, from 1 up.
type warVolley [3]int8

func warVolleyOf(pieces []war.Card) (v warVolley) {
	for _, c := range pieces {
		v = v.with(c.Kind.Value())
	}
	return v
}

func (v warVolley) with(damage int) warVolley {
	v[damage-1]++
	return v
}

// harm returns the score of the best target.
func (p *warPlan) harm(volley warVolley) float64 {
	best := warWorst
	for left := p.nearLeft; left <= p.nearRight; left++ {
		best = max(best, p.aim(nil, left, volley))
	}
	return best
}

// aim scores the walls of one opponent by the harm that the volley can be expected to do there.
func (p *warPlan) aim(offer warOffer, left int, volley warVolley) float64 {
	best, walls := warWorst, p.walls[left]
	if walls.standing() == 0 {
		return best
	}
	// lands[d] is the chance that d damage gets through.
	lands := [war.WallStrength + 1]float64{1}
	for i, n := range volley {
		for range n {
			for d := war.WallStrength - 1; d >= 0; d-- {
				lands[min(d+i+1, war.WallStrength)] += lands[d] * (1 - p.stopped[i])
				lands[d] *= p.stopped[i]
			}
		}
	}
	before, weight, side := p.wallsWorth(walls, &p.foe, p.slay), p.crowd[walls.standing()-1], 0.0
	if left == p.nearLeft {
		side += p.left
	}
	if left == p.nearRight {
		side += p.right
	}
	for w := range walls {
		if walls[w] == war.WallStrength {
			continue
		}
		harm := 0.0
		for d := 1; d < len(lands); d++ {
			if lands[d] != 0 {
				harm += lands[d] * (before - p.wallsWorth(walls.hit(w, d), &p.foe, p.slay))
			}
		}
		best = offer.best(best, war.Target(left, w), weight*harm+side)
	}
	return best
}
