package report

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

func TestAScoreIsJudgedByTheOthersAndNotBy0(t *testing.T) {
	score := training.Score{
		Opponent: "random", MeanReward: -0.05, RewardCI95: [2]float64{-0.06, -0.04},
		OpponentMeanReward: new(-0.4), Margin: &arena.Rate{Value: 0.35, Low: 0.3, High: 0.4},
	}
	e := &training.Evaluation{Players: 1, Payoff: env.Scores, Points: true, Opponents: []training.Score{score}}
	text := standing(training.Metrics{Steps: 1, Evaluation: e})
	if !strings.Contains(text, "gets more than random (-0.050 to -0.400)") || strings.Contains(text, "breaks even") {
		t.Error(text)
	}
}
