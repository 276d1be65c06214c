package cmd

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func line(t *testing.T, words string, more ...string) outcome {
	return trashgym(t, append(strings.Fields(words), more...)...)
}

func TestAPersonsGameIsRecordedAndReviewed(t *testing.T) {
	testenv.Long(t)
	t.Chdir(t.TempDir())
	play := func(keys string) outcome {
		return trashgymWith(t.Context(), t, keys, strings.Fields("play --game war --agents simple --seat 1 --seed 3 --record game.jsonl")...)
	}
	if play("quit\n").prints("You left"); exists("game.jsonl") {
		t.Error("a game that was left has a record")
	}
	play(strings.Repeat("1\n", 200)).prints("review game.jsonl")
	play("").refuses("exists already")
	line(t, "replay game.jsonl").prints("Seat 0 is simple", "Seat 1 is person")

	decisions := 0
	for text := range strings.Lines(line(t, "replay game.jsonl --decisions --seat 1").prints().stdout) {
		var d struct {
			Game, Seat int
			Agent      string
			View       struct{ Seat int }
			Action     *int
			Reward     float64
		}
		if decisions++; json.Unmarshal([]byte(text), &d) != nil || d.Game != 1 || d.Seat != 1 || d.View.Seat != 1 || d.Agent != "person" || d.Action == nil || d.Reward*d.Reward != 1 {
			t.Fatalf("a decision is %s", text)
		}
	}
	var r review.Report
	line(t, "review game.jsonl --agent person --worlds 40 --json").decode(&r)
	if len(r.Agents) != 1 || r.Agents[0].Decisions != decisions || r.Agents[0].MeanCost <= 0 || len(r.Moves) == 0 || r.Moves[0].Seat != 1 || r.Moves[0].Best == r.Moves[0].Played {
		t.Errorf("of %d decisions the review is %+v", decisions, r)
	}
	line(t, "review game.jsonl --seat 1 --worlds 40").prints("Blunders", "by person in seat 1", "Played: "+r.Moves[0].PlayedText, "Better: ", "Your hand")
	if kept, _ := os.ReadDir(cacheFolder()); len(kept) == 0 || !strings.HasPrefix(cacheFolder(), os.TempDir()) {
		t.Errorf("the cache %s holds %v", cacheFolder(), kept)
	}
	line(t, "review game.jsonl --agent persn").refuses(`nearest is "person"`)
	line(t, "review game.jsonl --number 2").refuses("the record has 1 games")
	line(t, "review game.jsonl --seat 2").refuses("0 to 1")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAListedGameGetsVerdictsWithoutADealer(t *testing.T) {
	t.Chdir(t.TempDir())
	const rules = " --game toss --rule paper.count=1 --rule bottle.count=0 --rule can.count=0 --rule paper.on_target=0,1,0"
	line(t, "eval --agents random,expert --games 10 --record games.jsonl"+rules).prints()
	line(t, "review games.jsonl --reference expert").prints("Blunders", "by random", "Better: Guard centre")
	line(t, "balance --reference expert --games 100 --sample 100"+rules).prints("guard_centre", "Worth")
}
