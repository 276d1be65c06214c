package search

import (
	"math"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	_ "github.com/trashgym/trashgym/env/war"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func TestSharpeningAGuideDoesNotChangeTheCandidatesPrior(t *testing.T) {
	g := gametest.New(t, "war")
	table, v := g.NewState(), g.NewView()
	table.Reset(1)
	table.Look(v, table.Seat())
	logOdds := func(published float32) float64 {
		m := modeltest.Random(g, 1)
		m.Temperature = published
		m.Net.ScaleLogits(1 / published)
		guide, err := policy.Parse(modeltest.File(t, m))
		if err != nil {
			t.Fatal(err)
		}
		a, err := New(g, guide, 1)
		if err != nil || a.setRoot(v) != nil {
			t.Fatal("cannot setRoot the tree", err)
		}
		return a.score(0) - a.score(1)
	}
	if plain, sharp := logOdds(1), logOdds(0.1); plain == 0 || math.Abs(plain-sharp) > 1e-4 {
		t.Errorf("the first two moves are %g apart, and %g once the guide is sharpened", plain, sharp)
	}
}

func TestASimulationIsWorthTheMeanOfItsValues(t *testing.T) {
	for returns, want := range []float64{1, 1, (0.2 + 3) / 4, (0.2 + 0.3 + 2) / 4, (0.2 + 0.3 + 0.4 + 1) / 4} {
		var l simulation
		for ; l.returns <= returns; l.returns++ {
			l.recordValue(float64(l.returns) / 10)
			l.recordValue(-1) // a later decision of the same turn
		}
		if have := l.worth(1); math.Abs(have-want) > 1e-12 {
			t.Errorf("a win after %d returns is worth %g, want %g", returns, have, want)
		}
	}
}
