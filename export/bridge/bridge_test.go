package bridge

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func TestCountingSeedsDrawByTheProbabilities(t *testing.T) {
	const draws = 4000
	g, err := env.New("kuhn", nil)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Open(modeltest.File(t, modeltest.Random(g, 1)), "hard", 0.2)
	if err != nil {
		t.Fatal(err)
	}
	table, v := g.NewState(), g.NewView()
	table.Reset(1)
	table.Look(v, table.Seat())
	view, _ := json.Marshal(v)
	var d Decision
	shares := make([]float64, len(g.Spec().Actions))
	for seed := range uint64(draws) {
		if d, err = p.Decide(view, seed); err != nil {
			t.Fatal(err)
		}
		shares[d.Action] += 1.0 / draws
	}
	for a, chance := range d.Probabilities {
		if math.Abs(shares[a]-chance) > 4*math.Sqrt(chance*(1-chance)/draws) {
			t.Errorf("action %d has chance %g, and share %g", a, chance, shares[a])
		}
	}
}
