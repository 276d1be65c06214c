package cmd

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// balanceJSON is what these tests read of a report, or of one of its variants.
type balanceJSON struct {
	Agent          string
	SeatWinRate    []float64    `json:"seat_win_rate"`
	SeatCI95       [][2]float64 `json:"seat_ci95"`
	SeatRewardCI95 [][2]float64 `json:"seat_reward_ci95"`
	Skill          float64
	Turns          struct{ Mean float64 }
	Actions        []struct{ Worth *float64 }
	Cards          []struct {
		Name  string
		Worth float64
		CI95  [2]float64
	}
	Changes  []changeJSON
	Variants []balanceJSON
}

type changeJSON struct {
	Figure string
	Change float64
	Clear  bool
}

func (b balanceJSON) change(figure string) changeJSON {
	i := slices.IndexFunc(b.Changes, func(c changeJSON) bool { return c.Figure == figure })
	if i < 0 {
		return changeJSON{}
	}
	return b.Changes[i]
}

// shows checks that both the text and the page of a report have each phrase.
func shows(t *testing.T, command string, phrases ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	line(t, command+" --out page.html").prints(phrases...)
	page := string(runFile(t, ".", "page.html"))
	for _, phrase := range phrases {
		if !strings.Contains(page, phrase) {
			t.Errorf("the page of %q lacks %q:\n%s", command, phrase, page)
		}
	}
}

func TestBalanceAgreesWithEvalAndShowsWhatAVariantChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	writeText(t, "<b>.yaml", "game: trash\r\nrules: {slots: 5}\r\n")
	var r, match balanceJSON
	const command = "balance --game trash --games 400 --sample 40 --steps 0 --json --out page.html --variant <b>.yaml"
	line(t, command+" --variant", "players=3 wilds=Q,K").decode(&r)
	line(t, "eval --game trash --games 400 --agents trained,trained --json").decode(&match)
	if !slices.Equal(r.SeatWinRate, match.SeatWinRate) || !slices.Equal(r.SeatCI95, match.SeatCI95) {
		t.Errorf("balance has %+v, and eval %+v", r, match)
	}
	if r.Skill < 0.5 || r.Actions[0].Worth == nil {
		t.Errorf("the skill is %g, and the actions are %+v", r.Skill, r.Actions)
	}
	length := r.Variants[0].change("turns a game")
	if !length.Clear || length.Change != r.Variants[0].Turns.Mean-r.Turns.Mean || len(r.Variants[1].SeatWinRate) != 3 {
		t.Errorf("half the slots give %+v, and three players %v", length, r.Variants[1].SeatWinRate)
	}
	page := string(runFile(t, ".", "page.html"))
	escaped := strings.Contains(page, "Variant &lt;b&gt;.yaml") && !strings.Contains(page, "<b>.yaml")
	if !escaped || !strings.Contains(page, "<rect") {
		t.Errorf("the page is\n%s", page)
	}
	line(t, "balance --games 10 --sample 1 --steps 2k --variant jokers=true").
		prints("trained, after 2,000 steps", "Variant jokers=true", "jokers is true, not false", "skill")
	line(t, "balance --game kuhn --games 10 --sample 1 --steps 2k").prints("a new policy", "the points")
}

func TestBalanceRanksTheCardsBeforeTheActions(t *testing.T) {
	const command = "balance --game kuhn --games 200 --sample 1 --cards card"
	var r balanceJSON
	line(t, command+" --json").decode(&r)
	if len(r.Cards) != 3 || r.Cards[0].Name != "KS" || r.Cards[0].CI95[0] < 0 || r.Cards[2].Worth > 0 {
		t.Errorf("the cards are %+v", r.Cards)
	}
	text := line(t, command).prints("The strongest card is K", "The weakest card is J", "more points a game").stdout
	if strings.Index(text, "\nCards, strongest first") > strings.Index(text, "\nActions") {
		t.Errorf("the report is\n%s", text)
	}
}

func TestBalanceSaysWhyItRanksNoCards(t *testing.T) {
	shows(t, "balance --game trash --games 10 --sample 1", "No cards are ranked, since this game")
	line(t, "balance --game war --cards hnad").refuses(`no view of war has cards at "hnad"`, `"hand"`)
}

