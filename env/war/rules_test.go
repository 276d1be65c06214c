package war

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// scene is a table that a test lays out by hand. It takes one action at a time, forced ones too.
// At first the walls are clean, the hands empty, and the draw pile is all Burn 1.
type scene struct {
	*state
	t *testing.T
}

func newScene(t *testing.T, rules ...string) scene {
	s := scene{gametest.New(t, "war", rules...).NewState().(*state), t}
	s.Reset(0)
	s.table = table{standing: 1<<(NumWalls*s.rules.Players) - 1, reach: env.NoSeat, torchPhase: 1, turns: 1, decision: DecideMend, dealtFor: env.NoSeat}
	s.drawPile.add(card(Burn1), 50)
	s.SetLog(new(env.Log))
	return s
}

func card(k Kind) Card { return standardDeck[k].card() }

func cards(kinds ...Kind) (s stack) {
	for _, k := range kinds {
		s.add(card(k))
	}
	return s
}

func (s scene) hold(seat int, kinds ...Kind) { s.hands[seat] = cards(kinds...) }

func (s scene) litter(seat, wall int, kinds ...Kind) { s.walls[seat][wall] = cards(kinds...) }

func (s scene) fell(seat int, walls ...int) {
	for _, w := range walls {
		s.standing &^= wallAt(seat, w)
	}
}

// throw starts an attack on wall 0 of seat 1.
func (s scene) throw(sender int, kinds ...Kind) {
	s.attacks[0], s.numAttacks = attack{int8(sender), 1, 0, cards(kinds...)}, 1
	s.active = 1
	s.nextPiece()
}

func (s scene) do(actions ...env.Action) {
	s.t.Helper()
	for _, a := range actions {
		if s.findLegal(); s.legal>>a&1 == 0 {
			s.t.Fatalf("%s is not legal in\n%s", s.spec.ActionName(a), s.view(s.active))
		}
		s.apply(a)
	}
}

func (s scene) view(seat int) *View {
	v := new(View)
	s.Look(v, seat)
	return v
}

// asks checks who decides, and all that they may do.
func (s scene) asks(seat int, want ...env.Action) {
	s.t.Helper()
	s.findLegal()
	v := s.view(seat)
	if v.Legal() != env.MaskOf(want...) || v.findLegal() != s.legal.Mask() {
		s.t.Fatalf("seat %d may do %v, want %v, in\n%s", seat, slices.Collect(v.Legal().All()), want, v)
	}
}

// shows checks a seat's walls, written like "2+1 clean fallen", and the size of its hand.
func (s scene) shows(seat int, walls string, hand int) {
	s.t.Helper()
	p := s.view(0).Seats[seat]
	have := p.Walls[0].marks() + " " + p.Walls[1].marks() + " " + p.Walls[2].marks()
	if have != walls || p.Cards != hand {
		s.t.Fatalf("seat %d has %q and %d cards, want %q and %d", seat, have, p.Cards, walls, hand)
	}
}

func (s scene) piles(recycle, torched []Kind) {
	s.t.Helper()
	var want [2][numCards]int8
	for i, pile := range [][]Kind{recycle, torched} {
		for _, k := range pile {
			want[i][k]++
		}
	}
	if s.recycle != want[0] || s.torched != want[1] {
		s.t.Fatalf("recycle is %v and torched %v, want %v and %v", s.recycle[:NumKinds], s.torched[:NumKinds], recycle, torched)
	}
}

func (s scene) equal(name string, have, want any) {
	s.t.Helper()
	if have != want {
		s.t.Fatalf("%s is %v, want %v", name, have, want)
	}
}

const allClean = "clean clean clean"

func TestThrowPassesTheTurnToTheTarget(t *testing.T) {
	s := newScene(t, "players=3")
	s.hold(0, Trash1, Trash3, Trash3, Shield1)
	s.fell(1, 1)
	s.do(Pass)
	s.asks(0, Play(Trash1), Play(Trash3))
	s.do(Play(Trash3))
	s.asks(0, Target(1, 0), Target(1, 2), Target(2, 0), Target(2, 1), Target(2, 2))
	s.do(Target(2, 1))
	s.shows(0, allClean, 5)
	s.asks(2, Take)
	s.do(Take)
	s.shows(2, "clean 3 clean", 0)
	s.asks(2, Pass)
	s.equal("turns", s.turns, 2)
}

