//go:build bindings

package doctest

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// withMuster returns a folder that has the example, its host and its engine where a clone does.
func withMuster(t *testing.T) string {
	testenv.Program(t, "node")
	modules, err := filepath.Abs("../../../node_modules")
	if _, missing := os.Stat(filepath.Join(modules, "boardgame.io")); err != nil || missing != nil {
		testenv.Missing(t, "boardgame.io is not installed; run npm ci")
	}
	dir := t.TempDir()
	for _, folder := range []string{"examples/muster", "clients/js/bin", "clients/js/boardgameio"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS("../../../"+folder)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// changeCards takes one card out of the example, and puts a new one first.
func changeCards(t *testing.T, dir string) {
	const first, last = "  wolf: {", "  dragon: { cost: 6, attack: 8 },\n"
	path := filepath.Join(dir, "examples", "muster", "game.js")
	source, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(source), first) || !strings.Contains(string(source), last) {
		t.Fatalf("the example has other cards: %v", err)
	}
	changed := strings.NewReplacer(first, "  bear: { cost: 2, attack: 4 },\n"+first, last, "").Replace(string(source))
	if err := os.WriteFile(path, []byte(changed), 0o644); err != nil {
		t.Fatal(err)
	}
}

type winRate struct {
	Games   float64
	WinRate float64 `json:"win_rate"`
}

func TestTheEngineOfBoardgameIOGetsItsOpponentBack(t *testing.T) {
	page, dir := section(t, "adding-a-game.md", "With boardgame.io"), withMuster(t)
	program := filepath.Join(dir, "trashgym.exe")
	run(t, ".", []string{testenv.Program(t, "go"), "build", "-o", program, "../../../cmd/trashgym"})
	decode := func(dst any, words ...string) {
		if err := json.Unmarshal([]byte(run(t, dir, words)), dst); err != nil {
			t.Fatalf("%s: %v", words, err)
		}
	}
	shorter := strings.NewReplacer("--steps 400k", "--steps 40k", "--steps 40k", "--steps 2k")
	t.Setenv("TRASHGYM_EVAL_POINTS", "0")
	t.Setenv("TRASHGYM_EVAL_FINAL_GAMES", "0")
	var match, changed struct{ Agents []winRate }
	var duel winRate
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(shorter.Replace(block[1])) {
			words, err := input.Words(line)
			if err != nil {
				t.Fatal(err)
			}
			switch {
			case words[0] == "export":
				name, value, _ := strings.Cut(words[1], "=")
				t.Setenv(name, value)
			case words[0] == "node":
				decode(&duel, words...)
			case words[1] == "eval":
				decode(&match, slices.Concat([]string{program}, words[1:], []string{"--json"})...)
			case slices.Contains(words, "--init"):
				changeCards(t, dir)
				decode(&changed, program, "eval", "--agents", "runs/muster,random", "--games", "200", "--json")
				fallthrough
			default:
				run(t, dir, append([]string{program}, words[1:]...))
			}
		}
	}
	if len(match.Agents) != 2 || len(changed.Agents) != 2 || duel.Games != 1000 {
		t.Fatalf("the page's match gave %v, its duel %v, and its changed game %v", match, duel, changed)
	}
	measured, after := match.Agents[0].WinRate, changed.Agents[0].WinRate
	t.Logf("the policy wins %.3f in eval, %.3f in its own client, and %.3f against random with other cards",
		measured, duel.WinRate, after)
	if deviation := math.Sqrt(2 * 0.25 / duel.Games); measured < 0.45 || math.Abs(duel.WinRate-measured) > 3.5*deviation {
		t.Error("the policy must hold its own against the bot, and win as often in both")
	}
	if after < 0.7 {
		t.Error("the policy must still beat random play with other cards")
	}
}
