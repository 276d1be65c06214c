package cmd

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/analysis/exploit"
	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

// These tests open files that releases wrote. If one fails, mend the code: users have
// such files, so the examples never change.

var storedGames = []string{"trash", "war", "toss", "traders", "kuhn", "leduc"}

// inStored moves the test into a copy of the examples.
func inStored(t *testing.T) { inExamples(t, "v1") }

func inExamples(t *testing.T, version string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", version))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func TestStoredPoliciesGiveTheirProbabilities(t *testing.T) {
	for _, id := range storedGames {
		t.Run(id, func(t *testing.T) {
			game, err := env.New(id, nil)
			if err != nil {
				t.Fatal(err)
			}
			p, err := policy.Load(filepath.Join("testdata/v1/policies", id+".safetensors"))
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(runFile(t, "testdata/v1/policies", id+".jsonl"))) {
				want := struct {
					View          env.View
					Probabilities []float64
					Value         float64
				}{View: game.NewView()}
				strict := json.NewDecoder(strings.NewReader(line))
				strict.DisallowUnknownFields()
				if err := strict.Decode(&want); err != nil {
					t.Fatal(err)
				}
				if err := want.View.Validate(); err != nil {
					t.Fatal(err)
				}
				have := make([]float64, len(want.Probabilities))
				value, err := p.Evaluate(have, want.View)
				off := math.Abs(value - want.Value)
				for a := range have {
					off = max(off, math.Abs(have[a]-want.Probabilities[a]))
				}
				if err != nil || !(off < 1e-5) {
					t.Errorf("%v: the value is %g and the probabilities are %v, for\n%s", err, value, have, line)
				}
			}
		})
	}
}

func TestStoredRecordsReplay(t *testing.T) {
	for _, id := range storedGames {
		trashgym(t, "replay", filepath.Join("testdata/v1/records", id+".jsonl")).prints("Seat 0")
	}
}

func TestAStoredRunOpensAndResumes(t *testing.T) {
	inStored(t)
	trashgym(t, "eval", "--agents", "run,random", "--games", "100").prints("kuhn")
	trashgym(t, "report", "run")
	if page := string(runFile(t, "run", "report.html")); !strings.Contains(page, "<svg") {
		t.Error("the report has no chart")
	}
	before, err := training.ReadMetrics("run")
	if err != nil {
		t.Fatal(err)
	}
	last := before[len(before)-1]
	var exact exploit.Result
	trashgym(t, "exploit", "run", "--json").decode(&exact)
	if want := *last.Evaluation.Exploitability; math.Abs(exact.Exploitability-want) > 1e-5 {
		t.Errorf("the exploitability is %g, and was %g", exact.Exploitability, want)
	}

	trashgym(t, "train", "--resume", "--out", "run", "--steps", "4100").prints()
	after, err := training.ReadMetrics("run")
	if err != nil || len(after) <= len(before) {
		t.Fatalf("%d updates after %d: %v", len(after), len(before), err)
	}
	// The learning rate is all but spent, so the policy stays where it was.
	if end := after[len(after)-1]; end.Steps != 4100 || after[len(before)].Update != last.Update+1 ||
		math.Abs(*end.Evaluation.Exploitability-exact.Exploitability) > 0.02 {
		t.Errorf("after %+v came %+v", last, end)
	}
	trashgym(t, "train", filepath.Join("run", training.ConfigFile), "--out", "again").prints()
}

// The second seed's trial has no score yet.
func TestAStoredSweepResumes(t *testing.T) {
	inStored(t)
	var r sweep.Result
	trashgym(t, "sweep", "sweep.yaml", "--out", "sweep", "--resume", "--json").decode(&r)
	if have, want := *r.Settings[0].Mean, 0.44582545; math.Abs(have-want) > 1e-5 {
		t.Errorf("the score is %g, and was %g", have, want)
	}
}

