package cmd

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/internal/input"
)

func TestSweepExample(t *testing.T) {
	example, err := filepath.Abs("../examples/sweep.yaml")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	args := []string{"sweep", example, "--out", "=1+1"}
	trashgym(t, append(args, "--resume")...).refuses("no sweep to resume")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	o := trashgymWith(ctx, t, "", args...)
	o.expect(exitInterrupted, o.stderr, []string{"To go on"})
	trashgym(t, args...).prints("4 × 3 trials", "2,000 games against random", "allowing for the number of settings: ", "luck flatters it", "--seed 4")

	var r sweep.Result
	args = append(args, "--resume", "--json", "--csv", "trials.csv")
	trashgym(t, args...).decode(&r)
	if best := r.Settings[0]; best.Values["ppo.learning_rate"] != "0.01" || best.CI95[0] <= 0.5 {
		t.Errorf("the best is %+v", best)
	}
	rows, err := csv.NewReader(strings.NewReader(string(runFile(t, ".", "trials.csv")))).ReadAll()
	if err != nil || len(rows) != 13 || rows[1][4] != input.FormatFloat(*r.Settings[0].Mean) || !strings.HasPrefix(rows[1][10], "'=1+1") {
		t.Errorf("%v\n%q", err, rows)
	}
	trashgym(t, args...).refuses("trials.csv exists already")
}

func TestSweepWithOneSeedAndAnOverflow(t *testing.T) {
	t.Chdir(t.TempDir())
	const shared = "config: {game: kuhn, steps: 1k, net.hidden: '8,8,8,8,8,8,8,8', ppo.batch: 250, ppo.minibatch: 50, eval.final_games: 0}\n" +
		"seeds: [1]\nrank: {by: exploitability}\nvary:\n  ppo.learning_rate: "
	for name, rates := range map[string]string{"some.yaml": "[0, 1e-2, 1e6]", "all.yaml": "[1e6]"} {
		if err := os.WriteFile(name, []byte(shared+rates), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	trashgym(t, "sweep", "some.yaml").prints("With one seed there is no interval", "too close to tell",
		filepath.Join("runs", "sweep-some", "setting-3-seed-1")+" overflowed")
	o := trashgym(t, "sweep", "all.yaml")
	o.expect(exitFailed, o.stderr, []string{"no setting can be ranked"})
}
