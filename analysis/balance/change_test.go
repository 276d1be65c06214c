package balance

import (
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// Two measurements of one game differ only by luck, however few their games.
func TestNothingChangesBetweenTwoSeeds(t *testing.T) {
	const repeats = 60
	g := gametest.New(t, "leduc")
	random, err := agents.Open("random")
	if err != nil {
		t.Fatal(err)
	}
	for _, games := range []int{2, 4, 10, 30, 100} {
		var last Table
		var figures, covered, alarms int
		for seed := range uint64(repeats) {
			r, err := Measure(t.Context(), g, random, Options{Games: games, Sample: 1, Seed: seed, Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			if seed > 0 {
				for _, c := range changes(last, r.Table) {
					figures++
					if c.CI95[0] <= 0 && 0 <= c.CI95[1] {
						covered++
					}
					if c.Clear {
						alarms++
					}
				}
			}
			last = r.Table
		}
		t.Logf("%d games: of %d changes, %d hold 0, and %d are clear", games, figures, covered, alarms)
		if figures == 0 || float64(covered) < 0.94*float64(figures) || alarms > figures/100 {
			t.Errorf("%d games: of %d changes, %d hold 0, and %d are clear", games, figures, covered, alarms)
		}
	}
}
