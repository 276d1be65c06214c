package war

import "testing"

func TestTellsAreSetInTheOpenAndFadeWithEachDraw(t *testing.T) {
	s := newScene(t)
	s.hold(0, Shield3, Burn1, Burn1, Burn1, Burn1)
	s.hold(1, Trash1, Trash3, Repair, Burn1, Burn1)
	s.litter(1, 0, Trash2)
	s.litter(1, 1, Trash1)
	s.throw(0, Trash2)
	s.do(Take, Pass)
	s.equal("the tells before the attack", s.view(0).Seats[1].Tells, Tells{Took2: 8, LostWall: 8})
	s.do(Play(Trash1), Target(1, 0))
	s.equal("the tells after one draw", s.view(0).Seats[1].Tells, Tells{Took2: 7, LostWall: 7, NoRepair: 7, NoBurn: 7, Threw1: 7})

	s.do(Play(Shield3), Pass, Discard(Burn1))
	s.equal("the tells without Trash, after two draws", s.view(1).Seats[0].Tells, Tells{NoTrash: 6})
}

func TestTellsFadeToZeroAndStayThere(t *testing.T) {
	tells := Tells{0, 1, 8, 0, 2, 0, 7, 1}
	if tells.fade(); tells != (Tells{0, 0, 7, 0, 1, 0, 6, 0}) {
		t.Errorf("got %v", tells)
	}
}
