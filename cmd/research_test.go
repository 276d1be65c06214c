package cmd

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

func TestAKeyOfTheOtherAlgorithmIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	trashgym(t, "train", "--set", "algorithm=dmc", "--set", "ppo.batch=100").refuses("ppo.batch", "write dmc.batch")
	trashgym(t, "train", "--set", "dmc.epsilon=0.2").refuses("dmc.epsilon", "set algorithm=dmc")
	if err := os.WriteFile("my.yaml", []byte("algorithm: DMC\nppo: {clip: 0.1}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	trashgym(t, "train", "my.yaml").refuses("ppo.clip", "remove it")

	// The game's own config has keys of PPO, which nobody typed.
	trashgym(t, strings.Fields("train --game war --set algorithm=dmc --steps 2k --set eval.points=0 --set eval.final_games=0 --out a")...).prints()
	trashgym(t, "train", filepath.Join("a", training.ConfigFile), "--out", "b").prints()
	samePolicy(t, "a", "b")
	trashgym(t, "train", "--resume", "--out", "a", "--steps", "3k").prints()
	trashgym(t, "export", "a", "--out", "model").prints()
}

func TestRecordedGamesAreImitatedAndTrainedOn(t *testing.T) {
	testenv.Long(t)
	t.Chdir(t.TempDir())
	trashgym(t, strings.Fields("eval --game war --agents simple,simple --games 20 --record games.jsonl")...).prints()
	lines := trashgym(t, "replay", "games.jsonl", "--decisions").prints().stdout
	if err := os.WriteFile("moves.jsonl", []byte(lines), 0o644); err != nil {
		t.Fatal(err)
	}
	trashgym(t, tinyTrain("--game", "war", "--imitate", "moves.jsonl", "--out", "copy")...).prints("drawn from the file", "held-out decisions")
	trashgym(t, tinyTrain("--init", "copy", "--set", "keep=2", "--out", "better")...).prints("war")
	trashgym(t, "tournament", "--agents", filepath.Join("better", "policies")+",simple", "--games", "10").prints("0000002000.safetensors", "simple")
	trashgym(t, tinyTrain("--imitate", "better")...).prints("war")
	sweep := "config: {game: war, imitate: moves.jsonl, steps: 100, eval: {final_games: 0}}\nvary: {imitation.epochs: [1, 2]}\nseeds: [1]\nrank: {games: 2}\n"
	if err := os.WriteFile("sweep.yaml", []byte(sweep), 0o644); err != nil {
		t.Fatal(err)
	}
	trashgym(t, "sweep", "sweep.yaml", "--out", "swept").prints()
	if err := os.WriteFile("moves.jsonl", []byte(lines+lines), 0o644); err != nil {
		t.Fatal(err)
	}
	trashgym(t, "sweep", "sweep.yaml", "--out", "swept").refuses("checksum of moves.jsonl")
	trashgym(t, tinyTrain("--game", "war", "--imitate", "games.jsonl")...).refuses("line 1", "--decisions")
	trashgym(t, tinyTrain("--game", "traders", "--imitate", "moves.jsonl")...).refuses("line 1: view")
}

const readCurves = `
import json, sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
run = EventAccumulator(sys.argv[1], {"scalars": 0}, purge_orphaned_data=False).Reload()
print(json.dumps({tag: [(e.step, e.value) for e in run.Scalars(tag)] for tag in run.Tags()["scalars"]}))
`

func TestTensorBoardReadsEveryCurve(t *testing.T) {
	python, run := testenv.Python(t, "tensorboard"), t.TempDir()
	trashgym(t, tinyTrain("--game", "kuhn", "--out", run)...).prints()
	trashgym(t, "train", "--resume", "--out", run, "--steps", "3k", "--tensorboard").prints()
	first, _ := filepath.Glob(filepath.Join(run, "events.*"))
	trashgym(t, "train", "--resume", "--out", run, "--steps", "4k").prints()
	if _, err := os.Stat(first[0]); err != nil {
		t.Errorf("an open TensorBoard has lost its file: %v", err)
	}
	out, err := exec.CommandContext(t.Context(), python, "-c", readCurves, run).Output()
	var got map[string][][2]float64
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("%v: %s", err, out)
	}

	want := map[string][][2]float64{}
	add := func(tag string, steps int64, value float64) {
		want[tag] = append(want[tag], [2]float64{float64(steps), value})
	}
	for line := range strings.Lines(string(runFile(t, run, training.MetricsFile))) {
		var m training.Metrics
		var fields map[string]any
		if json.Unmarshal([]byte(line), &m) != nil || json.Unmarshal([]byte(line), &fields) != nil {
			t.Fatal(line)
		}
		for key, value := range fields {
			if number, ok := value.(float64); ok && !slices.Contains([]string{"version", "update", "steps", "seconds"}, key) {
				add(map[bool]string{true: "run/", false: "train/"}[got["run/"+key] != nil]+key, m.Steps, number)
			}
		}
		for i, e := range []*training.Evaluation{m.Start, m.Evaluation} {
			if steps := int64(i) * m.Steps; e != nil {
				add("exploitability", steps, *e.Exploitability)
				for _, s := range e.Opponents {
					add("win_rate/"+s.Opponent, steps, s.WinRate)
					add("mean_reward/"+s.Opponent, steps, s.MeanReward)
				}
			}
		}
	}
	if len(got) != len(want) || len(want["win_rate/expert"]) < 3 {
		t.Fatalf("it has %d curves of %d: %v", len(got), len(want), got)
	}
	for tag, points := range want {
		if !slices.EqualFunc(got[tag], points, func(a, b [2]float64) bool { return a[0] == b[0] && math.Abs(a[1]-b[1]) <= 1e-6*math.Abs(b[1]) }) {
			t.Errorf("%s is %v, want %v", tag, got[tag], points)
		}
	}
}

func TestThePokerExpertsAreNearAnEquilibrium(t *testing.T) {
	for _, game := range []string{"kuhn", "leduc"} {
		var result struct{ Exploitability *float64 }
		if trashgym(t, "exploit", "expert", "--game", game, "--json").decode(&result); *result.Exploitability >= 0.001 {
			t.Errorf("%s: %g", game, *result.Exploitability)
		}
	}
}
