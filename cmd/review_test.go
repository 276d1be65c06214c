package cmd

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/analysis/balance"
	"github.com/trashgym/trashgym/analysis/price"
)

func line(t *testing.T, words string, more ...string) outcome {
	return trashgym(t, append(strings.Fields(words), more...)...)
}

func TestAPersonsGameIsRecordedAndReviewed(t *testing.T) {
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
	var r price.Review
	line(t, "review game.jsonl --agent person --worlds 40 --json").decode(&r)
	if len(r.Agents) != 1 || r.Agents[0].Decisions != decisions || r.Agents[0].MeanCost <= 0 || len(r.Moves) == 0 || r.Moves[0].Seat != 1 || r.Moves[0].Best == r.Moves[0].Played {
		t.Errorf("of %d decisions the review is %+v", decisions, r)
	}
	line(t, "review game.jsonl --seat 1 --worlds 40").prints("Blunders", "by person in seat 1", "Played: "+r.Moves[0].PlayedText, "Better: ", "Your hand")
	line(t, "review game.jsonl --agent persn").refuses(`nearest is "person"`)
	line(t, "review game.jsonl --number 2").refuses("the record has 1 games")
	line(t, "review game.jsonl --seat 2").refuses("0 to 1")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAGameThatDealsNoWorldsIsToldWhatIsMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	line(t, "eval --game toss --agents simple,expert --games 4 --record games.jsonl").prints()
	line(t, "review games.jsonl").prints("env.Dealer", "Same move", "simple")
	line(t, "balance --game toss --games 100 --sample 20").prints("env.Dealer", "Then chosen", "Against random play")
}

func TestBalanceAgreesWithEvalAndShowsWhatAVariantChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	writeText(t, "<b>.yaml", "game: trash\r\nrules: {slots: 5}\r\n")
	var r balance.Report
	var match evalJSON
	line(t, "balance --game trash --games 400 --sample 40 --steps 0 --json --out page.html --variant <b>.yaml --variant", "players=3 wilds=Q,K").decode(&r)
	line(t, "eval --game trash --games 400 --agents trained,trained --json").decode(&match)
	if !slices.Equal(r.SeatWinRate, match.SeatWinRate) || !slices.Equal(r.SeatCI95, match.SeatCI95) || r.Skill < 0.5 || r.Actions[0].Worth == nil {
		t.Errorf("balance has %+v, and eval %+v", r.Table, match)
	}
	length := r.Variants[0].Changes[slices.IndexFunc(r.Variants[0].Changes, func(c balance.Change) bool { return c.Figure == "turns a game" })]
	if !length.Clear || length.Change != r.Variants[0].Turns.Mean-r.Turns.Mean || len(r.Variants[1].SeatWinRate) != 3 {
		t.Errorf("half the slots give %+v, and three players %v", length, r.Variants[1].SeatWinRate)
	}
	if page := string(runFile(t, ".", "page.html")); !strings.Contains(page, "Variant &lt;b&gt;.yaml") || !strings.Contains(page, "<circle") {
		t.Errorf("the page is\n%s", page)
	}
	line(t, "balance --games 10 --sample 1 --steps 2k --variant jokers=true").prints("trained, after 2,000 steps", "Variant jokers=true", "skill")
	line(t, "balance --game kuhn --games 10 --sample 1 --steps 2k").prints("a new policy", "the points")
	line(t, "balance --variant slots=99").refuses(`--variant "slots=99"`, "slots")
	line(t, "balance --game war --variant <b>.yaml").refuses("it is for trash")
	line(t, "balance --out page.html").refuses("exists already")
}
