package cmd

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

// sitAndRecord has a person finish a game, always with the first move on offer.
func sitAndRecord(t *testing.T, file, flags string) {
	t.Helper()
	args := append([]string{"play", "--record", file}, strings.Fields(flags)...)
	trashgymWith(t.Context(), t, strings.Repeat("1\n", 200), args...).prints("review")
}

// deciders counts the lines of replay --decisions, by keys like "2 person 0": game, agent and seat.
func deciders(t *testing.T, args string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for text := range strings.Lines(line(t, "replay --decisions "+args).prints().stdout) {
		var d struct {
			Game, Seat int
			Agent      string
		}
		if err := json.Unmarshal([]byte(text), &d); err != nil {
			t.Fatal(err)
		}
		counts[fmt.Sprintf("%d %s %d", d.Game, d.Agent, d.Seat)]++
	}
	return counts
}

func TestRecordsAndFoldersAreReadAsOne(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("served/empty", 0o755); err != nil {
		t.Fatal(err)
	}
	sitAndRecord(t, "served/a.jsonl", "--game pairs --rule players=3 --agents simple --seat 0 --seed 1")
	sitAndRecord(t, "served/b.JSONL", "--game pairs --rule players=4 --agents simple --partner expert --seat 3 --seed 2")
	writeText(t, "served/notes.txt", "no record")
	writeText(t, "served/.draft.jsonl", "{")

	people := map[string]int{"1 person 0": 1, "2 person 3": 1}
	for _, paths := range []string{"served", "served/a.jsonl served/b.JSONL", "served ./served/a.jsonl"} {
		if have := deciders(t, paths+" --agent person"); !maps.Equal(have, people) {
			t.Errorf("%s: the people's decisions are %v", paths, have)
		}
	}
	if have := deciders(t, "served"); len(have) != 7 || have["2 expert 1"] != 1 {
		t.Errorf("all the decisions are %v", have)
	}
	line(t, "replay served --check").prints("pairs: 2 games", "The 2 records are whole")
	shown := line(t, "replay served --agent expert").prints("Game 2", "seed 2", "Seat 3 is person", "> Seat 1 chose")
	if strings.Count(shown.stdout, " chose") != 1 {
		t.Errorf("the expert saw the choices of others:\n%s", shown.stdout)
	}
	line(t, "replay served --agent persn").refuses(`nearest is "person"`)
	line(t, "replay served --agent expert --number 1").refuses("no game of the record fits")
	line(t, "replay served --number 3").refuses("has 2 games")
	line(t, "replay served/empty").refuses("holds no record")

	sitAndRecord(t, "served/c.jsonl", "--game kuhn --agents random --seat 0 --seed 1")
	sitAndRecord(t, "served/d.jsonl", "--game kuhn --agents random --seat 0 --seed 2")
	line(t, "replay served").refuses("c.jsonl", "kuhn", "pairs", "--game")
	line(t, "replay served --game war").refuses("not of war")
	var r struct {
		Games  int
		Agents []struct{ Name string }
	}
	line(t, "review served --game kuhn --agent person --worlds 2 --json").decode(&r)
	if r.Games != 2 || len(r.Agents) != 1 || r.Agents[0].Name != "person" {
		t.Errorf("the review is %+v", r)
	}
}

func TestARecordRefusesAGameWhoseNamesHaveMoved(t *testing.T) {
	enterEngine(t)
	host := string(runFile(t, ".", "host.mjs"))
	changed := func(fields string) string {
		writeText(t, "changed.mjs", strings.Replace(host, "return description;", "return { ...description, "+fields+" };", 1))
		return "exec:node changed.mjs"
	}
	trashgym(t, "eval", "--game", frail, "--agents", "random,random", "--games", "2", "--record", "games.jsonl").prints()

	const inputs = "observation: [...description.observation].reverse()"
	trashgym(t, "replay", "games.jsonl", "--game", changed(inputs)).refuses("games.jsonl", `part 0 was "hand"`)
	trashgym(t, "replay", "games.jsonl", "--game", changed("actions: [...description.actions].reverse()")).refuses("action 0 was")
	decisions := trashgym(t, "replay", "games.jsonl", "--decisions", "--game", changed(inputs+", layout_version: 99")).prints().stdout
	if first, rest, _ := strings.Cut(decisions, "\n"); !strings.Contains(first, `"names":{"inputs":[{"name":`) || strings.Contains(rest, `"names"`) {
		t.Errorf("the names of the inputs must be on the first line alone: %.2000s", decisions)
	}
}

func TestARecordOfVersion2Replays(t *testing.T) {
	line(t, "replay testdata/v3/records/war.jsonl").prints("Seat 0")
}
