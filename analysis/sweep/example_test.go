package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/trashgym/trashgym/analysis/sweep"
)

// The file trains Kuhn poker at two learning rates, with two seeds each.
func ExampleRun() {
	dir, err := os.MkdirTemp("", "sweep")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It is a temporary folder.

	result, err := sweep.Run(context.Background(), "testdata/rates.yaml", sweep.Options{Dir: dir})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, setting := range result.Settings {
		fmt.Println(setting.Rank, "by", result.By, "is", setting.Values)
	}
	// Output:
	// 1 by reward is map[ppo.learning_rate:0.02]
	// 2 by reward is map[ppo.learning_rate:0]
}
