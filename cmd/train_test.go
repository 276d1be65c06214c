package cmd

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/training"
)

// tinyTrain returns a train command line that ends in a moment, unless more says otherwise.
func tinyTrain(more ...string) []string {
	return append(strings.Fields("train --steps 2k --threads 1 --set net.hidden=16 --set ppo.batch=500 --set ppo.minibatch=250 "+
		"--set eval.points=2 --set eval.games=10 --set eval.final_games=100"), more...)
}

func runFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func samePolicy(t *testing.T, a, b string) {
	t.Helper()
	if !bytes.Equal(runFile(t, a, training.PolicyFile), runFile(t, b, training.PolicyFile)) {
		t.Errorf("the policies in %s and %s differ", a, b)
	}
}

func TestTrainTwiceAndTryWhatItSuggests(t *testing.T) {
	t.Chdir(t.TempDir())
	first, second := filepath.Join("runs", "trash-1"), filepath.Join("runs", "trash-2")
	o := trashgym(t, tinyTrain()...).prints("seed 1", "\nrandom ", "\nsimple ", "\nexpert ", "95% interval", filepath.Join(first, training.PolicyFile))
	_, suggestion, _ := strings.Cut(o.stdout, " eval ")
	suggestion, _, _ = strings.Cut(suggestion, "\n")
	trashgym(t, strings.Fields("eval --games 10 "+suggestion)...).prints("expert")

	var result struct {
		Run, Seed      string
		Steps          int64
		StepsPerSecond float64 `json:"steps_per_second"`
	}
	trashgym(t, "train", filepath.Join(first, training.ConfigFile), "--threads", "2", "--json").decode(&result)
	if result.Run != second || result.Seed != "1" || result.Steps < 2000 || result.StepsPerSecond <= 0 {
		t.Errorf("got %+v", result)
	}
	samePolicy(t, first, second)

	trashgym(t, "train", "--resume", "--steps", "4k", "--json").decode(&result)
	if result.Run != second || result.Steps < 4000 {
		t.Errorf("resuming the newest run gives %+v", result)
	}
}

func TestTrainFlagsReachTheRun(t *testing.T) {
	parent, dir := t.TempDir(), filepath.Join(t.TempDir(), "mes parties, l'été")
	trashgym(t, tinyTrain("--out", parent)...).prints()
	file := saved(t, "my.yaml", "seed: 2\nrules: {preset: locked}\nppo: {epochs: 3, clip: 0.3}\n")
	t.Setenv("TRASHGYM_SEED", "3")
	t.Setenv("TRASHGYM_PPO_EPOCHS", "1")
	trashgym(t, tinyTrain(file, "--out", dir, "--seed", "18446744073709551615", "--rule", "wilds=J,Q", "--time", "1h",
		"--init", filepath.Join(parent, training.PolicyFile), "--opponent", "random", "--opponent", "simple")...).prints("preset=locked wilds=J,Q")
	c, err := configs.Load(filepath.Join(dir, training.ConfigFile))
	if err != nil || c.Seed != 1<<64-1 || c.PPO.Epochs != 1 || c.PPO.Clip != 0.3 || c.Time.Hours() != 1 ||
		filepath.Dir(c.Init) != parent || strings.Join(c.League.Opponents, " ") != "random simple" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTrainNeverOverwritesARun(t *testing.T) {
	dir := t.TempDir()
	trashgym(t, tinyTrain("--out", dir)...).prints()
	contents := func() string {
		return string(runFile(t, dir, training.ConfigFile)) + string(runFile(t, dir, training.MetricsFile)) + string(runFile(t, dir, training.PolicyFile))
	}
	before := contents()
	trashgym(t, tinyTrain("--out", dir, "--seed", "2")...).refuses(dir, "resume")
	trashgym(t, "train", "--resume", "--out", dir, "--rule", "preset=locked").refuses("rules")
	trashgym(t, "train", "--resume", "--out", dir, "--set", "net.hidden=8").refuses("net.hidden")
	if contents() != before {
		t.Error("a refused command changed the run")
	}
}

func TestTrainRefusesBadInputAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	taken, err := loopback.Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close() //nolint:errcheck // it only holds a port
	for args, want := range map[string]string{
		"--steps lots":       "not a number",
		"--time 5":           "like 90s",
		"--set ppo.bacth=1":  `the nearest is "ppo.batch"`,
		"--set tables=3":     "config file",
		"--set ppo.batch=1":  "ppo.minibatch",
		"--game wra":         `the nearest is "war"`,
		"--rule players=9":   "players",
		"--opponent exprt":   "expert",
		"--init absent":      "absent",
		"absent.yaml":        "cannot read absent.yaml",
		"--resume":           "no run",
		"--metrics-addr web": "--metrics-addr",

		"--metrics-addr " + taken.Addr().String(): "--metrics-addr",
	} {
		trashgym(t, tinyTrain(strings.Fields(args)...)...).refuses(want)
		if left, _ := filepath.Glob("*/*"); len(left) > 0 {
			t.Fatalf("%s left %v", args, left)
		}
	}
}

func TestTrainStoppedByTimeSaysHowToGoOn(t *testing.T) {
	dir := t.TempDir()
	o := trashgym(t, tinyTrain("--out", dir, "--steps", "1B", "--time", "1ns")...).prints("\nexpert ")
	o.expect(exitOK, o.stderr, []string{"of 1,000,000,000 steps", "train --resume --out "})
}

func TestTrainStopsOnNonFiniteNumbers(t *testing.T) {
	dir := t.TempDir()
	o := trashgym(t, tinyTrain("--out", dir, "--metrics-addr", "0", "--set", "ppo.learning_rate=1e6",
		"--set", "ppo.max_grad_norm=0", "--set", "net.hidden=32,32,32,32,32,32,32,32")...)
	o.expect(exitFailed, o.stderr, []string{"not finite", "ppo.learning_rate"})
	trashgym(t, "eval", "--agents", dir+",random", "--games", "10").prints() // the last good policy
}

func TestResumeAfterAKillBeforeTheConfig(t *testing.T) {
	whole, empty := t.TempDir(), t.TempDir()
	trashgym(t, tinyTrain("--out", whole)...).prints()
	for _, dir := range []string{empty, filepath.Join(t.TempDir(), "absent")} {
		trashgym(t, "train", "--resume", "--out", dir, "--steps", "2k").refuses("no run", "leave out --resume")
		trashgym(t, tinyTrain("--resume", "--out", dir, "--seed", "1")...).refuses("no run")
		trashgym(t, tinyTrain("--resume", "--out", dir, "--game", "trash")...).prints()
		samePolicy(t, whole, dir)
	}
}
