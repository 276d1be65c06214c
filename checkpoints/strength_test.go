package checkpoints

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// favouriteShare returns how often p would make the move that full likes best.
func favouriteShare(g env.Game, p, full *policy.Policy, views []env.View) (share float64) {
	ours, best := make([]float64, len(g.Spec().Actions)), make([]float64, len(g.Spec().Actions))
	for _, v := range views {
		must(p.Evaluate(ours, v))
		must(full.Evaluate(best, v))
		share += ours[slices.Index(best, slices.Max(best))] / float64(len(views))
	}
	return share
}

func TestEachLevelPlaysDifferentlyFromTheOneBelow(t *testing.T) {
	if testing.Short() {
		t.Skip("each table is calibrated by matches")
	}
	tables := map[string][]int{"toss": {2}, "trash": {2, 4, 6}, "war": {2, 5}, "traders": {2, 6}}
	for _, game := range Games() {
		if _, err := env.New(game, env.Rules{"players": fmt.Sprint(slices.Max(tables[game]) + 1)}); err == nil {
			t.Errorf("%s has a larger table", game)
		}
		for _, players := range tables[game] {
			t.Run(fmt.Sprint(game, players), func(t *testing.T) {
				t.Parallel()
				g, full := gametest.New(t, game, fmt.Sprint("players=", players)), must(Policy(game))
				views := must(env.SampleViews(g, 1000))
				var shares []float64
				for _, level := range []string{"0", "easy", "medium", "hard"} {
					p := must(full.WithStrength(must(policy.ParseStrength(level)), g))
					shares = append(shares, favouriteShare(g, p, full, views))
				}
				for i := 1; i < len(shares); i++ {
					if shares[i]-shares[i-1] < 0.005 {
						t.Fatalf("random, easy, medium and hard make the favourite move with the chances %.4f", shares)
					}
				}
			})
		}
	}
}

func TestAStrengthLiesThatFarFromRandomToEven(t *testing.T) {
	if testing.Short() {
		t.Skip("many games")
	}
	t.Parallel()
	const games = 3000
	for game, strength := range map[string]float64{"war": 0.75, "traders": 0.25} {
		g, full := gametest.New(t, game), must(Policy(game))
		weak := must(full.WithStrength(strength, g))
		lowest := gametest.Play(t, g, games, 1, must(bots.New(game, "random")), full).FirstWins.Value()
		got, want := gametest.Play(t, g, games, 2, weak, full).FirstWins, lowest+strength*(0.5-lowest)
		if math.Abs(got.Value()-want) > 0.03+got.StdErr() {
			t.Errorf("%s at strength %g wins %.3f of %d games, and should %.3f", game, strength, got.Value(), games, want)
		}
	}
}