func TestWallFallsAtFourAndExtraDamageIsLost(t *testing.T) {
	for _, piece := range []Kind{Trash1, Trash3} {
		s := newScene(t)
		s.litter(1, 0, Trash2, Trash1)
		s.throw(0, piece)
		s.do(Take)
		s.shows(1, "fallen clean clean", 0)
		s.piles([]Kind{Trash2, Trash1, piece}, nil)
	}
}

func TestShieldMustBeEnough(t *testing.T) {
	shields := []env.Action{Play(Shield1), Play(Shield2), Play(Shield3)}
	for piece := range Trash3 + 1 {
		s := newScene(t)
		s.hold(1, Shield1, Shield2, Shield3)
		s.throw(0, piece)
		s.asks(1, append([]env.Action{Take}, shields[piece:]...)...)
		s.do(Play(Shield3))
		s.shows(1, allClean, 2)
		s.piles([]Kind{piece, Shield3}, nil)
	}
}

func TestDeflectMovesThePiece(t *testing.T) {
	s := newScene(t)
	s.hold(1, Deflect, Deflect)
	s.fell(1, 1)
	s.litter(1, 2, Trash2)
	s.throw(0, Trash2, Trash1)
	s.asks(1, Take, DeflectTo(2))
	s.do(DeflectTo(2))
	s.shows(1, "clean fallen fallen", 1)
	s.asks(1, Take)
}

func TestMaceReach(t *testing.T) {
	// Seat 1 defends against seat 4, and seat 2 is out.
	for mace, want := range map[Kind][]env.Action{
		MaceLeft:  {Target(2, 0)},
		MaceRight: {Target(4, 1)},
		MaceBack:  {Target(3, 2)},
		MaceAny:   {Target(2, 0), Target(3, 2), Target(4, 1)},
	} {
		s := newScene(t, "players=5")
		s.fell(2, 0, 1, 2)
		s.fell(3, 1, 2)
		s.fell(4, 0, 1)
		s.fell(0, 0, 2)
		s.hold(1, mace)
		s.throw(4, Trash2)
		s.do(Play(mace))
		s.asks(1, want...)
	}
}

func TestMaceEndsTheTurn(t *testing.T) {
	s := newScene(t)
	s.hold(0, MaceBack)
	s.hold(1, MaceLeft, MaceRight, Trash3)
	s.throw(0, Trash2)
	s.asks(1, Take, Play(MaceLeft), Play(MaceRight))
	s.do(Play(MaceLeft), Target(1, 2))
	s.shows(1, allClean, 5)
	s.asks(0, Take, Play(MaceBack))
	s.do(Take)
	s.shows(0, "clean clean 2", 1)
}

func TestVolleyLandsHighestFirstAndMissesAFallenWall(t *testing.T) {
	s := newScene(t)
	s.hold(0, Catapult, Trash1, Trash2, Trash3, Trash1)
	s.hold(1, Shield1)
	s.do(Pass, Play(Catapult))
	s.asks(0, Load(1), Load(2), Load(3))
	s.do(Load(1))
	s.asks(0, Load(1), Load(2), Load(3), Fire)
	s.do(Load(3), Load(2), Target(1, 1), Take)
	s.shows(1, "clean 3 clean", 1)
	s.do(Take)
	s.asks(1, Pass)
	s.piles([]Kind{Catapult, Trash1, Trash2, Trash3}, nil)
}

func TestCatapultFiresEarly(t *testing.T) {
	s := newScene(t)
	s.hold(0, Catapult, Trash1, Trash2)
	s.do(Pass, Play(Catapult), Load(2), Fire, Target(1, 0), Take)
	s.shows(1, "2 clean clean", 0)
	s.asks(1, Pass)
}

func TestMacedPiecesQueueAndOnlyTheLastDefenderMends(t *testing.T) {
	s := newScene(t, "players=3")
	s.hold(1, MaceLeft, MaceRight)
	s.hold(2, Trash1)
	s.throw(0, Trash3, Trash2, Trash1)
	s.do(Play(MaceLeft), Target(1, 0), Play(MaceRight), Target(2, 1), Take)
	s.shows(1, "1 clean clean", 5)
	s.asks(2, Take)
	s.do(Take)
	s.shows(2, "3 clean clean", 5)
	s.do(Take)
	s.shows(0, "clean 2 clean", 0)
	s.asks(0, Pass)
	s.equal("turns", s.turns, 3)
}

func TestQueuedPieceMissesAWallThatFellMeanwhile(t *testing.T) {
	s := newScene(t)
	s.litter(0, 0, Trash3)
	s.hold(1, MaceLeft, MaceLeft)
	s.throw(0, Trash2, Trash1)
	s.do(Play(MaceLeft), Target(1, 0), Play(MaceLeft), Target(1, 0), Take)
	s.shows(0, "fallen clean clean", 5)
	s.asks(0, Pass)
	s.equal("turns", s.turns, 3)
}

