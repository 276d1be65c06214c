package cmd

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

func TestAResumedRunHasTheOpponentThatItBeganWith(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	trashgym(t, tinyTrain("--out", "rival")...).prints()
	trashgym(t, tinyTrain("--out", "whole", "--opponent", "rival")...).prints()
	trashgym(t, tinyTrain("--out", "broken", "--opponent", "rival", "--time", "1ns")...).prints()
	trashgym(t, "train", "--resume", "--out", "rival", "--steps", "4k").prints()
	trashgym(t, "train", "whole/config.yaml").warns("has changed since that run began")

	t.Chdir(t.TempDir())
	trashgym(t, "train", "--resume", "--out", filepath.Join(home, "broken"), "--time", "0").warns("the copy from then plays")
	samePolicy(t, filepath.Join(home, "whole"), filepath.Join(home, "broken"))
}

func TestAResumedRunFindsItsProgramAndSaysIfThatChanged(t *testing.T) {
	shell, home := testenv.Program(t, "sh"), t.TempDir()
	t.Chdir(home)
	write := func(comment string) {
		const firstLegal = `while read -r line; do line=${line#*'"legal":['}; echo "{\"action\": ${line%%[],]*}}"; done # `
		if err := os.WriteFile(filepath.Join(home, "bot.sh"), []byte(firstLegal+comment), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("first")
	trashgym(t, tinyTrain("--game", "kuhn", "--out", "run", "--opponent", "exec:"+shell+" bot.sh", "--time", "1ns")...).prints()
	t.Chdir(t.TempDir())
	again := []string{"train", "--resume", "--out", filepath.Join(home, "run")}
	if o := trashgym(t, again...).prints(); strings.Contains(o.stderr, "WARN") {
		t.Errorf("it warns:\n%s", o.stderr)
	}
	write("second")
	trashgym(t, again...).warns("has changed since the start")
}

func TestAnUnfinishedPolicyComesWithAWarning(t *testing.T) {
	inStored(t)
	trashgym(t, tinyTrain("--out", "begun", "--steps", "1M", "--time", "1ns")...).prints()
	if err := os.Rename("begun/policy.safetensors", "copy"); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"eval", "--agents", "copy,random", "--games", "2"}, {"export", "copy", "--out", "export"}, tinyTrain("--init", "copy")} {
		trashgym(t, args...).warns("not finished", "of 1,000,000 steps")
	}
	// A policy of the first release does not say what was planned, but its folder does.
	config := bytes.Replace(runFile(t, "run", training.ConfigFile), []byte("\nsteps: "), []byte("\nsteps: 9"), 1)
	if err := os.WriteFile("run/config.yaml", config, 0o644); err != nil {
		t.Fatal(err)
	}
	trashgym(t, "exploit", "run").warns("not finished")
}

func TestAFinishedRunSaysSoAndKeepsItsPolicyWhenExtended(t *testing.T) {
	t.Chdir(t.TempDir())
	trashgym(t, tinyTrain("--out", "run")...).prints()
	finished := runFile(t, "run", training.PolicyFile)
	trashgym(t, "train", "--resume", "--out", "run").prints("Nothing new was learned").warns("finished already", "--steps 8000")
	trashgym(t, "train", "--resume", "--out", "run", "--steps", "4000").prints()
	if !bytes.Equal(finished, runFile(t, "run", "policy-2000.safetensors")) {
		t.Error("the finished policy was not kept")
	}
	if config := string(runFile(t, "run", training.ConfigFile)); !strings.Contains(config, "extended from 2000 steps to 4000") {
		t.Errorf("the config is\n%s", config)
	}
	trashgym(t, "train", "run/config.yaml", "--out", "again").prints()
	if !bytes.Equal(runFile(t, "run", training.PolicyFile), runFile(t, "again", training.PolicyFile)) {
		t.Error("the config of an extended run gives other weights")
	}
}

func TestABudgetChoosesTheStepsAndTheBatchesAndSavesThem(t *testing.T) {
	testenv.Long(t)
	t.Chdir(t.TempDir())
	trashgym(t, "train", "--budget", "1m", "--set", "steps=1M").refuses("--budget", "--steps")
	trashgym(t, "train", "--budget", "soon").refuses("not a length of time")
	trashgym(t, "train", "--budget", "2s", "--threads", "1", "--out", "run", "--set", "eval.final_games=0").prints()
	trashgym(t, "train", "--resume", "--out", "run").warns("finished already")
	trashgym(t, "train", "run/config.yaml", "--out", "again").prints()
	if !bytes.Equal(runFile(t, "run", training.PolicyFile), runFile(t, "again", training.PolicyFile)) {
		t.Error("the config of a run with a budget gives other weights")
	}
}

func TestARunResumesWithoutItsConfig(t *testing.T) {
	inStored(t)
	trashgym(t, tinyTrain("--out", "whole", "--game", "war", "--rule", "players=3")...).prints()
	trashgym(t, tinyTrain("--out", "broken", "--game", "war", "--rule", "players=3", "--time", "1ns")...).warns("--out broken --time 0")
	for _, file := range []string{"broken/config.yaml", "run/config.yaml"} {
		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
	}
	trashgym(t, "train", "--resume", "--out", "broken", "--time", "0").prints()
	samePolicy(t, "whole", "broken")
	trashgym(t, "train", "--resume", "--out", "run").refuses("--steps")
	trashgym(t, "train", "--resume", "--out", "run", "--steps", "4100").prints("kuhn")
}

func TestTryNextWorksWhateverTheFolderIsCalled(t *testing.T) {
	shell := testenv.Program(t, "sh")
	t.Chdir(t.TempDir())
	for _, name := range []string{`a,"b`, `simple@home`, `exec:x`, ` 'q'`} {
		_, suggestion, _ := strings.Cut(trashgym(t, tinyTrain("--out", name)...).prints().stdout, " eval --agents ")
		suggestion, _, _ = strings.Cut(suggestion, "\n")
		list, err := exec.Command(shell, "-c", "printf %s "+suggestion).Output()
		if names := agents.Split(string(list)); err != nil || len(names) != 2 {
			t.Fatalf("%s: %q, %v", suggestion, names, err)
		}
		trashgym(t, "eval", "--games", "2", "--agents", string(list)).prints()
	}
}
