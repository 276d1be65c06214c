package env_test

import (
	"fmt"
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
	for rule, want := range map[[2]string]string{{"seats", "1"}: `declare the payoff "scores"`, {"bonus", "one"}: "sum to 0", {"bonus", "nan"}: "finite"} {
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

// ended is a table whose game is over.
type ended struct {
	env.State
	result func(*env.Result)
}

func (s ended) Result(r *env.Result) { s.result(r) }

func teamsOf(digits string) env.Spec {
	spec := env.Spec{Players: len(digits)}
	for _, digit := range digits {
		spec.Teams = append(spec.Teams, int(digit-'0'))
	}
	return spec
}

func TestTeamsWinAsOne(t *testing.T) {
	var r env.Result // reused, as callers do
	for _, c := range [][3]string{
		{"0101", "w-w-", "[0.5 0 0.5 0] [1 -1 1 -1]"},
		{"0101", "wwww", "[0.25 0.25 0.25 0.25] [0 0 0 0]"},
		{"011", "w--", "[1 0 0] [1 -0.5 -0.5]"},
		{"011", "-ww", "[0 0.5 0.5] [-1 0.5 0.5]"},
		{"011", "www", "[0.5 0.25 0.25] [0 0 0]"},
		{"012012", "-w--w-", "[0 0.5 0 0 0.5 0] [-0.5 1 -0.5 -0.5 1 -0.5]"},
		{"01212", "ww-w-", "[0.5 0.25 0 0.25 0] [0.25 0.125 -0.25 0.125 -0.25]"},
		{"0101", "--w-", "seats 0 and 2 are partners"},
	} {
		err := teamsOf(c[0]).ReadResult(&r, ended{result: func(r *env.Result) {
			r.SetWinners(len(c[1]), func(seat int) bool { return c[1][seat] == 'w' })
		}})
		have := fmt.Sprint(r.Shares, r.Rewards)
		if err != nil {
			have = err.Error()
		}
		if !strings.Contains(have, c[2]) || err == nil && r.InPoints() {
			t.Errorf("%s in the teams %s gives %s, in points: %v; want %s", c[1], c[0], have, r.InPoints(), c[2])
		}
	}
}

func TestATeamsPointsAreToldFromItsWin(t *testing.T) {
	for reward, want := range map[float64]bool{1: false, 1.0 / 3: false, 2: true} {
		var r env.Result
		err := teamsOf("0101").ReadResult(&r, ended{result: func(r *env.Result) {
			*r = env.Result{Rewards: []float64{reward, -reward, reward, -reward}, Shares: []float64{0.5, 0, 0.5, 0}}
		}})
		if err != nil || r.InPoints() != want || r.Rewards[0] != reward {
			t.Errorf("%v counts as points: %v; error %v", r.Rewards, r.InPoints(), err)
		}
	}
}
