package cmd

import (
	"os"
	"strings"
	"testing"
)

func TestRecordAndReplay(t *testing.T) {
	t.Chdir(t.TempDir())
	const file = "my games é.jsonl"
	eval := []string{"eval", "--game", "traders", "--agents", "expert,random", "--games", "6", "--record", file}
	trashgym(t, eval...).prints(" replay 'my games é.jsonl'")
	trashgym(t, eval...).refuses("exists already")

	all := trashgym(t, "replay", file, "--number", "6").prints("traders: 6 games", "Game 6", "is expert", "> Seat 0 chose", "> Seat 1 chose", "Finished after")
	own := trashgym(t, "replay", file, "--number", "6", "--seat", "1").prints("> Seat 1 chose")
	drawn := trashgym(t, "replay", file, "--number", "6", "--views")
	if strings.Contains(own.stdout, "> Seat 0") || len(drawn.stdout) <= len(all.stdout) {
		t.Errorf("seat 1 saw:\n%s\nWith views:\n%s", own.stdout, drawn.stdout)
	}
	if o := trashgym(t, "replay", file, "--check").prints("is whole"); strings.Contains(o.stdout, "chose") {
		t.Errorf("--check showed a game:\n%s", o.stdout)
	}
	var r struct {
		Games  int
		Replay struct{ Steps []map[string]any }
	}
	if trashgym(t, "replay", file, "--json").decode(&r); r.Games != 6 || r.Replay.Steps[0]["decision"] == nil {
		t.Errorf("%+v", r)
	}

	trashgym(t, "replay", file, "--number", "7").refuses("has 6 games")
	trashgym(t, "replay", file, "--seat", "2").refuses("0 to 1")
	trashgym(t, "replay", "missing.jsonl").refuses("missing.jsonl")
	text, _ := os.ReadFile(file)
	if err := os.WriteFile(file, text[:len(text)-100], 0o644); err != nil {
		t.Fatal(err)
	}
	trashgym(t, "replay", file).refuses(file, "cut short")
}
