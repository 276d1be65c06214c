package cmd

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// frail is the example's host, but notes each start, and crashes in time if there is a file named "fail".
const (
	frail     = "exec:node frail.mjs"
	frailHost = `import { appendFileSync, existsSync } from "node:fs";
import "./host.mjs";
appendFileSync("starts", process.pid + "\n");
let left = existsSync("fail") ? 900 : Infinity;
process.stdin.on("data", (request) => request.includes("},{") && --left < 0 && (console.error("out of cheese"), process.exit(3)));`
)

func enterEngine(t *testing.T) {
	testenv.Program(t, "node")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../examples/briscola")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	writeText(t, "frail.mjs", frailHost)
	t.Cleanup(func() {
		starts, _ := os.ReadFile("starts")
		for pid := range strings.FieldsSeq(string(starts)) {
			if _, err := os.Stat("/proc/" + pid); err == nil {
				t.Errorf("process %s is left behind", pid)
			}
		}
	})
}

func writeText(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

const tinyEngineConfig = `{game: "` + frail + `", steps: 3000, net: {hidden: [8]}, ppo: {batch: 400, minibatch: 400}, eval: {points: 0, final_games: 8}`

func TestAnEngineThatCrashesIsResumedToTheSameWeights(t *testing.T) {
	enterEngine(t)
	writeText(t, "tiny.yaml", tinyEngineConfig+`, critic: {hidden: [8]}, rules: {players: {choices: [2, 4]}}, league: {opponents: [careful], opponent_share: 0.4, past: 0.4}}`)
	trashgym(t, "train", "tiny.yaml", "--threads", "2", "--out", "whole").prints("careful", "--game '"+frail+"'")

	writeText(t, "fail", "")
	o := trashgym(t, "train", "tiny.yaml", "--threads", "1", "--out", "broken")
	o.expect(exitFailed, o.stderr, []string{"out of cheese", "exit status 3", "Saved at", "--resume"})
	if strings.Contains(o.stderr, "Saved at 0 ") || strings.Contains(o.stderr, "no new report") {
		t.Errorf("the crash must come after an update, and leave a report:\n%s", o.stderr)
	}
	if err := os.Remove("fail"); err != nil {
		t.Fatal(err)
	}
	writeText(t, "frail.mjs", frailHost+"// mended")
	t.Chdir("whole") // the command runs where it did before
	trashgym(t, "train", "--resume", "--out", "../broken").warns("a file of this game's command has changed")
	if !bytes.Equal(runFile(t, ".", "policy.safetensors"), runFile(t, "../broken", "policy.safetensors")) {
		t.Error("the weights differ")
	}
}

func TestTheCommandsPlayAnEngine(t *testing.T) {
	enterEngine(t)
	writeText(t, "sweep.yaml", "{config: "+tinyEngineConfig+"}, vary: {steps: [100]}, seeds: [1, 2], rank: {games: 8}}")
	trashgym(t, "sweep", "sweep.yaml", "--out", "sweep").prints("briscola", "against careful")
	const run = "sweep/setting-1-seed-1"
	t.Setenv("TRASHGYM_GAME", frail)
	match := []string{"eval", "--agents", run + ",careful", "--rule", "players=4", "--games", "140", "--threads"}
	recorded := trashgym(t, append(match, "2", "--record", "games.jsonl")...).prints("less often than careful")
	if alone := trashgym(t, append(match, "1")...).prints(); !strings.HasPrefix(recorded.stdout, alone.stdout) {
		t.Errorf("on one thread:\n%s\non two:\n%s", alone.stdout, recorded.stdout)
	}
	trashgym(t, "replay", "games.jsonl", "--game", frail, "--views").prints("Your hand")
	trashgym(t, "tournament", "--agents", run+",careful,random", "--games", "4").prints("careful")
	trashgymWith(t.Context(), t, "hint\n"+strings.Repeat("1\n", 20), "play", "--seed", "1").prints("The careful bot", "Your hand: none", "You lose")
	trashgym(t, "eval", "--agents", "search,random").refuses("does not play briscola")

	// From here on nothing may start the program.
	t.Setenv("TRASHGYM_GAME", "")
	starts := runFile(t, ".", "starts")
	trashgym(t, "eval", "--agents", run+",random").refuses(`"briscola" is not known`, "--game '"+frail+"'")
	trashgym(t, "replay", "games.jsonl").refuses("--game exec:COMMAND")
	trashgym(t, "report", run).prints()
	trashgym(t, "__complete", "eval", "--game", frail, "--rule", "").prints()
	trashgym(t, "serve", "--game", frail).refuses("serve cannot be used", "export the policy")
	trashgym(t, "train", "--game", frail, "--nats", "embedded").refuses("workers never run a command")
	m, err := policy.DecodeModel(runFile(t, run, "policy.safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	m.Game = frail
	sly, _ := m.Encode()
	writeText(t, "sly.safetensors", string(sly))
	writeText(t, "sly.jsonl", strings.Replace(string(runFile(t, ".", "games.jsonl")), `"briscola"`, strconv.Quote(frail), 1))
	trashgym(t, "play", "--agents", "sly.safetensors").refuses("is not run here")
	trashgym(t, "train", "--init", "sly.safetensors").refuses("is not run here")
	trashgym(t, "replay", "sly.jsonl").refuses("is not run here")
	if !bytes.Equal(starts, runFile(t, ".", "starts")) {
		t.Error("the program was started")
	}
}

func TestWhatAnEngineLacksIsNamed(t *testing.T) {
	enterEngine(t)
	writeText(t, "host.mjs", strings.NewReplacer(`"observe", `, "", "order.seed", "Math.random() * 1e9").Replace(string(runFile(t, ".", "host.mjs"))))
	trashgym(t, "train", "--game", frail, "--set", "critic.hidden=8").refuses(`"observe"`, "no result will repeat")
	trashgym(t, "train", "--game", frail, "--steps", "100", "--set", "eval.points=0", "--set", "eval.final_games=0", "--out", "blind").prints()
	trashgym(t, "export", "runs/any", "--game", frail, "--out", "out").refuses("must give the same game")
	trashgym(t, "games", "exec:no-such-program").refuses(`game "exec:no-such-program"`, "cannot run")
	trashgym(t, "games", frail+"@timeout=soon").refuses(`game "exec:`, "not a length of time")
}

func TestAPolicyThatMixesItsMovesIsNotSharpenedByMoreTraining(t *testing.T) {
	enterEngine(t)
	writeText(t, "tiny.yaml", `{game: "`+frail+`", steps: 100, threads: 1, net: {hidden: [8]}, eval: {points: 0, final_games: 0}}`)
	trashgym(t, "train", "tiny.yaml", "--out", "decisive").prints()
	trashgym(t, "train", "tiny.yaml", "--set", "ppo.magnet=0.3", "--out", "mixed").prints()
	for run, want := range map[string]string{"decisive": "0.2", "mixed": "1"} {
		trashgym(t, "train", "tiny.yaml", "--init", run, "--out", run+"-2").prints()
		fileHas(t, run+"-2/config.yaml", "temperature: "+want+" # below 1")
	}
}
