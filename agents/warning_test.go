package agents

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestAWarningNamesTheRulesThatDiffer(t *testing.T) {
	inRuns(t)
	run := mustOpen(t, "run") // trained on the locked rules with three players
	for want, rules := range map[string]env.Rules{
		"the rule match is ladder here, and was round in training":    {"preset": "locked", "players": "3", "match": "ladder"},
		"the rule players is 6 here, and was 3 in training":           {"preset": "locked", "players": "6"},
		"the rule preset is classic here, and was locked in training": {"players": "3"},
	} {
		g, err := env.New("trash", rules)
		if err != nil {
			t.Fatal(err)
		}
		if _, have, _ := strings.Cut(run.Warning(g), ": "); have != want {
			t.Errorf("under %v the cause is %q, want %q", rules, have, want)
		}
	}
	crowd, err := env.New("war", env.Rules{"players": "4", "max_turns": "50"})
	if have := mustOpen(t, "trained").Warning(crowd); err != nil || !strings.HasSuffix(have, "max_turns is 50 here, and was 1000 in training at the most similar table") {
		t.Errorf("the warning is %q, and the error %v", have, err)
	}
}
