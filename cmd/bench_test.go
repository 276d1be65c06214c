package cmd

import (
	"testing"

	"github.com/trashgym/trashgym/cmd/internal/bench"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestBenchReportsEachPart(t *testing.T) {
	var r bench.Report
	trashgym(t, "bench", "--time", "1ms", "--only", "env, Kernels", "--json").decode(&r)
	if len(r.Env) != len(env.Definitions()) || len(r.Kernels) != 4 || len(r.Training) != 0 || r.Processor == "" || r.Path == "" {
		t.Fatalf("got %+v", r)
	}
	for _, e := range r.Env {
		if e.DecisionsPerSecond <= 0 {
			t.Errorf("got %+v", e)
		}
	}
	trashgym(t, "bench", "--time", "1ms", "--game", "kuhn").prints("Random play", "weight gradient", "From views to moves", "steps/s")
	trashgym(t, "bench", "--only", "kernel").refuses(`the nearest is "kernels"`)
}

func TestBenchTimesLearningUntilTheBestBotIsBeaten(t *testing.T) {
	testenv.Long(t)
	remove, err := env.Add(gametest.Market("market", 40))
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	var r bench.Report
	trashgym(t, "bench", "--game", "market", "--only", "learning", "--json").decode(&r)
	if len(r.Learning) != 1 {
		t.Fatalf("got %+v", r)
	}
	if l := r.Learning[0]; !l.Passed || l.Steps != 250_000 || l.Seconds <= 0 || l.Opponent != "random" || l.RewardCI95[0] <= 0 {
		t.Errorf("got %+v", l)
	}
}
