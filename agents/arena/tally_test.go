package arena

import (
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestASideOfSeveralSeatsIsScoredAsOne(t *testing.T) {
	end := env.Result{Shares: []float64{0.5, 0, 0.5, 0}, Rewards: []float64{1, -1, 1, -1}}
	partners := game{Transcript: Transcript{Seating: []int{1, 0, 1, 0}, Result: end}}
	if share, reward := partners.score(&env.Spec{Players: 4, Teams: []int{0, 1, 0, 1}}, 1); share != 1 || reward != 2 || partners.tied() {
		t.Errorf("the winning partners have the share %g and the reward %g; tied: %t", share, reward, partners.tied())
	}
	if rivals := (game{Transcript: Transcript{Seating: []int{0, 1, 2, 3}, Result: end}}); !rivals.tied() {
		t.Error("two rivals share a win without a tie")
	}
}