// The run was stopped after one update, and its opponent is gone but for the copy that it kept.
func TestARunAndASweepOfVersion2GoOn(t *testing.T) {
	inExamples(t, "v2")
	trashgym(t, "train", "--resume", "--out", "run", "--time", "0").prints("Learned from 2,000 steps", "rival")
	var r sweep.Result
	trashgym(t, "sweep", "sweep.yaml", "--out", "sweep", "--resume", "--json").decode(&r)
	if have, want := *r.Settings[0].Mean, -0.25; r.By != "reward" || math.Abs(have-want) > 1e-9 {
		t.Errorf("the %s is %g, and was %g", r.By, have, want)
	}
}

// Each run was stopped after one update. The figures are those that its release went on to.
func TestStoredRunsOfTheOtherLearnersGoOn(t *testing.T) {
	inExamples(t, "v2-learners")
	for _, c := range []struct {
		run            string
		flags          []string
		exploitability float64
	}{
		{"dmc", nil, 0.41975},
		{"copy-of-bot", nil, 0.46129},
		{"copy-of-file", []string{"--imitate", "decisions.jsonl"}, 0.45560}, // the file has moved
	} {
		trashgym(t, append([]string{"train", "--resume", "--out", c.run, "--time", "0"}, c.flags...)...).prints("2,000 steps")
		var exact exploit.Result
		trashgym(t, "exploit", c.run, "--json").decode(&exact)
		if math.Abs(exact.Exploitability-c.exploitability) > 2e-4 {
			t.Errorf("%s ends with an exploitability of %g, want %g", c.run, exact.Exploitability, c.exploitability)
		}
	}
	trashgym(t, tinyTrain("--game", "kuhn", "--imitate", "decisions.jsonl", "--out", "new")...).prints("Agreement")
}

func TestWhatAHostedGameStoredPlaysResumesAndReplays(t *testing.T) {
	testenv.Program(t, "node")
	inExamples(t, "v2-learners")
	const game = "exec:node host.mjs"
	var match struct {
		Agents []struct {
			WinRate float64 `json:"win_rate"`
		}
	}
	trashgym(t, "eval", "--game", game, "--agents", "heap.safetensors,random", "--games", "200", "--json").decode(&match)
	if have := match.Agents[0].WinRate; have < 0.9 {
		t.Errorf("the policy wins %g, and won 0.955", have)
	}
	trashgym(t, "replay", "heap.jsonl", "--game", game).prints("misere=true", "Seat 1 chose: one")
	trashgym(t, "train", "--resume", "--out", "hosted", "--time", "0").prints("2,000 steps", "greedy")
	if saved, err := training.ReadSaved("hosted"); err != nil || saved.Config.Rewards != (training.RewardsConfig{Center: true}) {
		t.Errorf("it must go on with centred rewards, in their own unit: %+v, %v", saved, err)
	}
	if updates, err := training.ReadMetrics("hosted"); err != nil || updates[0].Steps != 394 {
		t.Errorf("the first update is lost: %v", err)
	}
}

func TestWhatAGameWithNoEncoderStoredPlaysResumesAndReplays(t *testing.T) {
	testenv.Program(t, "node")
	inExamples(t, "v3/facts")
	const game = "exec:node host.mjs"
	var match struct {
		Agents []struct {
			WinRate float64 `json:"win_rate"`
		}
	}
	trashgym(t, "eval", "--game", game, "--agents", "run/policy-4000.safetensors,random", "--games", "200", "--seed", "1",
		"--json").decode(&match)
	if have := match.Agents[0].WinRate; math.Abs(have-0.775) > 0.011 {
		t.Errorf("the policy wins %g, and won 0.775", have)
	}
	trashgym(t, "replay", "games.jsonl", "--game", game).prints("every game plays out as written", `{"pick":"mango"}`)
	trashgym(t, "train", "--resume", "--out", "run", "--time", "0").prints("6,000 steps")
}

func TestAStoredVerdictIsToldAndItsRunGoesOn(t *testing.T) {
	inExamples(t, "v3")
	trainsTo(t, "improving", "report", "judged")
	fileHas(t, "judged/report.html", "wins 0.039 a game less from it than from its earlier self (from step 8,226)")
	trashgym(t, "train", "--resume", "--out", "judged", "--steps", "24k").prints("24,000 steps")
}
