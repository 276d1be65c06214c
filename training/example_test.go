package training_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It is scratch space.

	config := training.DefaultConfig("trash")
	config.Rules = env.Rules{"preset": "locked"}
	config.Steps, config.PPO.Batch, config.Net.Hidden = 40_000, 2048, []int{32}
	config.PPO.LearningRate = 0.02
	config.Eval.Points, config.Eval.FinalGames = 0, 5000

	summary, err := training.Run(context.Background(), config, training.Options{Dir: dir})
	if err != nil {
		fmt.Println(err)
		return
	}
	score := summary.Evaluation.Opponents[0]
	fmt.Println(summary.Steps, "steps; clearly better than", score.Opponent+":", score.CI95[0] > 0.5)
	// Output: 40000 steps; clearly better than random: true
}