func TestAttacksByAPlayerWhoIsOutStay(t *testing.T) {
	s := newScene(t, "players=3")
	s.fell(1, 1, 2)
	s.litter(1, 0, Trash2)
	s.hold(1, MaceLeft, Burn2)
	s.hold(2, MaceBack, MaceRight)
	s.throw(0, Trash3, Trash2, Trash1)
	s.do(Play(MaceLeft), Target(1, 0), Take)
	s.shows(1, "fallen fallen fallen", 0)
	s.piles([]Kind{MaceLeft, Trash2, Trash2, Trash1}, []Kind{Burn2})
	s.asks(2, Take, Play(MaceRight))
}

func TestAttacksOnAPlayerWhoIsOutAreDropped(t *testing.T) {
	s := newScene(t, "players=4")
	s.fell(2, 1, 2)
	s.litter(2, 0, Trash3)
	s.hold(1, MaceLeft, MaceLeft)
	s.throw(0, Trash2, Trash1)
	s.do(Play(MaceLeft), Target(1, 0), Play(MaceLeft), Target(1, 0), Take)
	s.piles([]Kind{MaceLeft, MaceLeft, Trash1, Trash2, Trash3}, nil)
	s.asks(3, Pass)
}

func TestGameEndsWhateverIsQueued(t *testing.T) {
	s := newScene(t)
	s.fell(0, 1, 2)
	s.fell(1, 1, 2)
	s.litter(0, 0, Trash3)
	s.litter(1, 0, Trash3)
	s.hold(1, MaceAny)
	s.throw(0, Trash3, Trash1)
	s.do(Play(MaceAny), Target(1, 0), Take)
	var r env.Result
	s.Result(&r)
	s.equal("status", s.Status(), env.Finished)
	s.equal("rewards", [2]float64(r.Rewards), [2]float64{1, -1})
}

func TestRepairRebuildsTheLowestFallenWall(t *testing.T) {
	s := newScene(t)
	s.hold(0, Repair, Burn1, Trash1)
	s.litter(0, 0, Trash3)
	s.asks(0, Pass)
	s.fell(0, 1, 2)
	s.asks(0, Pass, Play(Repair))
	s.do(Play(Repair))
	s.shows(0, "3 clean fallen", 2)
	s.asks(0, Play(Trash1))
}

func TestBurn(t *testing.T) {
	s := newScene(t)
	s.hold(0, Burn1, Burn2, Burn3, Trash1)
	s.litter(0, 0, Trash3)
	s.asks(0, Pass, Play(Burn3))
	s.litter(0, 1, Trash2)
	s.asks(0, Pass, Play(Burn2), Play(Burn3))
	s.litter(0, 2, Trash1, Trash1)
	s.asks(0, Pass, Play(Burn1), Play(Burn2), Play(Burn3))
	s.do(Play(Burn3))
	s.asks(0, BurnPiece(0, 3), BurnPiece(1, 2), BurnPiece(2, 1))
	s.do(BurnPiece(2, 1))
	s.asks(0, BurnPiece(1, 2), BurnPiece(2, 1), Stop)
	s.do(BurnPiece(1, 2))
	s.asks(0, Stop)
	s.do(Stop)
	s.shows(0, "3 clean 1", 3)
	s.piles([]Kind{Burn3, Trash1, Trash2}, nil)
	s.asks(0, Play(Trash1))
}

func TestNoTrash(t *testing.T) {
	s := newScene(t, "players=3")
	s.fell(1, 0, 1, 2)
	s.hold(0, Catapult, Shield2)
	s.do(Pass)
	s.asks(0, Discard(Catapult), Discard(Shield2))
	s.do(Discard(Shield2))
	s.shows(0, allClean, 5)
	s.asks(2, Pass)

	// Drawn Trash is thrown at once, even with a Catapult in hand; an empty hand skips the discard.
	for _, hand := range [][]Kind{{Catapult, Shield2}, {}} {
		s = newScene(t)
		s.drawPile = pile{}
		s.drawPile.add(card(Trash2), 9)
		s.hold(0, hand...)
		if s.do(Pass); len(hand) > 0 {
			s.do(Discard(Shield2))
		}
		s.asks(0, Target(1, 0), Target(1, 1), Target(1, 2))
		s.equal("loaded", listCards(s.loaded.list()), "Trash 2")
	}
}

