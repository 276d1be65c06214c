package envtest_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// The toy game is sound, so it breaks no contract.
func ExampleCheck() {
	game, err := env.New("toy", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(envtest.Check(game, toyConfig))
	// Output: <nil>
}

func expect(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(`\): `+pattern).MatchString(err.Error()) {
		t.Errorf("want a complaint like %q, have: %v", pattern, err)
	}
}

func TestEachFaultIsCaughtByItsCheck(t *testing.T) {
	for fault, pattern := range map[string]string{
		"twin actions":        "spec: two actions have one name",
		"layout by rules":     "spec: its segments or actions depend on the rules",
		"remembers games":     "determinism: .*on a new table and a used one",
		"wide mask":           "legality: .*guess_left is in the mask, but is not a legal action",
		"takes any action":    "legality: .*is not in the mask, but is not refused",
		"forced move":         "legality: .*asked with 1 legal action",
		"refusal counts":      "legality: .*a refused action changed the table",
		"view is live":        "views: .*a view changed when its table moved on",
		"strict Validate":     "views: .*a true view is refused",
		"unwritten input":     "views: .*input 3 is not finite, or is not written",
		"lax Validate":        "tensor: .*with seat altered: Validate panics, or passes a view that does",
		"lost field":          "tensor: field found never changes the tensor",
		"view leaks":          "secrets: .*seat 1 can tell what is hidden from it: the views differ",
		"tensor leaks":        "secrets: .*can tell what is hidden from it: the tensors differ",
		"text leaks":          "secrets: .*can tell what is hidden from it: the texts differ",
		"event leaks":         "secrets: .*can tell what was hidden from it: the events differ",
		"choice shown":        "secrets: .*seat 1 can tell hide_.* from hide_",
		"wrong odds":          "luck: Surprise has the mean",
		"hindsight":           "luck: Reward has the mean",
		"shallow copy":        "copies: .*(copies play on differently|changed the original)",
		"partial copy":        "copies: .*a copy is not exact",
		"allocates":           "allocation: .*allocations in 30 games",
		"dealer peeks":        "dealing: .*depends on the true hidden cards",
		"dealer forgets":      "dealing: .*does not give the view",
		"dealer ignores seed": "dealing: the seed makes no difference",
	} {
		t.Run(fault, func(t *testing.T) {
			expect(t, envtest.Check(gametest.New(t, "toy", "fault="+fault), toyConfig), pattern)
		})
	}
}

func TestAHoleInADealerIsFound(t *testing.T) {
	for fault, pattern := range map[string]string{
		"dealer skips a card":      `decision \d+, seat \d has 5 at its input 1`,
		"dealer skips a card late": `decision [4-7], seat \d has 5 at its input 1`,
		"dealer fixes the coin":    `after guess_\w+, seat \d has \d at its input 3`,
	} {
		t.Run(fault, func(t *testing.T) {
			err := envtest.Check(gametest.New(t, "toy", "fault="+fault), toyConfig)
			expect(t, err, `dealing: the dealer has a hole in segment "all" .*`+pattern)
		})
	}
}

func TestWrongOddsAreNoHole(t *testing.T) {
	if err := envtest.Check(gametest.New(t, "toy", "fault=dealer has long odds"), toyConfig); err != nil {
		t.Error(err)
	}
}

func TestAGameThatIsNotZeroSumNeverReachesTheChecks(t *testing.T) {
	if _, err := env.New("toy", env.Rules{"fault": "not zero-sum"}); err == nil || !strings.Contains(err.Error(), "rewards must sum to 0") {
		t.Errorf("got %v", err)
	}
}

func TestAConfigThatChecksNothingIsCaught(t *testing.T) {
	secrets := *toyConfig.Secrets
	secrets.Scramble = func(env.State, int, *rand.Rand) {}
	err := envtest.Check(gametest.New(t, "toy"), envtest.Config{Secrets: &secrets})
	expect(t, err, "secrets: scrambling never changes the game")
	expect(t, err, "tensor: .*field fault is in no segment")
}

func TestPlaythroughTellsTheWholeGame(t *testing.T) {
	text, err := envtest.Playthrough(gametest.New(t, "toy"), 1)
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{"\nhide: hide_": toyRounds, "\nopen: ": toyRounds, "\n> seat ": 2 * toyRounds, "\n  view {": 8, "\nfinished after": 1} {
		if have := strings.Count(text, part); have != want {
			t.Errorf("%q stands %d times, want %d, in\n%s", part, have, want, text)
		}
	}
}
