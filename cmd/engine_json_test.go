package cmd

import (
	"os"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// pickHost sends JSON. Each seat picks one of three fruits, twice, and the riper basket wins.
// Its arguments change it: "sorted" lists the moves in another order, "mango" adds a fruit, "mask" and "flags"
// are mistakes of a host with an encoder, and "counted" notes each request. "loose" neither repeats nor observes.
const pickHost = `import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
const is = (word) => process.argv.includes(word), tables = [];
const worth = { "fig.1": 1, "pear=2": 2, '"plum"': 3, "梨": 4, ...(is("mango") && { mango: 5, lime: 0 }) };
const names = Object.keys(worth), numbered = is("mask") || is("flags") || is("counted");
const view = (t, seat) => ({ basket: t.baskets[seat], secret: t.baskets[1 - seat][0], now: Date.now() });
function position(t) {
  const sums = t.baskets.map((b) => b.reduce((sum, name) => sum + worth[name], 0));
  const won = sums.map((sum) => sum === Math.max(...sums));
  if (t.moves === 4) return { winners: is("flags") ? [1, 0] : [0, 1].filter((seat) => won[seat]) };
  const draw = () => names[((t.chance = (Math.imul(t.chance, 1664525) + 1013904223) >>> 0) >>> 16) % names.length];
  t.offer = [draw(), draw(), draw()];
  if (is("sorted")) t.offer.sort();
  const seat = t.moves % 2;
  if (numbered) return { seat, legal: is("mask") ? [1, 1, 0] : [0, 1, 2], indices: [t.moves] };
  return { seat, view: view(t, seat), moves: t.offer.map((pick) => ({ pick })) };
}
function answer({ op, table, seed, action, seat }) {
  if (op === "describe") {
    return { version: 1, id: "pick", players: 2, extras: is("loose") ? [] : ["observe"], bots: ["first"],
      ...(numbered && { layout_version: 1, observation: 4, actions: 3, extras: [] }) };
  }
  if (is("loose")) seed = Math.floor(Math.random() * 2 ** 32);
  if (op === "reset") return position((tables[table] = { chance: seed, moves: 0, baskets: [[], []] }));
  const t = tables[table];
  if (op === "bot") return { action: 0 };
  if (op === "observe") return { view: view(t, seat) };
  t.baskets[t.moves++ % 2].push(t.offer[action]);
  return position(t);
}
createInterface({ input: process.stdin }).on("line", (line) => {
  if (is("counted")) appendFileSync("requests", ".");
  console.log(JSON.stringify(JSON.parse(line).map(answer)));
});`

const pick = "exec:node pick.mjs"

func enterPick(t *testing.T) {
	testenv.Program(t, "node")
	t.Chdir(t.TempDir())
	writeText(t, "pick.mjs", pickHost)
	writeText(t, "tiny.yaml", `{steps: 6000, optimizer: adam, keep: 0, net: {hidden: [8]}, eval: {points: 0, final_games: 8},
ppo: {batch: 400, minibatch: 100, learning_rate: 0.02}, imitation: {batch: 200, minibatch: 50, learning_rate: 0.03}}`)
}

func winRateOfFirst(t *testing.T, game, agents string) float64 {
	t.Helper()
	var match struct {
		Agents []struct {
			WinRate float64 `json:"win_rate"`
		}
	}
	trashgym(t, "eval", "--game", game, "--agents", agents, "--games", "400", "--seed", "1", "--json").decode(&match)
	return match.Agents[0].WinRate
}

func TestEveryCommandTakesAHostThatSendsJSON(t *testing.T) {
	testenv.Long(t)
	enterPick(t)
	trashgym(t, "games", pick).prints("basket[]", `"fig.1"`, "梨", "secret", "now", "as large as a time", "pick")
	trashgym(t, "train", "tiny.yaml", "--game", pick, "--out", "run").warns(`\"now\" gives no facts`)
	for _, game := range []string{pick, pick + " sorted"} {
		if wins := winRateOfFirst(t, game, "run,random"); wins < 0.75 {
			t.Errorf("under %s it wins %.2f of 400 games", game, wins)
		}
	}
	trashgym(t, "eval", "--game", pick+" mango", "--agents", "run,first", "--games", "2").warns("facts that are new to it", "--init")
	trashgym(t, "tournament", "--game", pick, "--agents", "run,first,random", "--games", "4").prints("first")

	trashgym(t, "eval", "--game", pick, "--agents", "run,run", "--games", "150", "--record", "games.jsonl").prints()
	trashgym(t, "replay", "games.jsonl", "--game", pick, "--number", "1").prints(`{"pick":`)
	trashgym(t, "review", "games.jsonl", "--game", pick, "--reference", "run", "--games", "4").prints("run")
	trashgym(t, "replay", "games.jsonl", "--game", pick+" sorted").refuses("in another order")
	writeText(t, "moves.jsonl", trashgym(t, "replay", "games.jsonl", "--game", pick, "--decisions").prints().stdout)
	trashgym(t, "train", "tiny.yaml", "--game", pick, "--imitate", "moves.jsonl", "--out", "copy").prints()
	if wins := winRateOfFirst(t, pick, "copy,random"); wins < 0.7 {
		t.Errorf("the copy wins %.2f of 400 games", wins)
	}

	trashgymWith(t.Context(), t, "hint\n1\n1\n", "play", "--game", pick, "--agents", "run").prints(`{"pick":`, "basket", "would choose")
	writeText(t, "last.mjs", `import { createInterface } from "node:readline";
createInterface({ input: process.stdin }).on("line", (line) => console.log(JSON.stringify({ action: JSON.parse(line).view.moves.length - 1 })));`)
	trashgym(t, "eval", "--game", pick, "--agents", "exec:node last.mjs,first", "--games", "4").prints("last.mjs")
	trashgym(t, "balance", "--game", pick, "--reference", "run", "--games", "40", "--sample", "40").prints(`{"pick":"梨"}`)
}

func TestBalanceRanksTheCardsThatAHostOffers(t *testing.T) {
	enterPick(t)
	flags := strings.Fields("--reference first --cards basket --games 150 --sample 1")
	trashgym(t, append([]string{"balance", "--game", pick}, flags...)...).
		prints("The strongest card is 梨", "The weakest card is fig.1", "each one on offer")
	trashgym(t, append([]string{"balance", "--game", pick + " loose"}, flags...)...).
		prints("The strongest card is 梨", "The weakest card is fig.1", "no result will repeat")
}

func TestAHostsFlagsInPlaceOfNumbersAreNamed(t *testing.T) {
	enterPick(t)
	for mistake, warning := range map[string]string{"mask": "like a mask", "flags": "list only the seats that won"} {
		trashgym(t, "eval", "--game", pick+" "+mistake, "--agents", "random,random", "--games", "2").warns(warning)
	}
}

func TestAnExportMovesAHostsTablesTogether(t *testing.T) {
	enterPick(t)
	game := pick + " counted"
	trashgym(t, "train", "tiny.yaml", "--game", game, "--steps", "400", "--out", "run").prints()
	writeText(t, "requests", "")
	trashgym(t, "export", "run", "--game", game, "--format", "js", "--out", "js").prints()
	requests, _ := os.ReadFile("requests")
	if n := strings.Count(string(requests), "."); n == 0 || n > 2000 {
		t.Errorf("it made %d requests", n)
	}
}
