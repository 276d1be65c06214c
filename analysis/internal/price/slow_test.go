//go:build bindings

package price

import (
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestVerdictsInPoker(t *testing.T) {
	const hands = 2000
	kuhn, leduc := optionsOf(t, "kuhn", "expert"), optionsOf(t, "leduc", "expert")
	dealt := leduc
	dealt.Game, dealt.Cache = onlyDealer{leduc.Game.(env.Dealer)}, t.TempDir()
	for name, o := range map[string][2]Options{"kuhn": {kuhn, kuhn}, "leduc": {leduc, leduc}, "dealt": {leduc, dealt}} {
		t.Run(name, func(t *testing.T) {
			blundered := falseBlunders(t, o[1], hands)
			costly, found, blunders := realMistakes(t, o[0], o[1], hands)
			t.Logf("%d hands between experts have a blunder; of random's %d costly moves %d are found, %d as blunders",
				blundered, costly, found, blunders)
			if blundered > hands/100 || costly < 100 || float64(found) < 0.85*float64(costly) {
				t.Fail()
			}
		})
	}
}

func TestTheUsualSurveyIsPrecise(t *testing.T) {
	checkWorths(t, optionsOf(t, "leduc", "expert"), 0, 0.05)
	checkWorths(t, optionsOf(t, "toss", "trained"), 0, 0.05)
}
