package cmd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// saved writes a file in a new folder, and returns its path.
func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGames(t *testing.T) {
	var games []struct {
		ID              string
		ObservationSize int `json:"observation_size"`
		NumActions      int `json:"num_actions"`
		Bots            []string
	}
	trashgym(t, "games", "--json").decode(&games)
	if len(games) != len(env.Definitions()) {
		t.Fatalf("it lists %+v", games)
	}
	for _, g := range games {
		game, err := env.New(g.ID, nil)
		if err != nil {
			t.Fatal(err)
		}
		spec := game.Spec()
		if g.ObservationSize != spec.ObservationSize() || g.NumActions != len(spec.Actions) || g.Bots[0] != "random" {
			t.Errorf("got %+v", g)
		}
		trashgym(t, "games").prints("\n" + g.ID + " ")
		trashgym(t, "games", g.ID).prints("players="+spec.Rules["players"], spec.Segments[0].Name, spec.Actions[0], "Bots: random")
	}
	trashgym(t, "games", "trsh").refuses(`the nearest is "trash"`)
	trashgym(t, "games", "trash", "--game", "trash").refuses("once")
}

func TestGameFlags(t *testing.T) {
	file := saved(t, "mes règles.toml", "game = 'Garbage'\nsteps = 5\n[rules]\npreset = 'locked'\nplayers = 3\n")
	trashgym(t, "games", "--rules", file).prints("preset=locked", "players=3")
	t.Setenv("TRASHGYM_RULES_PLAYERS", "4")
	trashgym(t, "games", "--rules", file).prints("preset=locked", "players=4")
	trashgym(t, "games", "--rules", file, "--rule", "Players=5", "--rule", "wilds=J,Q,K").prints("preset=locked", "players=5")
	trashgym(t, "games", "--rule", "prest=locked").refuses(`the nearest is "preset"`)
	trashgym(t, "games", "--rules", file+"x").refuses("cannot read", file)
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	trashgym(t, tinyTrain("--game", "war", "--out", "run")...).prints()
	for line, want := range map[string]string{
		"games war --rule ":                "redraw=\t",
		"train run/config.yaml --rule ":    "redraw=\t",
		"exploit run --rule ":              "redraw=\t",
		"eval --agents simple,run --rule ": "redraw=\t",
		"train --init t":                   "trained\n",
		"games ":                           "trash\t",
		"games --game t":                   "trash\t",
		"games --rule pre":                 "preset=\t",
		"games --rule preset=":             "preset=locked\n",
		"eval --agents expert,sim":         "expert,simple\n",
		"games --log-format json":          "json\n",
	} {
		trashgym(t, strings.Split("__complete "+line, " ")...).prints(want)
	}
	trashgym(t, "completion", "bash").prints("__start_trashgym")
}

func TestCompletionIsInEveryCommand(t *testing.T) {
	for _, c := range newRoot().Commands() {
		for flag, want := range map[string]string{"game": "war\t", "rule": "preset=\t", "agents": "expert\n", "opponent": "expert\n"} {
			if c.Flag(flag) != nil && c.Flag("number") == nil { // a record names its game, so there --game is only for a command
				trashgym(t, "__complete", c.Name(), "--"+flag, "").prints(want)
			}
		}
	}
}
