package cmd

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

type findings struct {
	Verdict, Headline, Next, Run string
	Causes                       []string
	Settings                     []struct{ Name string }
}

// typed returns the arguments that a shell makes of the next command.
func (f findings) typed(t *testing.T) []string {
	t.Helper()
	words, err := exec.Command(testenv.Program(t, "sh"), "-c", `printf '%s\0' `+f.Next).Output()
	if err != nil {
		t.Fatalf("%s: %v", f.Next, err)
	}
	args := strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
	if args[0] == "go" { // go run PACKAGE
		return args[3:]
	}
	return args[1:]
}

func trainsTo(t *testing.T, verdict string, args ...string) (f findings) {
	t.Helper()
	if trashgym(t, append(args, "--json")...).decode(&f); f.Verdict != verdict {
		t.Fatalf("%q: want %s, got %+v", args, verdict, f)
	}
	return f
}

// blindHost sends JSON. Each seat must name a card that it is dealt, and is shown it only with the argument "sees".
const blindHost = `import { createInterface } from "node:readline";
const tables = [], sees = process.argv.includes("sees");
function position(t) {
  if (t.right.length === 2) return { winners: [0, 1].filter((seat) => t.right[seat] >= t.right[1 - seat]) };
  t.card = "ab"[(t.chance = (Math.imul(t.chance, 1664525) + 1013904223) >>> 0) >>> 31];
  return { seat: t.right.length, view: { card: sees ? t.card : "?" }, moves: ["a", "b"] };
}
function answer({ op, table, seed, action }) {
  if (op === "describe") return { version: 1, id: "blind", players: 2 };
  if (op === "reset") tables[table] = { chance: seed, right: [] };
  else tables[table].right.push("ab"[action] === tables[table].card);
  return position(tables[table]);
}
createInterface({ input: process.stdin }).on("line", (l) => console.log(JSON.stringify(JSON.parse(l).map(answer))));`

func TestTheNextCommandWorksAsPrinted(t *testing.T) {
	testenv.Program(t, "node")
	t.Chdir(t.TempDir())
	writeText(t, "my host.mjs", blindHost)
	const blind, run = `exec:node "my host.mjs"`, "it's $HOME"
	train := func(game string, more ...string) []string {
		return append(tinyTrain("--game", game, "--set", "eval.points=0", "--set", "eval.final_games=1000"), more...)
	}
	f := trainsTo(t, "nothing", train(blind)...)
	if !strings.Contains(f.Causes[0], "the same at every decision") {
		t.Errorf("the causes are %q", f.Causes)
	}
	trashgym(t, f.typed(t)...).prints("card")

	f = trainsTo(t, "nothing", train("kuhn", "--set", "ppo.learning_rate=0")...)
	if !strings.Contains(f.Next, "ppo.learning_rate=0.008") {
		t.Errorf("%s does not lead to the game's own rate", f.Next)
	}
	trainsTo(t, "improving", f.typed(t)...)

	f = trainsTo(t, "improving", train(blind+" sees", "--out", run, "--set", "ppo.learning_rate=0.05")...)
	trashgym(t, f.typed(t)...).prints("Learned from 8,000 steps")
	fileHas(t, run+"/report.html", "it&#39;s $HOME")
}

func TestTooFewGamesAreMadeUpFor(t *testing.T) {
	t.Chdir(t.TempDir())
	f := trainsTo(t, "unclear", tinyTrain("--game", "kuhn", "--out", "a", "--set", "eval.final_games=10")...)
	fileHas(t, "a/report.html", "<h2>Too few games to tell.</h2>")
	trainsTo(t, "improving", f.typed(t)...)
	fileHas(t, "a/report.html", "<h2>Still improving")

	if err := os.Remove("a/verdict.json"); err != nil { // as in a run of an older release
		t.Fatal(err)
	}
	f = trainsTo(t, "unclear", "report", "a")
	trainsTo(t, "improving", f.typed(t)...)
}

func TestASlowLearningRateIsCalledWorse(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, seed := range []string{"1", "2"} {
		for name, rate := range map[string]string{"usual": "0.008", "slow": "0.002"} {
			trashgym(t, tinyTrain("--game", "kuhn", "--steps", "8k", "--seed", seed, "--out", name+seed,
				"--set", "ppo.learning_rate="+rate, "--set", "eval.points=0")...).prints()
		}
	}
	f := trainsTo(t, "better", "report", "slow1", "slow2", "usual1", "usual2")
	if f.Settings[0].Name != "ppo.learning_rate = 0.008" {
		t.Errorf("the settings are %v", f.Settings)
	}
	f = trainsTo(t, "unclear", "report", "slow1", "usual1")
	trashgym(t, f.typed(t)...).prints("seed 2")
}
