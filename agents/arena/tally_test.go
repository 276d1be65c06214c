package arena

import (
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestASideOfSeveralSeatsIsScoredAsOne(t *testing.T) {
	end := env.Result{Shares: []float64{0.5, 0, 0.5, 0}, Rewards: []float64{1, -1, 1, -1}}
	partners := game{Transcript: Transcript{Seating: []int{1, 0, 1, 0}, Result: end}}
	pairs := layout{spec: env.Spec{Players: 4, Teams: []int{0, 1, 0, 1}}, zeroSum: true, smallest: 2}
	if share, reward := pairs.outcome(&partners, 0); share != 1 || reward != 1 || pairs.tied(&partners) {
		t.Errorf("the winning partners have the share %g and the reward %g; tied: %t", share, reward, pairs.tied(&partners))
	}
	if rivals := (layout{spec: env.Spec{Players: 4}}); !rivals.tied(&partners) {
		t.Error("two rivals share a win without a tie")
	}
}
