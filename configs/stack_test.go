package configs

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/trash"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

func parse(text string) (Layer, error) {
	root, err := datafile.Parse("my.yaml", []byte(text))
	if err != nil {
		return Layer{}, err
	}
	return FromNode(root)
}

// resolve lays files, the variables and key=value flags over a config with a mix of two tables.
func resolve(t *testing.T, files []string, flags ...string) (training.Config, error) {
	t.Helper()
	s := Stack{Variables: true}
	for _, text := range files {
		file, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		s.Files = append(s.Files, file)
	}
	for _, flag := range flags {
		key, value, _ := strings.Cut(flag, "=")
		if err := s.Flags.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	return s.Config(func(game string) (training.Config, error) {
		c := training.DefaultConfig(game)
		c.PPO.Batch, c.Tables = 1, []env.Rules{{"players": "2"}, {"players": "3"}}
		return c, nil
	})
}

func TestPrecedence(t *testing.T) {
	t.Setenv("TRASHGYM_STEPS", "4")
	t.Setenv("TRASHGYM_PPO_EPOCHS", "4")
	t.Setenv("TRASHGYM_UNRELATED", "x")
	c, err := resolve(t, []string{
		"{game: Garbage, steps: 2, seed: 2, ppo: {epochs: 2, minibatch: 2}}",
		"{steps: 3, seed: 3, ppo.epochs: 3}",
	}, "Steps=5")
	if got := fmt.Sprintln(c.Game, c.PPO.Batch, c.PPO.Minibatch, c.Seed, c.PPO.Epochs, c.Steps, err); got != "trash 1 2 3 4 5 <nil>\n" {
		t.Error(got)
	}
}

func TestRulesAndTables(t *testing.T) {
	for _, test := range []struct{ file, flag, want string }{
		{"", "", "|[players=2 players=3]"},
		{"rules:\ntables:\nppo:", "", "|[players=2 players=3]"},
		{"rules: {}", "", "|[]"},
		{"rules: {preset: locked}", "", "preset=locked|[]"},
		{"", "rules.preset=locked", "|[players=2 preset=locked players=3 preset=locked]"},
		{"rules: {Preset: locked, players: 4}", "rules.preset=classic", "players=4 preset=classic|[]"},
		{"tables: [{players: 4}, {}]", "", "|[players=4 ]"},
		{"tables: [{players: 4}, {}]", "rules.wilds=J,Q", "|[players=4 wilds=J,Q wilds=J,Q]"},
		{"tables: [{players: 4}, {}]\nrules: {players: 5}", "", "|[players=5 players=5]"},
		{"tables: [{players: 4}, {}]\nrules: {}", "", "|[players=4 ]"},
	} {
		c, err := resolve(t, []string{"# mine\n" + test.file}, strings.Fields(test.flag)...)
		if got := fmt.Sprint(c.Rules, "|", c.Tables); got != test.want || err != nil {
			t.Errorf("%q with %q: got %s, %v, want %s", test.file, test.flag, got, err, test.want)
		}
	}
	t.Setenv("TRASHGYM_RULES_PLAYERS", "5")
	t.Setenv("TRASHGYM_RULES_CARDS__HODL", "5")
	if c, _ := resolve(t, []string{"rules: {players: 4, a: 4}"}, "rules.cards.hodl=6"); c.Rules.String() != "a=4 cards.hodl=6 players=5" {
		t.Errorf("with variables: %v", c.Rules)
	}
}

func TestRulesAreFlattened(t *testing.T) {
	file, err := parse(`
rules:
  paper: {count: 3}
  wilds: [J, Q]
  none: []
  rows: [[a, 1], [b, 2]]
  named: [{card: a, copies: 1}, {copies: 2, card: b}]
  lines: ["a, 1", "b, 2"]
`)
	want := []env.Rules{{
		"paper.count": "3", "wilds": "J, Q", "none": "", "rows": "a, 1; b, 2",
		"named": "card=a, copies=1; copies=2, card=b", "lines": "a, 1; b, 2",
	}}
	if got := file.values[tablesKey]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"seed: 1\nppo:\n  learning_rat: 1":     `my.yaml, line 3: config key "ppo.learning_rat" is not known; the nearest is "ppo.learning_rate"`,
		"rule: {}":                             `the nearest is "rules"`,
		"Preset: locked":                       `the key is "rules.preset"`,
		"ppo:\n  learning_rate: 0,001":         `line 2: ppo.learning_rate: "0,001" is ambiguous`,
		"backend: smid":                        `the nearest is "simd"`,
		"steps:":                               `steps: "" is not a number`,
		"steps: [1, 2]":                        "steps cannot take this list",
		"ppo: 3":                               "ppo must hold keys",
		"rules: locked":                        "rules must hold keys",
		"ppo.batch: 1\nppo: {batch: 2}":        `line 2: "ppo.batch" is given twice, first on line 1`,
		"rules: {a.b: 1, a: {b: 2}}":           `"rules.a.b" is given twice`,
		"tables: {players: 2}":                 "tables must be a list",
		"tables: 3":                            "tables must be a list",
		"tables: [locked]":                     "must be a rule set",
		"rules: {deck: [{card: [too, deep]}]}": "plain values",
	} {
		if _, err := parse(text); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestBadVariables(t *testing.T) {
	for variable, want := range map[string]string{
		"TRASHGYM_PPO_BATCH": `TRASHGYM_PPO_BATCH: ppo.batch: "lots" is not a number`,
		"TRASHGYM_PPO_BACTH": `the nearest is "TRASHGYM_PPO_BATCH"`,
		"TRASHGYM_GAME":      `game "lots" is not known`,
	} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "lots")
			if _, err := resolve(t, nil); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
