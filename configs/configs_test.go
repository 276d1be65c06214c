package configs

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	_ "github.com/trashgym/trashgym/agents" // and with it every built-in game
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/training"
)

func load(t *testing.T, name, text string) training.Config {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	c, err := Load(path)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

func TestEveryEmbeddedConfigIsValid(t *testing.T) {
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		game := strings.TrimSuffix(entry.Name(), ".yaml")
		c, err := For(game)
		if err != nil {
			t.Fatal(err)
		}
		// Given as a file, it must name its own game.
		if loaded, err := Load(entry.Name()); err != nil || !reflect.DeepEqual(loaded, c) {
			t.Errorf("%s loads as %+v, %v", entry.Name(), loaded, err)
		}
	}
}

func TestResolvedConfigLoadsBack(t *testing.T) {
	odd := training.DefaultConfig("trash")
	odd.Seed, odd.Steps, odd.Time = 1<<64-1, 1e15, 90*time.Minute+time.Nanosecond
	odd.Init, odd.Net.Hidden, odd.PPO.LearningRate = `my runs\été: #1 "x"`, []int{7}, 1.0/3e5
	odd.League.Opponents = []string{"exec:bot --wilds J,Q", "null", "~", "my\u00a0run"}
	odd.Rules = env.Rules{"Preset": "Locked", "wilds": "J, Q"}
	mix := training.DefaultConfig("trash")
	mix.Tables = []env.Rules{{}, {"players": "3", "wilds": ""}}
	all := []training.Config{odd, mix, training.DefaultConfig("trash")}
	for _, d := range env.Definitions() {
		c, _ := For(d.ID)
		all = append(all, c)
	}
	for _, c := range all {
		if got := load(t, training.ConfigFile, string(c.YAML())); !reflect.DeepEqual(got, c) {
			t.Errorf("got  %+v\nwant %+v", got, c)
		}
	}
}

func TestConfigsAsPeopleSaveThem(t *testing.T) {
	const clean = "game: trash\nsteps: 2000000\nseed: 9007199254740993\nppo:\n  learning_rate: 0.00001\n  epochs: 10\n" +
		"net:\n  hidden: [64, 32]\nrules:\n  preset: locked\n  wilds: J,Q\n"
	crlf := strings.ReplaceAll(clean, "\n", "  \r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	forms := map[string]string{
		"notepad.yaml": "\ufeff" + crlf, "powershell.yaml": wide, "mes règles.YML": clean,
		"ansi.yaml": "# r\xe8gles\n" + clean, "marked.yaml": "\ufeff# r\xe8gles\n" + clean,
		"a.json": `{"game": "trash", "steps": 2e6, "seed": 9007199254740993, "ppo": {"learningRate": 1e-5, "epochs": "10"},
			"net": {"hidden": [64, 32]}, "rules": {"preset": "locked", "wilds": ["J", "Q"]}}`,
		"a.toml": "game = 'trash'\nsteps = '2M'\nseed = 9007199254740993\nnet.hidden = [64, 32]\n" +
			"[ppo]\nlearning_rate = 1e-5\nepochs = 10\n[rules]\npreset = 'locked'\nwilds = ['J', 'Q']\n",
	}
	forms["mac.toml"] = "# r\xe8gles\r" + strings.ReplaceAll(forms["a.toml"], "\n", "\r")
	for old, spellings := range map[string][]string{
		"trash": {"garbage", "Trash"}, "2000000": {"2M", "2e6", "2_000_000", `"2000000"`, "2000000.0"}, "0.00001": {"1e-5", "'1E-5'"},
		"epochs: 10": {"epochs: 010"}, "learning_rate": {"Learning-Rate"}, "[64, 32]": {"64,32", "\n  - 64\n  - 32"},
		"net:\n  ": {"net."}, "preset: locked": {"Preset: Locked"}, "J,Q": {"JQ", "[J, Q]", "Jack, Queen"},
	} {
		for _, spelling := range spellings {
			forms[fmt.Sprint(len(forms), ".yaml")] = strings.Replace(clean, old, spelling, 1)
		}
	}
	resolved := func(name, text string) training.Config {
		c := load(t, name, text)
		game, _ := env.New(c.Game, c.Rules) // Load has checked it
		c.Rules = game.Spec().Rules
		return c
	}
	want := resolved("clean.yaml", clean)
	if want.Seed != 1<<53+1 || want.PPO.Epochs != 10 || want.PPO.LearningRate != 1e-5 || want.Rules["preset"] != "locked" {
		t.Fatalf("the clean file gives %+v", want)
	}
	for name, text := range forms {
		if got := resolved(name, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestPageListsEveryKey(t *testing.T) {
	table := "| key | default | meaning |\n|---|---|---|\n"
	ppoHelp := map[string]string{} // by the last part of the key
	for _, k := range new(training.DefaultConfig("trash")).Keys() {
		if k.Value != "" {
			k.Value = "`" + k.Value + "`"
		}
		if group, name, _ := strings.Cut(k.Name, "."); group == "ppo" {
			ppoHelp[name] = k.Help
		} else if ppoHelp[name] == k.Help {
			k.Help = "as for `ppo`"
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", k.Name, k.Value, k.Help)
	}
	gametest.Section(t, "../docs/configuration.md", "keys", table)
}
