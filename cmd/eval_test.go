package cmd

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func evalResult(t *testing.T, args ...string) (r evalJSON) {
	t.Helper()
	trashgym(t, append([]string{"eval", "--json", "--games", "200"}, args...)...).decode(&r)
	return r
}

func TestEvalJSON(t *testing.T) {
	args := []string{"eval", "--game", "war", "--agents", "expert,random", "--games", "199", "--seed", "18446744073709551615", "--json"}
	var fields map[string]json.RawMessage
	o := trashgym(t, args...)
	o.prints(`"seed": "18446744073709551615"`, `"games": 200`, `"name"`, `"win_rate"`, `"ci95"`, `"mean_reward"`, `"significant": true`).decode(&fields)
	for _, name := range []string{"version", "rules", "agents", "seat_win_rate", "mean_turns", "mean_decisions", "truncated", "ties", "turns"} {
		if fields[name] == nil {
			t.Errorf("there is no field %s", name)
		}
	}
	if again := trashgym(t, append(args, "--threads", "5")...); again.stdout != o.stdout {
		t.Errorf("threads changed the result:\n%s%s", o.stdout, again.stdout)
	}
}

func TestEvalSaysWhatTheDifferenceMeans(t *testing.T) {
	war := func(agents string) outcome {
		return trashgym(t, "eval", "--game", "war", "--games", "300", "--agents", agents)
	}
	war("expert,random").prints("war: 300 games, seed 1", "Rules: default", "expert wins more often than random: the difference is significant")
	war("random,expert,expert").prints("random wins less often than the average of its rivals")
	trashgym(t, "eval", "--agents", "expert,expert", "--games", "100").prints("0.500 [", "is not significant")
}

func TestEvalSeatsTheAgents(t *testing.T) {
	r := evalResult(t, "--agents", "simple", "--agents", "random", "--rule", "players=4")
	var sum float64
	for _, a := range r.Agents {
		sum += a.WinRate
	}
	if len(r.Agents) != 4 || r.Agents[3].Name != "random" || len(r.SeatWinRate) != 4 || math.Abs(sum-1) > 1e-9 {
		t.Errorf("%+v", r)
	}
	config := filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(config, []byte("game: war\nrules:\n  players: 2\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if r := evalResult(t, "--agents", "simple,random,random", "--rules", config); r.Game != "war" || r.Rules["players"] != "3" || r.Games != 201 {
		t.Errorf("%+v", r)
	}
}

func TestEvalTakesTheGameFromAPolicy(t *testing.T) {
	run := filepath.Join(t.TempDir(), "my run")
	modeltest.Write(t, filepath.Join(run, "policy.safetensors"), "war", env.Rules{"max_turns": "500"})
	o := trashgym(t, "eval", "--agents", "random,"+run, "--games", "100").prints("war: 100 games", "max_turns=500")
	other := trashgym(t, "eval", "--agents", "random,random,"+run, "--games", "10").prints("max_turns=500")
	if o.stderr != "" || !strings.Contains(other.stderr, "not trained on these rules") {
		t.Errorf("on its own rules: %q; on others: %q", o.stderr, other.stderr)
	}
	trashgym(t, "eval", "--agents", "random,"+run, "--game", "trash").refuses("war", "trash")
}

func TestEvalPrecision(t *testing.T) {
	var r evalJSON
	trashgym(t, "eval", "--agents", "simple,random", "--precision", "1%", "--json").decode(&r)
	if half := (r.Agents[0].CI95[1] - r.Agents[0].CI95[0]) / 2; half < 0.007 || half > 0.011 {
		t.Errorf("%d games gave ±%g", r.Games, half)
	}
}

func TestEvalRefusals(t *testing.T) {
	trashgym(t, "eval").refuses("--agents needs two")
	trashgym(t, "eval", "--agents", "expert,smiple").refuses(`nearest is "simple"`)
	trashgym(t, "eval", "--agents", "random,random,random", "--rule", "players=2").refuses("players=2", "3 agents")
	trashgym(t, "eval", "--agents", "random,random,random", "--game", "toss").refuses("toss", "players")
	trashgym(t, "eval", "--agents", "random,random", "--rule", "players=1").refuses("players", "from 2 to 6")
	trashgym(t, "eval", "--agents", "random,random", "--games", "5", "--precision", "0.1").refuses("not both")
	trashgym(t, "eval", "--agents", "random,random", "--precision", "0").refuses("--precision")
}

func TestInterruptLeavesNoRecord(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(30*time.Millisecond, cancel)
	o := trashgymWith(ctx, t, "", "eval", "--agents", "random,random", "--games", "1e9", "--record", filepath.Join(dir, "games.jsonl"))
	if left, _ := os.ReadDir(dir); o.status != exitInterrupted || len(left) > 0 {
		t.Errorf("status %d, leaving %v", o.status, left)
	}
}

func TestPythonBot(t *testing.T) {
	python := `exec:"` + testenv.Program(t, "python3", "python") + `" `
	args := []string{"--game", "traders", "--games", "8", "--agents", python + "../examples/exec_bot.py,random", "--threads"}
	one, two := evalResult(t, append(args, "1")...), evalResult(t, append(args, "2")...)
	if one.MeanDecisions == 0 || one.MeanDecisions != two.MeanDecisions || one.Agents[0].figuresJSON != two.Agents[0].figuresJSON {
		t.Errorf("on one thread %+v, on two %+v", one, two)
	}
	o := trashgym(t, "eval", "--threads", "1", "--agents", python+`-c "input(); raise SystemExit(4)",random`)
	o.expect(exitFailed, o.stderr, []string{`agent "exec:`, "at decision", "of game 1", "exit status 4"})
}

func TestTextNamesOnlyTheRulesThatDiffer(t *testing.T) {
	for flags, want := range map[string]string{
		"--game trash --rule wilds=Jack":             "default",
		"--game war":                                 "default",
		"--game traders":                             "default",
		"--game traders --rule cards.fud=1":          "cards.fud=1",
		"--rule preset=locked --rule players=4":      "players=4 preset=locked",
		"--rule preset=locked --rule swap_wilds=yes": "preset=locked swap_wilds=true",
		"--rule hands=3 --rule match=ladder":         "hands=3 match=ladder",
	} {
		trashgym(t, strings.Fields("eval --agents random,random --games 1 "+flags)...).prints("\nRules: " + want + "\n")
	}
}
