package bots

import "github.com/trashgym/trashgym/env/war"

// The expert plans on counts, which are cheap to copy.

// warHand counts cards by kind.
type warHand [war.NumKinds]int8

func (h warHand) without(k war.Kind) warHand {
	h[k]--
	return h
}

// stops returns the damage of the biggest piece that the hand can keep off its walls.
func (h warHand) stops() int {
	switch {
	case h[war.MaceLeft]+h[war.MaceRight]+h[war.MaceBack]+h[war.MaceAny]+h[war.Shield3] > 0:
		return 3
	case h[war.Shield2] > 0:
		return 2
	}
	return int(min(h[war.Shield1], 1))
}

// warWalls holds the damage on a player's walls; a fallen one has WallStrength.
type warWalls [war.NumWalls]int8

func warWallsOf(p *war.Seat) (walls warWalls) {
	for w := range walls {
		walls[w] = p.Walls[w].Damage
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

// worst returns the damage on the most damaged wall that stands.
func (walls warWalls) worst() int8 {
	const mask = war.WallStrength - 1 // which makes a fallen wall count as clean
	return max(walls[0]&mask, walls[1]&mask, walls[2]&mask)
}

// warVolley counts pieces by their damage, from 1 up.
type warVolley [3]int8

func warVolleyOf(pieces []war.Card) (v warVolley) {
	for _, c := range pieces {
		v = v.with(c.Kind.Value())
	}
	return v
}

func (v warVolley) pieces() int8 { return v[0] + v[1] + v[2] }

func (v warVolley) with(damage int) warVolley {
	v[damage-1]++
	return v
}
