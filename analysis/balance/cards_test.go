package balance

import (
	"strings"
	"testing"
)

func TestFindingsNameOnlyTheCardsThatStandOut(t *testing.T) {
	card := func(name string, worth float64) Card {
		return Card{Name: name, Worth: worth, CI95: [2]float64{worth - 0.01, worth + 0.01}}
	}
	for want, cards := range map[string][]Card{
		"No card is shown to be stronger or weaker than the rest. " +
			"Any that is makes a difference of at most about 2.4 wins": {
			card("a", 0.014), card("b", -0.014),
		},
		"card is a: a player who has it in place of an average card wins 10.0 more games in 100. " +
			"Too close to tell from it: b (+9.0%). Also above average, by less: c (+3.0%). " +
			"No card is clearly below average.": {
			card("a", 0.1), card("b", 0.09), card("c", 0.03), card("d", -0.01),
		},
		"The weakest card is b: a player who has it in place of an average card wins 5.0 fewer games in 100.": {
			card("a", 0), card("b", -0.05),
		},
	} {
		got := strings.Join(Table{Ranking: Ranking{Cards: cards}}.cardFindings(), " ")
		if !strings.Contains(got, want) {
			t.Errorf("%v gives %q", cards, got)
		}
	}
}
