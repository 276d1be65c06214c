//go:build bindings

package configs

import (
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/training"
)

// Where a lost life scores 0, partners that explore as rivals do play the two ones and nothing else.
func TestPartnersLearnHanabiByDefault(t *testing.T) {
	remove, err := env.Add(gametest.Hanabi())
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	for keep, floor := range map[string]float64{"true": 6.5, "false": 5.5} {
		c, err := For("hanabi")
		if err != nil {
			t.Fatal(err)
		}
		c.Rules, c.Eval.Points = env.Rules{"keep": keep}, 0
		summary, err := training.Run(t.Context(), c, training.Options{Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		score := summary.Evaluation.Opponents[0]
		if t.Logf("keep=%s: %.2f %.2f", keep, score.MeanReward, score.RewardCI95); score.MeanReward < floor {
			t.Errorf("that is under %g", floor)
		}
	}
}