func TestBalanceKeepsTheStrengthOfAReferenceAfterPractice(t *testing.T) {
	var r balanceJSON
	line(t, "balance --game war --reference trained@strength=0 --steps 1k --games 200 --sample 1 --json").decode(&r)
	if math.Abs(r.Skill-0.5) > 0.12 || !strings.Contains(r.Agent, "after 1,000 steps") { // it would be 0.9 at its best
		t.Errorf("%s wins %g against random", r.Agent, r.Skill)
	}
}

func TestBalanceShowsWhatAVariantCutsOff(t *testing.T) {
	shows(t, "balance --game war --games 20 --sample 1 --steps 0 --variant max_turns=3",
		"Under variant max_turns=3: 20 of 20 games were cut off", "share cut off from 0.0% to 100.0%",
		"trained was not trained on these rules")
}

func TestBalanceJudgesALargerTableByItsOwnEvenShare(t *testing.T) {
	const command = "balance --reference random --games 2000 --sample 1 --steps 0 --variant players=4"
	shows(t, command, "Seat 2", "Seat 3", "pure luck would give 25.0%")
	var r balanceJSON
	line(t, command+" --json").decode(&r)
	v := r.Variants[0]
	if v.change("skill").Clear || v.change("win rate of seat 0").Clear || !v.change("turns a game").Clear {
		t.Errorf("the changes are %+v", v.Changes)
	}
}

func TestBalanceJudgesAGameOfPointsByReward(t *testing.T) {
	const command = "balance --game kuhn --games 40k --sample 1"
	shows(t, command, "Skill counts: against a player who moves at random the computer earns", "Seat 1 has an edge: it earns")
	var r balanceJSON
	line(t, command+" --seed 2 --json").decode(&r)
	const valueOfKuhn = -1.0 / 18
	if ci := r.SeatRewardCI95[0]; ci[0] > valueOfKuhn || ci[1] < valueOfKuhn || ci[1] > 0 {
		t.Errorf("seat 0 earns %v", ci)
	}
}

func TestBalanceRefusesAVariantThatIsNotOneSetOfRules(t *testing.T) {
	t.Chdir(t.TempDir())
	writeText(t, "none.yaml", "game: trash\nsteps: 1M\n")
	writeText(t, "two.yaml", "tables: [{players: 2}, {players: 3}]\n")
	line(t, "balance --variant none.yaml").refuses("no rules")
	line(t, "balance --variant two.yaml").refuses("a mix of tables")
	line(t, "balance --game war --variant none.yaml").refuses("it is for trash")
	line(t, "balance --variant slots=99").refuses(`--variant "slots=99"`, "slots")
	line(t, "balance --variant slots=").refuses("blank")
	line(t, "balance --games 10 --sample 1 --steps 0 --variant players=2").warns("the same rules as the game")

	const deck, command = "trash_1,20,0; trash_3,16,0", "balance --game war --games 2 --sample 1 --steps 0 --variant"
	line(t, command, "deck="+deck).refuses("quotes")
	line(t, command, "deck='"+deck).refuses("quote is not closed")
	line(t, command, "deck='"+deck+"'").prints("Its rules: deck is")
}

func TestBalanceReplacesItsOwnPageAndNoOtherFile(t *testing.T) {
	t.Chdir(t.TempDir())
	line(t, "balance --game kuhn --games 10 --sample 1 --out page.html").prints()
	line(t, "balance --game trash --games 10 --sample 1 --out page.html").prints()
	line(t, "balance --variant slots=99 --out page.html").refuses("slots")
	if page := string(runFile(t, ".", "page.html")); !strings.Contains(page, "Balance of trash") {
		t.Errorf("the page is\n%s", page)
	}
	writeText(t, "mine.html", "<title>Balance of my account</title>")
	line(t, "balance --out mine.html").refuses("exists already")
	line(t, "balance --out x.PNG").refuses("HTML page", ".html")
	left, _ := os.ReadDir(".")
	if len(left) != 2 || !strings.Contains(string(runFile(t, ".", "mine.html")), "my account") {
		t.Errorf("the folder holds %v", left)
	}
}
