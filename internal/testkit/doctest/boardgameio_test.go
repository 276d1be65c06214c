//go:build bindings

package doctest

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// withMuster returns a reader who has the example, its host and its engine.
func withMuster(t *testing.T) reader {
	testenv.Program(t, "node")
	modules := inClone(t, "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "boardgame.io")); err != nil {
		testenv.Missing(t, "boardgame.io is not installed; run npm ci")
	}
	r := newReader(t, "examples/muster", "clients/js/bin", "clients/js/boardgameio")
	r.must(os.WriteFile(filepath.Join(r.dir, "package.json"), []byte(`{"type": "module"}`), 0o644))
	r.must(os.Symlink(modules, filepath.Join(r.dir, "node_modules")))
	return r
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

func TestTheEngineOfBoardgameIOGetsItsOpponentBack(t *testing.T) {
	page, r := section(t, "adding-a-game.md", "With boardgame.io"), withMuster(t)
	t.Setenv("TRASHGYM_EVAL_POINTS", "0")
	t.Setenv("TRASHGYM_EVAL_FINAL_GAMES", "0")
	var measured, after float64
	var duel winRate
	shorter := []string{
		"--steps 400k", "--steps 40k", "--steps 40k", "--steps 2k", "trashgym balance", "trashgym balance --games 20 --sample 4",
	}
	for _, words := range r.commands(page, shorter...) {
		switch {
		case words[0] == "node":
			duel = r.duel(words...)
		case words[1] == "eval":
			measured = r.match(words...)
		case slices.Contains(words, "--init"):
			changeCards(t, r.dir)
			after = r.match("trashgym", "eval", "--agents", "runs/muster,random", "--games", "200")
			fallthrough
		default:
			r.do(words...)
		}
	}
	if duel.Games != 1000 {
		t.Fatalf("the page's duel gave %v", duel)
	}
	t.Logf("the policy wins %.3f in eval, %.3f in its own client, and %.3f against random with other cards",
		measured, duel.WinRate, after)
	if deviation := math.Sqrt(2 * 0.25 / duel.Games); measured < 0.45 || math.Abs(duel.WinRate-measured) > 3.5*deviation {
		t.Error("the policy must hold its own against the bot, and win as often in both")
	}
	if after < 0.7 {
		t.Error("the policy must still beat random play with other cards")
	}
}
