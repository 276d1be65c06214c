//go:build bindings

package price

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// With the card in its opening hand, expert wins this much against itself, in 40,000 games.
var warWinRates = map[string]float64{
	"repair": 0.607, "catapult": 0.594, "shield_3": 0.560, "shield_1": 0.496, "burn_1": 0.464, "trash_1": 0.455,
}

func TestTheCardsOfWarComeInTheOrderOfTheirWinRates(t *testing.T) {
	cards := rankCards(t, optionsOf(t, "war", "expert"), 40_000).Cards
	t.Logf("%+.3v", cards)
	names := cardNames(cards)
	for strong, high := range warWinRates {
		for weak, low := range warWinRates {
			first := slices.Index(names, strong)
			if first < 0 || high > low+0.02 && first > slices.Index(names, weak) {
				t.Errorf("%s does not come before %s", strong, weak)
			}
		}
	}
}

func TestTheCardsOfMusterBeginWithATooStrongOneAndEndWithAUselessOne(t *testing.T) {
	const first, added = "  wolf: {", "  pebble: { cost: 2 },\n  titan: { cost: 3, attack: 9 },\n"
	testenv.Program(t, "node")
	root, dir := must(filepath.Abs("../../..")), t.TempDir()
	modules := filepath.Join(root, "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "boardgame.io")); err != nil {
		testenv.Missing(t, "boardgame.io is not installed; run npm ci")
	}
	must(0, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	must(0, os.Symlink(filepath.Join(root, "clients"), filepath.Join(dir, "clients")))
	must(0, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o644))
	for _, file := range []string{"game.js", "greedy.js"} {
		source := string(must(os.ReadFile(filepath.Join(root, "examples", "muster", file))))
		must(0, os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(source, first, added+first, 1)), 0o644))
	}
	const command = "exec:node clients/js/bin/boardgameio.js game.js --bot greedy=greedy.js"
	engine := must(agents.StartEngine(t.Context(), command, dir, slog.Default()))
	defer func() { must(0, engine.Stop(nil)) }()
	g := gametest.New(t, engine.ID)
	r := rankCards(t, Options{Game: g, Reference: entrant("greedy", g), Seed: 1, Threads: 1}, 10_000)
	t.Logf("%+.3v", r)
	if len(r.Cards) != 15 || r.Cards[0].Name != "titan" || r.Cards[14].Name != "pebble" {
		t.Errorf("the cards are %v", cardNames(r.Cards))
	}
}
