package bots

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/toss"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// tossBounds returns the least chance to score that the expert's aim secures, and the most that
// its guard allows. They meet only at an equilibrium.
func tossBounds(t *testing.T, kind toss.Kind) (low, high float64) {
	t.Helper()
	s, err := tossSolve(kind)
	if err != nil {
		t.Fatalf("%+v: %v", kind, err)
	}
	low = 1
	for reply := range toss.Lane(toss.NumLanes) {
		var secured, allowed float64
		for own := range toss.Lane(toss.NumLanes) {
			secured += s.aim[own] * kind.Scores(own, reply)
			allowed += s.guard[own] * kind.Scores(reply, own)
		}
		low, high = min(low, secured), max(high, allowed)
	}
	return low, high
}

// tossView returns the view of the seat that decides after the actions.
func tossView(t testing.TB, actions ...env.Action) *toss.View {
	table, v := gametest.New(t, "toss").NewState(), new(toss.View)
	table.Reset(0)
	for _, a := range actions {
		if err := table.Step(a); err != nil {
			t.Fatal(err)
		}
	}
	table.Look(v, table.Seat())
	return v
}

func TestTossValues(t *testing.T) {
	for piece, want := range map[toss.Piece]float64{toss.Paper: 0.3510, toss.Bottle: 0.4527, toss.Can: 0.5322} {
		if low, high := tossBounds(t, *tossView(t).Rules.Pieces.Of(piece)); math.Abs(low-want) > 5e-5 || math.Abs(high-want) > 5e-5 {
			t.Errorf("%s scores with %g to %g, want %g", piece, low, high, want)
		}
	}
}

// The grid is full of ties, zeros and nearly singular matrices.
func TestTossExpertSolvesAnyTable(t *testing.T) {
	grid := []float64{0, 1e-11, 4e-9, 1e-7, 0.25, 0.5, 0.5 + 1e-12, 1 - 1e-8, 1}
	n := len(grid)
	for i := range n * n * n * n {
		kind := toss.Kind{OnTarget: toss.ByLane{Left: grid[i%n], Centre: grid[i/n%n], Right: grid[i/n/n%n]}, Batted: grid[i/n/n/n]}
		if low, high := tossBounds(t, kind); !(math.Abs(high-low) < 1e-7) {
			t.Fatalf("%+v: the aim secures %g, and the guard allows %g", kind, low, high)
		}
	}
}

func TestTossExpertActsByItsProbabilities(t *testing.T) {
	const draws = 20_000
	bot, rng := mixer(tossExpert{}.mix), rand.New(rand.NewPCG(1, 1))
	oneSided := tossView(t, toss.Pick(toss.Can))
	oneSided.Rules.Pieces.Can.OnTarget.Left = 0
	for _, v := range []env.View{tossView(t), tossView(t, toss.Pick(toss.Paper)), tossView(t, toss.Pick(toss.Can), toss.Aim(toss.Left)), oneSided} {
		var chances, counts [9]float64
		if err := bot.Probabilities(t.Context(), [][]float64{chances[:]}, []env.View{v}); err != nil {
			t.Fatal(err)
		}
		for range draws {
			a, err := bot.Act(t.Context(), v, rng)
			if err != nil {
				t.Fatal(err)
			}
			counts[a]++
		}
		for a, p := range chances {
			if math.Abs(counts[a]-p*draws) > 4*math.Sqrt(draws*p*(1-p)) {
				t.Errorf("stated %v, played %v in\n%s", chances, counts, v)
			}
		}
	}
}

func FuzzTossView(f *testing.F) {
	for _, v := range []env.View{tossView(f), tossView(f, toss.Pick(toss.Can)), tossView(f, toss.Pick(toss.Can), toss.Aim(toss.Left))} {
		data, err := json.Marshal(v)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	g := gametest.New(f, "toss")
	f.Fuzz(func(t *testing.T, data []byte) {
		v := g.NewView()
		if json.Unmarshal(data, v) != nil || v.Validate() != nil {
			return
		}
		v.Encode(make([]float32, g.Spec().ObservationSize()))
		text := v.String()
		for a := range v.Legal().All() {
			text += env.Describe(g.Spec(), v, a) + "\n"
		}
		for _, bot := range []env.Agent{byGame["toss"].simple(), byGame["toss"].expert()} {
			a, err := bot.Act(t.Context(), v, rand.New(rand.NewPCG(1, 1)))
			if (err == nil) != (v.Legal().Count() > 0) || err == nil && !v.Legal().Has(a) {
				t.Fatalf("%T gives %d and %v in\n%s", bot, a, err, text)
			}
		}
	})
}
