package configs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/training"
)

func fitted(t *testing.T, settings string) training.Config {
	var stack Stack
	for pair := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(pair, "=")
		if err := stack.Flags.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	c, err := stack.Config(For)
	if err != nil {
		t.Fatal(err)
	}
	stack.Fit(&c)
	return c
}

func TestTheBatchesFitTheStepsUnlessTheyAreSet(t *testing.T) {
	for settings, want := range map[string]string{
		"game=war":            "32768 4096 1 0.004",
		"game=war steps=2M":   "8192 2048 2 0.004",
		"game=war steps=300k": "2048 512 3 0.003",
		"game=war steps=1":    "1024 256 3 0.003",
		"game=war steps=300k ppo.learning_rate=0.01": "2048 512 3 0.01",
		"game=war steps=300k ppo.minibatch=8192":     "32768 8192 1 0.004",
		"game=war steps=300k algorithm=dmc":          "32768 4096 1 0.004",
		"game=leduc steps=300k":                      "65536 16384 1 0.008",
	} {
		c := fitted(t, settings)
		if got := fmt.Sprint(c.PPO.Batch, c.PPO.Minibatch, c.PPO.Epochs, c.PPO.LearningRate); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestEvaluationsFitABudgetUnlessTheyAreSet(t *testing.T) {
	for games, want := range map[int]string{1e6: "20 1000 20000", 6300: "20 100 4200", 300: "5 20 200", 0: "0 20 20"} {
		c := training.DefaultConfig("war")
		Stack{}.FitGames(&c, games)
		if got := fmt.Sprint(c.Eval.Points, c.Eval.Games, c.Eval.FinalGames); got != want {
			t.Errorf("with time for %d games: got %s, want %s", games, got, want)
		}
	}
	var stack Stack
	if err := stack.Flags.Set("eval.final_games", "20000"); err != nil {
		t.Fatal(err)
	}
	c := training.DefaultConfig("war")
	if stack.FitGames(&c, 300); c.Eval.FinalGames != 20000 {
		t.Errorf("the final games that were set became %d", c.Eval.FinalGames)
	}
}

func TestAShortRunGoesOnGentlyFromALongOne(t *testing.T) {
	const init = "game=war init=trained " // which has 200M steps behind it
	for settings, want := range map[string]string{
		init + "steps=2M":                        "0.0002 0.0311 0.966 []",
		init + "steps=800M":                      "0.004 0.06 0.5 [64 64]",
		init + "steps=2M ppo.learning_rate=0.01": "0.01 0.0311 0.966 []",
		init + "steps=2M ppo.entropy=0.1":        "0.0002 0.1 0.5 []",
	} {
		c := fitted(t, settings)
		if got := fmt.Sprint(c.PPO.LearningRate, c.PPO.Entropy, c.PPO.EntropyEndFactor, c.Critic.Hidden); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}
