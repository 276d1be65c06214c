package bots

import (
	"cmp"
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/war"
)

// warPlan is one decision of the expert, who looks ahead to the end of its own turn. It takes the
// action that leads to the best sum of its walls, the harm done to others, and the hand that it keeps.
type warPlan struct {
	*warWeights
	v     *war.View
	hand  warHand
	walls [war.MaxPlayers]warWalls // counted from the expert's seat
	// The nearest opponents on each side, counted likewise.
	nearLeft, nearRight int
	// The same volleys come up in many lines of play, so harm remembers its answers.
	harms [war.WallStrength][64]float32
	known [war.WallStrength]uint64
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
	// Trash on its way to an opponent counts as landed, short of felling the wall.
	for i := 1; i < len(v.Attacks); i++ {
		a := &v.Attacks[i]
		if damage := &p.walls[p.offset(a.Target)][a.Wall]; a.Target != v.Seat && *damage < war.WallStrength {
			*damage = min(*damage+int8(a.Pieces[0].Kind.Value()), war.WallStrength-1)
		}
	}
	pick := newBestLegal(legal)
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
		p.load(pick.offer, p.hand, p.walls[0], warVolleyOf(v.Loaded), war.Trash3)
	case war.DecideDiscard:
		for k := war.MaceLeft; k < war.NumKinds; k++ {
			if p.hand[k] > 0 {
				pick.offer(war.Discard(k), p.handWorth(p.hand.without(k), p.walls[0]))
			}
		}
	case war.DecideTarget:
		for left := 1; left < len(v.Seats); left++ {
			p.aim(pick.offer, left, warVolleyOf(v.Loaded), p.walls[0].worst())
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

// defend scores the answers to the first of the pieces, each with the best play for the rest of the turn.
func (p *warPlan) defend(offer warOffer, h warHand, walls warWalls, pieces []war.Card, maced bool) float64 {
	front := &p.v.Attacks[0]
	if len(pieces) == 0 || walls[front.Wall] == war.WallStrength {
		switch {
		case walls.standing() == 0:
			return p.own.worth(walls)
		case maced:
			return p.own.worth(walls) + p.handWorth(h, walls) - p.turn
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
			harm := p.maceHarm(k, warVolley{}.with(damage), walls.worst())
			best = offer.best(best, war.Play(k), harm+p.defend(nil, h.without(k), walls, rest, true))
		}
	}
	return best
}

func (p *warPlan) maceHarm(mace war.Kind, piece warVolley, own int8) float64 {
	switch mace {
	case war.MaceLeft:
		return p.aim(nil, p.nearLeft, piece, own)
	case war.MaceRight:
		return p.aim(nil, p.nearRight, piece, own)
	case war.MaceBack:
		return p.aim(nil, p.offset(p.v.Attacks[0].Sender), piece, own)
	}
	return p.harm(piece, own)
}

// pieces returns the Trash on each of the expert's walls.
func (p *warPlan) pieces() (pieces [war.NumWalls]warVolley) {
	for w := range pieces {
		pieces[w] = warVolleyOf(p.v.Seats[p.v.Seat].Walls[w].Pieces)
	}
	return pieces
}

func (p *warPlan) mend(offer warOffer, h warHand, walls warWalls) float64 {
	best := offer.best(warWorst, war.Pass, p.own.worth(walls)+p.attack(nil, h, walls))
	for w := range walls {
		if h[war.Repair] > 0 && walls[w] == war.WallStrength {
			mended := walls
			mended[w] = 0
			best = offer.best(best, war.Play(war.Repair), p.own.worth(mended)+p.attack(nil, h.without(war.Repair), mended))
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
		if burnt := p.burn(nil, walls, k.Value(), pieces); burnt != walls {
			best = offer.best(best, war.Play(k), p.own.worth(burnt)+p.attack(nil, h.without(k), burnt))
		}
	}
	return best
}

// burn returns the best walls that the rest of a Burn can leave.
func (p *warPlan) burn(offer warOffer, walls warWalls, left int, pieces [war.NumWalls]warVolley) warWalls {
	best, bestWalls := offer.best(warWorst, war.Stop, p.own.worth(walls)), walls
	for w := range walls {
		for damage := 1; damage <= left; damage++ {
			if pieces[w][damage-1] == 0 {
				continue
			}
			rest := pieces
			rest[w][damage-1]--
			burnt := p.burn(nil, walls.hit(w, -damage), left-damage, rest)
			if score := offer.best(best, war.BurnPiece(w, damage), p.own.worth(burnt)); score > best {
				best, bestWalls = score, burnt
			}
		}
	}
	return bestWalls
}

// attack scores by the harm done and the hand kept.
func (p *warPlan) attack(offer warOffer, h warHand, walls warWalls) float64 {
	best := warWorst
	for k := war.Trash1; k <= war.Trash3; k++ {
		if h[k] > 0 {
			best = offer.best(best, war.Play(k), p.harm(warVolley{}.with(k.Value()), walls.worst())+p.handWorth(h.without(k), walls))
		}
	}
	if best == warWorst {
		return p.handWorth(h, walls)
	}
	if h[war.Catapult] > 0 {
		best = offer.best(best, war.Play(war.Catapult), p.load(nil, h.without(war.Catapult), walls, warVolley{}, war.Trash3))
	}
	return best
}

// load tries each volley once, by loading big pieces first.
func (p *warPlan) load(offer warOffer, h warHand, walls warWalls, loaded warVolley, biggest war.Kind) float64 {
	best, count := warWorst, loaded.pieces()
	if count > 0 {
		best = offer.best(best, war.Fire, p.harm(loaded, walls.worst())+p.handWorth(h, walls))
	}
	for k := biggest; k.IsTrash() && count < war.MaxVolley; k-- {
		if h[k] > 0 {
			best = offer.best(best, war.Load(k.Value()), p.load(nil, h.without(k), walls, loaded.with(k.Value()), k))
		}
	}
	return best
}

// harm returns the score of the best target.
func (p *warPlan) harm(volley warVolley, own int8) float64 {
	key := volley[0] | volley[1]<<2 | volley[2]<<4
	if p.known[own]>>key&1 == 0 {
		best := warWorst
		for left := p.nearLeft; left <= p.nearRight; left++ {
			best = max(best, p.aim(nil, left, volley, own))
		}
		p.known[own] |= 1 << key
		p.harms[own][key] = float32(best)
	}
	return float64(p.harms[own][key])
}

// aim scores the walls of one opponent by the harm that the volley can be expected to do there.
// Own is the damage that the expert's worst wall has by then.
func (p *warPlan) aim(offer warOffer, left int, volley warVolley, own int8) float64 {
	best, walls := warWorst, p.walls[left]
	if walls.standing() == 0 {
		return best
	}
	// lands[d] is the chance that d damage gets through.
	lands := [war.WallStrength + 1]float64{1}
	for i, n := range volley {
		stopped := p.stopped[i] + p.volley*float64(volley.pieces()-1)
		for range n {
			for d := war.WallStrength - 1; d >= 0; d-- {
				lands[min(d+i+1, war.WallStrength)] += lands[d] * (1 - stopped)
				lands[d] *= stopped
			}
		}
	}
	before, weight, side := p.rival.worth(walls), p.harmScale[walls.standing()-1], p.turnOrder(left, own)
	for w := range walls {
		if walls[w] == war.WallStrength {
			continue
		}
		harm := 0.0
		for d := 1; d < len(lands); d++ {
			if lands[d] != 0 {
				harm += lands[d] * (before - p.rival.worth(walls.hit(w, d)))
			}
		}
		best = offer.best(best, war.Target(left, w), weight*harm+side)
	}
	return best
}

// turnOrder scores handing the turn to an opponent, who is likely to attack the weakest wall in sight.
func (p *warPlan) turnOrder(left int, own int8) (score float64) {
	if p.nearLeft == p.nearRight {
		return 0
	}
	if left == p.nearLeft {
		score += p.left
	}
	if left == p.nearRight {
		score += p.right
	}
	decoy, behind := int8(0), false
	for other := p.nearLeft; other <= p.nearRight; other++ {
		if walls := p.walls[other]; other != left && walls.standing() > 0 {
			decoy = max(decoy, walls.worst())
			behind = behind || other > left && walls.worst() == own
		}
	}
	if decoy == own && behind {
		score += p.behind
	}
	return score + p.decoy[cmp.Compare(decoy, own)+1]
}
