//go:build bindings

package doctest

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// withExample returns a folder that has the example where a clone does.
func withExample(t *testing.T) string {
	testenv.Program(t, "node")
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples", "briscola"), os.DirFS("../../../examples/briscola")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAnEngineTrainsAndGetsItsOpponentBack(t *testing.T) {
	page, dir := section(t, "adding-a-game.md", "In your own engine"), withExample(t)
	program := filepath.Join(dir, "trashgym.exe")
	run(t, ".", []string{testenv.Program(t, "go"), "build", "-o", program, "../../../cmd/trashgym"})
	type score struct {
		Games   float64
		WinRate float64 `json:"win_rate"`
	}
	var match struct{ Agents []score }
	var duel score
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			words, err := input.Words(line)
			if words[0] == "trashgym" {
				words[0] = program
			}
			switch {
			case words[1] == "eval":
				err = json.Unmarshal([]byte(run(t, dir, append(words, "--json"))), &match)
			case words[0] == "node":
				err = json.Unmarshal([]byte(run(t, dir, words)), &duel)
			default:
				run(t, dir, words)
			}
			if err != nil {
				t.Fatalf("%s: %v", line, err)
			}
		}
	}
	run(t, filepath.Join(dir, "opponent"), []string{"node", "check.mjs"})
	if len(match.Agents) != 2 || duel.Games != 10_000 {
		t.Fatalf("the page's match gave %v, and its duel %v", match, duel)
	}
	measured := match.Agents[0].WinRate
	t.Logf("the policy wins %.4f in eval, and %.4f in its own engine", measured, duel.WinRate)
	if deviation := math.Sqrt(2 * 0.25 / duel.Games); measured < 0.5 || math.Abs(duel.WinRate-measured) > 3.5*deviation {
		t.Error("the policy must beat the bot, and as often in both")
	}
}

func TestTheSessionIsTheExamples(t *testing.T) {
	page, dir := section(t, "engines.md", "Writing a host"), withExample(t)
	lines := func(mark string) (text string) {
		for _, m := range regexp.MustCompile(`(?m)^`+mark+` (\[.*\n)`).FindAllStringSubmatch(page, -1) {
			text += m[1]
		}
		return text
	}
	host := exec.CommandContext(t.Context(), "node", "examples/briscola/host.mjs")
	host.Dir, host.Stdin = dir, strings.NewReader(lines(">"))
	out, err := host.Output()
	if _, answers, _ := strings.Cut(string(out), "\n"); err != nil || answers == "" || answers != lines("<") {
		t.Errorf("%v; the example answers\n%s", err, answers)
	}
}
