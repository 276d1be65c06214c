package sweep

import (
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func read(t *testing.T, name, text string) (*plan, error) {
	t.Helper()
	return readFor(t, t.TempDir(), name, text)
}

func readFor(t *testing.T, dir, name, text string) (*plan, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return readPlan(t.Context(), path, dir, slog.New(slog.DiscardHandler))
}

func newPlan(t *testing.T, text string) *plan {
	t.Helper()
	return planFor(t, t.TempDir(), text)
}

func planFor(t *testing.T, dir, text string) *plan {
	t.Helper()
	p, err := readFor(t, dir, "sweep.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func refused(t *testing.T, err error, phrase string) {
	t.Helper()
	if !input.IsBad(err) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want bad input that says %q", err, phrase)
	}
}

func TestEveryFormGivesTheSameGrid(t *testing.T) {
	clean := newPlan(t, "version: 1\nconfig: {game: trash, steps: 2000, rules: {preset: locked}}\nseeds: [1, 2]\n"+
		"vary: {ppo.learning_rate: [0.001, 0.003], net.hidden: [[8], [8, 8]], rules.players: [2, 3]}")
	last := clean.settings[7].config
	if clean.trials() != 16 || clean.steps() != 32_000 || last.PPO.LearningRate != 0.003 || len(last.Net.Hidden) != 2 ||
		last.Rules["players"] != "3" || last.Rules["preset"] != "locked" || clean.table.Spec().Players != 2 {
		t.Fatalf("%d trials, the last with %+v", clean.trials(), last)
	}
	want, _ := clean.facts()
	for name, text := range map[string]string{
		"a.yml": "\ufeffSeeds: ['1', 2.0]\r\nConfig:\r\n  Game: Garbage  \r\n  steps: 2k\r\n  Rules: {Preset: Locked}\r\nVary:\r\n  Rules: {Players: [2, 3]}\r\n" +
			"  PPO:\r\n    Learning-Rate: {Choices: [1e-3, '3E-3']}\r\n  net.hidden: [8, '8,8']\r\nrank: {opponents: expert}\r\n",
		"a.json": `{"config": {"steps": 2e3, "rules.preset": "locked"}, "seeds": [1, 2],
			"vary": {"rules.players": [2, 3], "net": {"hidden": [[8], [8, 8]]}, "ppo.learning_rate": [1e-3, 3e-3]}}`,
		"a.toml": "seeds = [1, 2]\n[config]\nsteps = 2_000\nrules.preset = 'locked'\n" +
			"[vary]\nppo.learning_rate = [1e-3, 3e-3]\nnet.hidden = [[8], [8, 8]]\nrules.players = [2, 3]",
	} {
		p, err := read(t, name, text)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := p.facts(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives\n%v, want\n%v", name, got, want)
		}
	}
}

func TestConfigMayBeAFileBesideTheSweep(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"base.yaml": "game: war", "sweep.yaml": "config: base.yaml\nseeds: [1]"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if p, err := readPlan(t.Context(), filepath.Join(dir, "sweep.yaml"), t.TempDir(), slog.Default()); err != nil || p.trials() != 1 || p.settings[0].config.Game != "war" {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestRandomSearchFollowsItsDistributions(t *testing.T) {
	const samples = 400
	text := fmt.Sprint("seeds: [1]\nsearch: random\nsamples: ", samples, "\nvary:\n  ppo.learning_rate: {log_uniform: [1e-5, 1e-1]}\n",
		"  ppo.beta2: {uniform: [0.9990, 0.9999]}\n  ppo.epochs: {uniform: [1, 4]}\n  ppo.clip: [0.1, 0.2]\n")
	p := newPlan(t, text)
	counts := map[string]float64{}
	for _, s := range p.settings {
		c := s.config.PPO
		if c.LearningRate < 1e-5 || c.LearningRate > 0.1 || c.Beta2 < 0.999 || c.Beta2 > 0.9999 {
			t.Fatalf("%+v is out of range", c)
		}
		for name, is := range map[string]bool{
			"lowest decade": c.LearningRate < 1e-4, "top quarter": c.Beta2 > 0.999675, "1 epoch": c.Epochs == 1, "4 epochs with one clip": c.Epochs >= 3 && c.Clip == 0.1,
		} {
			if is {
				counts[name]++
			}
		}
	}
	for name, n := range counts {
		if len(counts) != 4 || math.Abs(n/samples-0.25) > 0.07 {
			t.Errorf("%s: %v of %d, want a quarter", name, n, samples)
		}
	}
	few := strings.Replace(text, fmt.Sprint(samples), "2", 1)
	if !reflect.DeepEqual(newPlan(t, few).settings, p.settings[:2]) || reflect.DeepEqual(newPlan(t, few+"seed: 2").settings, p.settings[:2]) {
		t.Error("the draws do not follow the seed")
	}
}

func TestMistakesAreRefusedByName(t *testing.T) {
	numbers := func(n int) string {
		list := make([]string, n)
		for i := range list {
			list[i] = fmt.Sprint(i + 1)
		}
		return "[" + strings.Join(list, ", ") + "]"
	}
	const random = "search: random\nsamples: 3\n"
	for text, phrase := range map[string]string{
		"version: 2\nnovelty: 1":                                "newer format version 2",
		"varry: {}":                                             `line 1: key "varry" is not known; the nearest is "vary"`,
		"vary: [a]":                                             "vary must hold",
		"vary: {ppo.epocs: [1]}":                                `the nearest is "ppo.epochs"`,
		"vary: {players: [2]}":                                  `the key is "rules.players"`,
		"vary: {rules.playerz: [2]}":                            "playerz",
		"vary: {rules.players: [2, 99]}":                        "99",
		"vary: {ppo.epochs: 3}":                                 "ppo.epochs must be a list",
		"vary: {ppo.epochs: []}":                                "ppo.epochs must be a list",
		"vary: {ppo.epochs: [1, ~]}":                            "empty entry",
		"vary: {ppo.epochs: [1, 0]}":                            `ppo.epochs: "0" is out of range`,
		"vary: {ppo.clip: [0.1, 1e-1]}":                         `"0.1" twice`,
		"vary: {ppo.clip: [0,001]}":                             `"001" is ambiguous`,
		"vary: {ppo.clip: [1], ppo: {clip: [2]}}":               "given twice",
		"vary: {ppo.clip: {normal: [0, 1]}}":                    `"normal" is not known`,
		"vary: {ppo.clip: {uniform: [0, 1]}}":                   `needs "search: random"`,
		"vary: {seed: [1, 2]}":                                  "seed cannot vary",
		"vary: {game: [war]}":                                   "game cannot vary",
		"vary: {ppo.minibatch: [1, 4M]}":                        "cannot train with ppo.minibatch=4000000",
		"vary: {init: [simple]}":                                "has no weights",
		"vary: {league.opponents: [nobody]}":                    "nobody",
		"config: {time: 5m}":                                    "time cannot be used",
		"config: {stepz: 5}":                                    "stepz",
		"samples: 3":                                            "go together",
		"search: random":                                        "go together",
		"rank: {opponents: [nobody]}":                           "nobody",
		"rank: {by: luck}":                                      "luck",
		"rank: {by: exploitability, games: 5}":                  "takes no games",
		"seeds: 3":                                              "seeds must be a list",
		"seeds: [1, 1]":                                         "1 twice",
		"seeds: " + numbers(101):                                "the limit is 100",
		random + "vary: {ppo.clip: [1, 2]}":                     "only 2 unlike settings",
		random + "vary: {ppo.clip: {uniform: [2, 1]}}":          "low under high",
		random + "vary: {ppo.clip: {uniform: [1, 99]}}":         `"99" is out of range`,
		random + "vary: {ppo.clip: {log_uniform: [0, 1]}}":      "above 0",
		"vary: {steps: &a " + numbers(40) + ", ppo.epochs: *a}": "limit of 1000",
		"seeds: &a " + numbers(25) + "\nvary: {steps: *a, ppo.epochs: *a}": "15625 trials; the limit is 10000",
	} {
		if !strings.HasPrefix(text, "seeds") {
			text += "\nseeds: [1]"
		}
		_, err := read(t, "sweep.yaml", text)
		refused(t, err, phrase)
	}
}
