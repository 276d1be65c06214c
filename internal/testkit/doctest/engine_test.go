//go:build bindings

package doctest

import (
	"math"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestAnEngineTrainsAndGetsItsOpponentBack(t *testing.T) {
	testenv.Program(t, "node")
	r := newReader(t, "examples/briscola")
	var measured float64
	var duel winRate
	for _, words := range r.commands(section(t, "adding-a-game.md", "In your own engine")) {
		switch {
		case words[0] == "node":
			duel = r.duel(words...)
		case words[1] == "eval":
			measured = r.match(words...)
		default:
			r.do(words...)
		}
	}
	r.do("node", "briscola-opponent/check.mjs")
	if duel.Games != 10_000 {
		t.Fatalf("the page's duel gave %v", duel)
	}
	t.Logf("the policy wins %.4f in eval, and %.4f in its own engine", measured, duel.WinRate)
	if deviation := math.Sqrt(2 * 0.25 / duel.Games); measured < 0.5 || math.Abs(duel.WinRate-measured) > 3.5*deviation {
		t.Error("the policy must beat the bot, and as often in both")
	}
}

func TestTheSessionIsTheExamples(t *testing.T) {
	testenv.Program(t, "node")
	page := section(t, "engines.md", "Writing a host")
	lines := func(mark string) (text string) {
		for _, m := range regexp.MustCompile(`(?m)^`+mark+` (\[.*\n)`).FindAllStringSubmatch(page, -1) {
			text += m[1]
		}
		return text
	}
	host := exec.CommandContext(t.Context(), "node", "examples/briscola/host.mjs")
	host.Dir, host.Stdin = inClone(t, "."), strings.NewReader(lines(">"))
	out, err := host.Output()
	if _, answers, _ := strings.Cut(string(out), "\n"); err != nil || answers == "" || answers != lines("<") {
		t.Errorf("%v; the example answers\n%s", err, answers)
	}
}
