package war

import (
	"math"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestEncodeAndLegalMatchTheirPlainTwins(t *testing.T) {
	for _, rules := range [][]string{{}, {"players=3", "redraw=immediate", mixedDeck}, {"players=5"}} {
		gametest.Twin(t, gametest.New(t, "war", rules...), 6, func(v *View) gametest.Inputs {
			if want := plainLegal(v); v.Legal() != want || v.findLegal() != want {
				t.Fatalf("the legal actions are %v, want %v, for\n%s", slices.Collect(v.Legal().All()), slices.Collect(want.All()), v)
			}
			return plainEncode(v)
		})
	}
}

// plainLegal asks of each action whether the rules allow it.
func plainLegal(v *View) (legal env.Mask) {
	allow := func(d Decision, a env.Action, ok bool) {
		if ok && v.Decision == d {
			legal = legal.With(a)
		}
	}
	own := &v.Seats[v.Seat]
	allow(DecideDefend, Take, true)
	allow(DecideMend, Pass, true)
	allow(DecideBurn, Stop, v.Burnt)
	allow(DecideLoad, Fire, len(v.Loaded) > 0)
	for _, c := range v.Hand {
		k := c.Kind
		allow(DecideAttack, Play(k), k.IsTrash() || k == Catapult)
		allow(DecideLoad, Load(k.Value()), k.IsTrash())
		allow(DecideDiscard, Discard(k), !k.IsTrash())
		allow(DecideMend, Play(k), k == Repair && own.wallsStanding() < NumWalls)
		for w, wall := range own.Walls {
			for _, piece := range wall.Pieces {
				allow(DecideMend, Play(k), k >= Burn1 && k <= Burn3 && k.Value() >= piece.Kind.Value())
			}
			allow(DecideDefend, DeflectTo(w), k == Deflect && !wall.Fallen && len(v.Attacks) > 0 && w != v.Attacks[0].Wall)
		}
		if v.Decision == DecideDefend {
			front := v.Attacks[0]
			allow(DecideDefend, Play(k), k >= Shield1 && k <= Shield3 && k.Value() >= front.Pieces[0].Kind.Value())
			allow(DecideDefend, Play(k), k >= MaceLeft && k <= MaceAny && (k != MaceBack || v.isIn(front.Sender)))
		}
	}
	for w := range NumWalls {
		for _, piece := range own.Walls[w].Pieces {
			allow(DecideBurn, BurnPiece(w, piece.Kind.Value()), piece.Kind.Value() <= v.BurnLeft)
		}
		for left := 1; left < len(v.Seats); left++ {
			seat := (v.Seat + left) % len(v.Seats)
			allow(DecideTarget, Target(left, w), !v.Seats[seat].Walls[w].Fallen && (v.Reach == env.NoSeat || v.Reach == seat))
		}
	}
	return legal
}

func copiesOf(k Kind, cards []Card) (n int) {
	for _, c := range cards {
		if c.Kind == k {
			n++
		}
	}
	return n
}

// biggest returns the damage of the n biggest pieces of Trash among the cards.
func biggest(n int, cards []Card) int {
	pieces := slices.DeleteFunc(slices.Clone(cards), func(c Card) bool { return !c.Kind.IsTrash() })
	slices.SortFunc(pieces, func(a, b Card) int { return b.Kind.Value() - a.Kind.Value() })
	return damageOf(pieces[:min(n, len(pieces))])
}

// plainPlaces counts from the observer to a seat, and leaves NoSeat as it is.
func plainPlaces(v *View, seat int) int {
	if seat == env.NoSeat {
		return seat
	}
	return (seat - v.Seat + len(v.Seats)) % len(v.Seats)
}

// plainEncode is Encode as layout.go words it, with no care for speed.
func plainEncode(v *View) gametest.Inputs {
	x := gametest.Inputs{}
	decision := int(v.Decision)
	if v.Decision == DecideTarget && len(v.Attacks) > 0 {
		decision++
	}
	x.OneHot("decision", decision, 1, 8)
	for k := range Kind(NumKinds) {
		n := copiesOf(k, v.Hand)
		x.Flags("hand", n >= 1, n >= 2)
		x.Add("hand", float32(max(n-2, 0)))
	}
	x.OneHot("trash", copiesOf(Trash1, v.Hand)+copiesOf(Trash2, v.Hand)+copiesOf(Trash3, v.Hand), 1, 5)
	x.OneHot("volley", biggest(3, v.Hand), 1, 9)
	x.OneHot("players", v.Rules.Players, 3, 5)
	x.OneHot("active", plainPlaces(v, v.Active), 1, 4)
	x.OneHot("reach", plainPlaces(v, v.Reach), 1, 4)
	for k := Trash1; k <= Trash3; k++ {
		n := copiesOf(k, v.Loaded)
		x.Flags("loaded", n >= 1, n >= 2, n >= 3)
	}
	x.OneHot("load", damageOf(v.Loaded), 1, 9)
	x.OneHot("burn", v.BurnLeft, 1, 3)
	x.Flags("burn", v.Burnt)
	x.Add("piles", float32(v.DrawPile)/100)
	x.Flags("piles", v.TorchPhase == 2, v.TorchPhase >= 3)
	x.Flags("redraw", v.Rules.Redraw == RedrawImmediate)
	plainSeats(x, v)
	plainAttacks(x, v)
	plainDeck(x, v)
	return x
}

func plainSeats(x gametest.Inputs, v *View) {
	load, stake := damageOf(v.Loaded), biggest(1, v.Hand)
	if load > 0 {
		stake = load
	} else if len(v.Attacks) > 0 {
		stake = biggest(1, v.Attacks[0].Pieces)
	}
	living, last, need := 0, 0, math.MaxInt8
	for left := range v.Seats {
		p, health := v.Seats[(v.Seat+left)%len(v.Seats)], 0
		for _, w := range p.Walls {
			room := WallStrength - int(w.Damage)
			if left > 0 {
				x.Flags("fells", !w.Fallen && stake >= room)
				x.Flags("fells_surely", !w.Fallen && load-biggest(1, v.Loaded) >= room)
			}
			if w.Fallen {
				x.Add("walls", 0, 0, 0, 0, 0)
				continue
			}
			x.OneHot("walls", int(w.Damage), 0, 3)
			x.Add("walls", float32(copiesOf(Trash1, w.Pieces))/2)
			if health += room; left > 0 {
				need = min(need, room)
			}
		}
		var in float32
		if health > 0 {
			in, living, last = 1, living+1, left
		}
		x.OneHot("seats", p.wallsStanding(), 1, 3)
		x.Add("seats", float32(health)/12, in*float32(5-p.Cards)/4)
		for _, n := range p.Tells {
			if left > 0 {
				x.Add("tells", in*float32(n)*float32(n)*float32(n)/512)
			}
		}
	}
	x.OneHot("living", living, 3, 5)
	x.OneHot("right", last, 2, 4)
	x.OneHot("need", need-load, 1, 4)
}

func plainAttacks(x gametest.Inputs, v *View) {
	if len(v.Attacks) == 0 {
		return
	}
	for _, a := range v.Attacks[1:] {
		x.OneHot("queue", 3*plainPlaces(v, a.Target)+a.Wall, 0, 14)
		x.OneHot("queue", damageOf(a.Pieces), 1, 3)
		x.OneHot("queue", plainPlaces(v, a.Sender), 0, 4)
	}
	a := v.Attacks[0]
	if len(a.Pieces) == 0 {
		return
	}
	first, rest, walls := damageOf(a.Pieces[:1]), a.Pieces[1:], v.Seats[a.Target].Walls
	fells := func(wall, damage int) bool { return int(walls[wall].Damage)+damage >= WallStrength }
	x.OneHot("piece", first, 1, 3)
	x.Add("following", float32(copiesOf(Trash1, rest)), float32(copiesOf(Trash2, rest)), float32(copiesOf(Trash3, rest)))
	x.OneHot("aimed", a.Wall, 0, 2)
	x.OneHot("aimed", int(walls[a.Wall].Damage), 0, 3)
	x.OneHot("sender", plainPlaces(v, a.Sender), 0, 4)
	x.Flags("danger", fells(0, first), fells(1, first), fells(2, first))
	x.Flags("danger", fells(a.Wall, first), fells(a.Wall, damageOf(a.Pieces)), fells(a.Wall, damageOf(rest)))
}

func plainDeck(x gametest.Inputs, v *View) {
	var unseen, copies, torches [NumKinds]float32
	var allUnseen float32
	for _, row := range v.Rules.Deck {
		n := float32(v.unseen()[row.card().id()])
		unseen[row.Kind], allUnseen = unseen[row.Kind]+n, allUnseen+n
		copies[row.Kind] += float32(row.Copies)
		torches[row.Kind] += float32(row.Copies) * float32(row.Torches)
	}
	for k, row := range standardDeck {
		x.Add("unseen", 4*unseen[k]/max(allUnseen, 1))
		x.Add("deck", (copies[k]-float32(row.Copies))/16)
	}
	for k, row := range standardDeck {
		x.Add("deck", (torches[k]-float32(row.Copies)*float32(row.Torches))/16)
	}
}
