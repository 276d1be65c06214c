package cmd

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

var (
	firstChoices = strings.Repeat("1\n", 5000)
	lastWord     = regexp.MustCompile(`\n(You win!|Your team wins!|(You lose|Your team loses)\.|(You share|Your team shares) the win\.)\n`)
)

func playWith(t *testing.T, typed string, args ...string) outcome {
	return trashgymWith(t.Context(), t, typed, append([]string{"play"}, args...)...)
}

func TestPlayEveryGameToItsEnd(t *testing.T) {
	testenv.Long(t)
	const seed = "987654321"
	for _, d := range env.Definitions() {
		shown := playWith(t, "hint\n1\nhint\n"+firstChoices, "--game", d.ID, "--seed", seed).prints("You are Seat").stdout
		if end := lastWord.FindStringIndex(shown); end == nil || strings.Index(shown, seed) < end[1] {
			t.Errorf("%s must end with the result, and only then the seed:\n%s", d.ID, shown)
		}
	}
}

func TestPlaySeatsTheOpponents(t *testing.T) {
	playWith(t, "", "--game", "war", "--agents", "simple,search", "--seat", "1").prints("You are Seat 1. Seat 0 is simple. Seat 2 is search.")
	playWith(t, "", "--game", "traders", "--agents", "random,simple", "--rule", "players=4", "--seat", "0").prints("Seat 2 is simple. Seat 3 is simple.")
	playWith(t, "", "--game", "war", "--rule", "players=3", "--seat", "0").prints("Seat 2 is " + strongest("war"))
	playWith(t, "", "--agents", "simple,simple", "--rule", "players=2").refuses("players=2", "need 3 seats")
	playWith(t, "", "--seat", "2").refuses("--seat 2", "0 to 1")
	playWith(t, "", "--agents", "exprt").refuses(`"expert"`)
	playWith(t, "", "--game", "toss", "--agents", "search").refuses("does not play toss")
}

func TestPlayOffersTheLadderFirst(t *testing.T) {
	playWith(t, firstChoices, "--seed", "1", "--rule", "slots=3").prints("makes your row one card shorter", "1. The ladder", "match=ladder")
	playWith(t, "one round\n"+firstChoices, "--seed", "1").prints("Rules: default")
	for _, rule := range []string{"Match=round", "hands=2"} {
		if shown := playWith(t, "", "--rule", rule).prints().stdout; strings.Contains(shown, "The ladder") {
			t.Errorf("it asked despite %s:\n%s", rule, shown)
		}
	}
}

func TestPlayAsksAgain(t *testing.T) {
	args := []string{"--game", "toss", "--seat", "0", "--seed", "1"}
	ending := func(o outcome) string {
		_, rest, _ := strings.Cut(o.prints("You picked").stdout, "You picked")
		return rest
	}
	clean := playWith(t, firstChoices, args...).prints()
	fumbled := playWith(t, "\ufeffHELP\r\n0\n99\n\nbanana\x1b\nhint\n"+firstChoices, args...).
		prints("ask for advice", `"0" is not a choice`, `"99" is not`, `"banana\x1b" is not`, "would choose")
	if ending(clean) != ending(fumbled) {
		t.Errorf("mistakes and hints changed the game:\n%s\n%s", clean.stdout, fumbled.stdout)
	}
	for _, typed := range []string{"", "quit\n" + firstChoices} {
		playWith(t, typed, args...).prints("You left the game.")
	}
}

func TestPlayTeachesTheCardsOnAKey(t *testing.T) {
	playWith(t, "?\n", "--game", "war", "--seat", "0", "--seed", "1").prints("? for the rules", "A Catapult attacks")
}

func TestPlayHints(t *testing.T) {
	path := modeltest.Write(t, filepath.Join(t.TempDir(), "kuhn.safetensors"), "kuhn", nil)
	playWith(t, "hint\n", "--agents", path+"@temperature=0", "--seat", "0").prints("how often it would choose each", "%  Check", "%  Bet 1")
	playWith(t, "hint\n", "--game", "kuhn", "--seat", "0").prints("The expert bot mixes its moves")
}

func TestPlayTellsAGameWithoutADecision(t *testing.T) {
	for seed := range 100 {
		shown := playWith(t, "", "--rule", "match=round", "--rule", "slots=1", "--agents", "simple", "--seed", fmt.Sprint(seed)).prints().stdout
		if !strings.Contains(shown, "Your choice") {
			if !lastWord.MatchString(shown) || !strings.Contains(shown, "won the game.") {
				t.Errorf("it was not told:\n%s", shown)
			}
			return
		}
	}
	t.Fatal("every game asked for a decision")
}

func TestAnOptionIsLaidOverAPolicysOwnTable(t *testing.T) {
	t.Chdir(t.TempDir())
	const house = "house.safetensors"
	modeltest.Write(t, house, "trash", env.Rules{"preset": "locked", "players": "4", "slots": "2"})
	writeText(t, "usual.yaml", "rules: {}")
	play := func(flags ...string) outcome {
		return trashgymWith(t.Context(), t, strings.Repeat("1\n", 200), append([]string{"play", "--seed", "1"}, flags...)...)
	}
	play("--agents", house, "--rule", "match=round").prints("Rules: players=4 preset=locked slots=2\n")
	play("--agents", house+",simple", "--rule", "match=round").prints("Rules: players=3 preset=locked slots=2\n")
	play("--agents", house, "--rule", "match=round", "--rules", "usual.yaml").prints("Rules: default\n")
	trashgym(t, "eval", "--agents", house+",simple", "--games", "2", "--rule", "slots=3").prints("Rules: preset=locked slots=3\n")
	trashgym(t, "export", house, "--out", "out", "--cases", "1", "--rule", "slots=3").prints("players=4 preset=locked slots=3\n")
}
