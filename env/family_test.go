package env_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/toss"
	_ "github.com/trashgym/trashgym/env/trash"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// drawn returns the values that each option takes in 300 tables of a family.
func drawn(t *testing.T, game string, rules env.Rules) (*env.Family, map[string][]string) {
	t.Helper()
	f, err := env.NewFamily(game, rules)
	if err != nil {
		t.Fatal(err)
	}
	var chance env.Rand
	seen := map[string][]string{}
	for range 300 {
		g, err := f.Draw(&chance)
		if err != nil || !f.Has(g.Spec()) {
			t.Fatalf("%v is not of its own family: %v", g.Spec().Rules, err)
		}
		for option, value := range g.Spec().Rules {
			seen[option] = slices.Compact(slices.Sorted(slices.Values(append(seen[option], value))))
		}
	}
	return f, seen
}

func TestAFamilyDrawsEveryValue(t *testing.T) {
	f, seen := drawn(t, "trash", env.Rules{"Players": "{uniform: [2, 4]}", "wilds": `{choices: [none, "q, j"]}`, "jokers": "yes"})
	for option, want := range map[string]string{"players": "2 3 4", "wilds": "J,Q none", "jokers": "true"} {
		if have := strings.Join(seen[option], " "); have != want {
			t.Errorf("%s takes %s, want %s", option, have, want)
		}
	}
	for _, rules := range []string{"players=5 wilds=none jokers=true", "wilds=K jokers=true", "wilds=none"} {
		if f.Has(gametest.New(t, "trash", strings.Fields(rules)...).Spec()) {
			t.Errorf("it has %s", rules)
		}
	}
}

func TestARangeIsOfWholeNumbersOnlyWhereTheOptionIs(t *testing.T) {
	_, seen := drawn(t, "toss", env.Rules{"paper.count": "{uniform: [0, 1]}", "rim": "{uniform: [0, 1]}", "can.on_target": "0.5, {uniform: [0, 1]}, 0.5"})
	if len(seen["paper.count"]) != 2 || len(seen["rim"]) != 300 || len(seen["can.on_target"]) != 300 {
		t.Errorf("there are %d counts, %d rims and %d chances", len(seen["paper.count"]), len(seen["rim"]), len(seen["can.on_target"]))
	}
}

func TestATableThatTheGameRefusesIsDrawnAgain(t *testing.T) {
	const either = "{uniform: [0, 1]}" // but there must be something to throw
	_, seen := drawn(t, "toss", env.Rules{"paper.count": either, "bottle.count": either, "can.count": "0"})
	if len(seen["paper.count"]) != 2 || len(seen["bottle.count"]) != 2 {
		t.Errorf("got %v", slices.Collect(maps.Values(seen)))
	}
}

func TestBadDrawsAreRefused(t *testing.T) {
	for value, want := range map[string]string{
		"{uniform: [2, 9]}": `"9" is out of range`, "{choices: [2, two]}": `"two" is not a number`, "{uniform: [4, 2]}": "low under high",
		"{uniform: [2]}": "[low, high]", "{choices: []}": "a list of values", "{uniform: [2, 2.5]}": "not a whole number",
	} {
		if _, err := env.NewFamily("trash", env.Rules{"players": value}); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
	if _, err := env.New("trash", env.Rules{"players": "{uniform: [2, 4]}"}); !input.IsBad(err) || !strings.Contains(err.Error(), "only training") {
		t.Errorf("one table: %v", err)
	}
}