func TestRedrawImmediate(t *testing.T) {
	for name, c := range map[string]struct {
		card    Kind
		actions []env.Action
		refills bool
	}{
		"take":     {Shield3, []env.Action{Take}, false},
		"shield":   {Shield3, []env.Action{Play(Shield3)}, true},
		"deflect":  {Deflect, []env.Action{DeflectTo(1)}, true},
		"mace":     {MaceAny, []env.Action{Play(MaceAny)}, false},
		"maced":    {MaceAny, []env.Action{Play(MaceAny), Target(1, 0)}, true},
		"repair":   {Repair, []env.Action{Take, Take, Play(Repair)}, true},
		"burning":  {Burn3, []env.Action{Take, Take, Play(Burn3), BurnPiece(0, 1)}, false},
		"burnt":    {Burn3, []env.Action{Take, Take, Play(Burn3), BurnPiece(0, 1), Stop}, true},
		"catapult": {Catapult, []env.Action{Take, Take, Pass, Play(Catapult)}, false},
	} {
		for _, redraw := range redrawNames {
			s := newScene(t, "redraw="+redraw)
			s.fell(1, 2)
			s.hold(1, c.card, Trash1)
			s.throw(0, Trash1, Trash1)
			s.do(c.actions...)
			s.equal(name+" refills with redraw="+redraw, s.hands[1].n == HandSize, c.refills && redraw == "immediate")
		}
	}
}

func TestTorchPhases(t *testing.T) {
	s := newScene(t)
	s.drawPile = pile{}
	s.drawPile.add(card(Burn1), 5)
	hand := cards(Trash1, Shield1, Shield3)
	s.discardAll(&hand)
	s.refill()
	s.piles([]Kind{Trash1, Shield3}, []Kind{Shield1})
	s.equal("phase with the pile just used up", s.torchPhase, 1)

	s.active = 1
	s.refill()
	s.equal("short hand", s.hands[1], cards(Trash1, Shield3))
	s.equal("phase after a shuffle and a vain one", s.torchPhase, 3)

	s.torchPhase, hand = 2, cards(Trash1, Shield1, Shield3)
	s.discardAll(&hand)
	s.piles([]Kind{Trash1}, []Kind{Shield1, Shield1, Shield3})
}

func TestMostTorchesGoFirst(t *testing.T) {
	s := newScene(t, "deck=trash 1,9,0; trash 1,9,1; burn 1,9,1; catapult,1")
	plain, torch := Card{Trash1, 0}, Card{Trash1, 1}
	s.walls[0][0] = stackOf([]Card{plain, torch})
	s.hands[0] = stackOf([]Card{plain, plain, torch, card(Burn1), card(Catapult)})
	s.do(Play(Burn1), BurnPiece(0, 1), Stop, Play(Catapult), Load(1))
	s.equal("piece left on the wall", listCards(s.walls[0][0].list()), plain.String())
	s.equal("piece loaded", listCards(s.loaded.list()), torch.String())
	s.do(Load(1), Fire, Target(1, 0), Take)
	s.equal("piece defended", listCards(s.walls[1][0].list()), torch.String())
}

func TestMaxTurns(t *testing.T) {
	s := newScene(t, "max_turns=2")
	s.hold(0, Trash1)
	s.hold(1, Trash1)
	s.do(Pass, Play(Trash1), Target(1, 0), Take, Pass, Play(Trash1))
	s.equal("status", s.Status(), env.Running)
	s.do(Target(1, 0))
	var r env.Result
	s.Result(&r)
	s.equal("status", s.Status(), env.Truncated)
	s.equal("turns", r.Turns, 2)
	s.equal("shares", [2]float64(r.Shares), [2]float64{0.5, 0.5})
}

func TestOthersCannotTellWhoCouldDefendOrMend(t *testing.T) {
	story := func(hand ...Kind) string {
		s := newScene(t)
		s.hold(1, hand...)
		s.throw(0, Trash1)
		var seen strings.Builder
		for _, a := range []env.Action{Take, Pass, Play(Trash2), Target(1, 0)} {
			s.do(a)
			fmt.Fprint(&seen, s.view(0), s.view(0).Seats)
		}
		for _, e := range s.log.Seen(0, 0) {
			seen.WriteString(e.Text)
		}
		return seen.String()
	}
	if could, couldNot := story(Trash2, Shield3, Burn3), story(Trash2, Trash3, Trash3); could != couldNot {
		t.Errorf("seat 0 saw\n%s\nand\n%s", could, couldNot)
	}
}
