package env_test

import (
	"math"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/internal/input"
)

// spoilt is a game that breaks a contract: by its number of seats, or by what it pays.
type spoilt struct {
	env.Game
	seats int
	bonus float64
}

func (g spoilt) Spec() env.Spec {
	spec := g.Game.Spec()
	spec.Players = g.seats
	return spec
}

func (g spoilt) NewState() env.State { return spoiltState{g.Game.NewState(), g.bonus} }

type spoiltState struct {
	env.State
	bonus float64
}

func (s spoiltState) Result(r *env.Result) {
	s.State.Result(r)
	r.Rewards[0] += s.bonus
}

func init() {
	env.Register(env.Definition{ID: "spoilt", New: func(o *env.Options) (env.Game, error) {
		g, err := env.New("kuhn", nil)
		bonus := []float64{0, 1, math.NaN()}[o.Choice("bonus", []string{"none", "one", "nan"}, "")]
		return spoilt{g, o.Int("seats", 2, 1, 2, ""), bonus}, err
	}})
}

func TestAGameThatBreaksAContractIsRefused(t *testing.T) {
	for rule, want := range map[[2]string]string{{"seats", "1"}: "two or more seats", {"bonus", "one"}: "sum to 0", {"bonus", "nan"}: "sum to 0"} {
		if _, err := env.New("spoilt", env.Rules{rule[0]: rule[1]}); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", rule, err, want)
		}
	}
	if _, err := env.New("spoilt", nil); err != nil {
		t.Error(err)
	}
}

func TestPointsAreToldFromSharesOfAWin(t *testing.T) {
	var shared env.Result
	shared.SetWinners(3, func(seat int) bool { return seat > 0 })
	pot := env.Result{Rewards: []float64{2, -2}, Shares: []float64{1, 0}}
	if shared.InPoints() || !pot.InPoints() {
		t.Errorf("a shared win counts as points: %v; a pot: %v", shared.InPoints(), pot.InPoints())
	}
}
