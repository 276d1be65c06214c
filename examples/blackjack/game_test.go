package blackjack

import (
	"math"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/training"
)

const optimum = -0.0466 // of a stake

func TestContracts(t *testing.T) {
	game, err := env.New(ID, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := envtest.Check(game, envtest.Config{Games: 100}); err != nil {
		t.Error(err)
	}
}

func overCards(worth func(card int) float64) (mean float64) {
	for rank := 1; rank <= ranks; rank++ {
		mean += worth(min(rank, 10)) / ranks
	}
	return mean
}

// exactly returns the mean result at a stake of 1, where choose gives what a position is worth from its two moves.
func exactly(choose func(v *View, stand, hit float64) float64) float64 {
	type position struct {
		player, dealer Hand
		stood          bool
	}
	known := map[position]float64{}
	var worth func(p position) float64
	worth = func(p position) float64 {
		if p.player.Total > limit || p.dealer.Total >= dealerStands {
			return outcome(p.player, p.dealer)
		}
		if w, ok := known[p]; ok {
			return w
		}
		if p.stood {
			known[p] = overCards(func(card int) float64 { return worth(position{p.player, p.dealer.With(card), true}) })
		} else {
			hit := overCards(func(card int) float64 { return worth(position{p.player.With(card), p.dealer, false}) })
			known[p] = choose(&View{p.player, p.dealer.Total, true}, worth(position{p.player, p.dealer, true}), hit)
		}
		return known[p]
	}
	return overCards(func(first int) float64 {
		return overCards(func(second int) float64 {
			return overCards(func(shown int) float64 {
				return worth(position{player: Hand{}.With(first).With(second), dealer: Hand{}.With(shown)})
			})
		})
	})
}

func best(_ *View, stand, hit float64) float64 { return max(stand, hit) }

func TestTheOptimum(t *testing.T) {
	if have := exactly(best); math.Abs(have-optimum) > 0.00005 {
		t.Errorf("the best play earns %.5f, want %g", have, optimum)
	}
}

// shortfall returns how much of a stake a policy loses a hand, beyond what the best play does.
func shortfall(t *testing.T, file string) float64 {
	t.Helper()
	p, err := policy.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return exactly(best) - exactly(func(v *View, stand, hit float64) float64 {
		var chances [2]float64
		if _, err := p.Evaluate(chances[:], v); err != nil {
			t.Fatal(err)
		}
		return chances[Stand]*stand + chances[Hit]*hit
	})
}

// Always standing falls over 0.1 short.
func TestAShortRunComesNearTheOptimum(t *testing.T) {
	c, err := configs.For(ID)
	if err != nil {
		t.Fatal(err)
	}
	c.Rules = env.Rules{"stake": "1000"}
	c.Steps, c.PPO.Batch, c.PPO.Minibatch = 60_000, 1024, 256
	c.Optimizer, c.PPO.LearningRate = "adam", 0.02
	c.Net.Hidden, c.Critic.Hidden = []int{32}, nil
	c.Eval.Points, c.Eval.FinalGames = 0, 0
	summary, err := training.Run(t.Context(), c, training.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if short := shortfall(t, summary.Policy); short > 0.04 {
		t.Errorf("the policy falls %.4f of a stake short", short)
	}
}
