package policy_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// exactReward returns what first earns against second in a game for two, over both seats.
func exactReward(g env.Game, first, second *policy.Policy) (mean float64) {
	listed, view := g.(env.Enumerable), g.NewView()
	var walk func(outcomes []env.Outcome, seat int) float64
	walk = func(outcomes []env.Outcome, seat int) (reward float64) {
		for _, o := range outcomes {
			mover := second
			switch o.State.Seat() {
			case env.NoSeat:
				var result env.Result
				o.State.Result(&result)
				reward += o.Chance * result.Rewards[seat]
				continue
			case seat:
				mover = first
			}
			o.State.Look(view, o.State.Seat())
			for a, chance := range probabilities(g, mover, view) {
				if chance > 0 {
					reward += o.Chance * chance * walk(listed.Outcomes(o.State, env.Action(a)), seat)
				}
			}
		}
		return reward
	}
	return (walk(listed.Starts(), 0) + walk(listed.Starts(), 1)) / 2
}

func TestStrengthsMeetTheirTargetsInLeduc(t *testing.T) {
	g, full := gametest.New(t, "leduc"), must(policy.Load("testdata/leduc.safetensors"))
	lowest := exactReward(g, must(full.WithStrength(0, g)), full)
	for _, strength := range []float64{0.1, 0.25, 0.5, 0.6, 0.75, 0.9} {
		got := 1 - exactReward(g, must(full.WithStrength(strength, g)), full)/lowest
		if math.Abs(got-strength) > 0.06 {
			t.Errorf("strength %g lies %.3f of the way from random's %.3f to 0", strength, got, lowest)
		}
	}
}

func TestStrengthsMeetTheirTargetsWhateverTheLogitsSay(t *testing.T) {
	honest := [prizes]float64{0, -1, -2, -3}
	for name, g := range map[string]raffle{
		"logits that tell the truth": {players: 2, worth: honest, luck: 5, unit: 1},
		"only the worst move costs":  {players: 2, worth: [prizes]float64{0, 0, 0, -3}, luck: 5, unit: 1},
		"all mistakes cost alike":    {players: 2, worth: [prizes]float64{0, -3, -3, -3}, luck: 5, unit: 1},
		"a policy worse than random": {players: 2, worth: [prizes]float64{0, 1, 2, 3}, luck: 5, unit: 1},
		"nearly all luck":            {players: 4, worth: honest, luck: 100, unit: 1},
		"one seat":                   {players: 1, payoff: env.Scores, worth: honest, luck: 5, unit: 1000},
		"one team":                   {players: 3, teams: []int{0, 0, 0}, worth: honest, luck: 5, unit: 0.001},
		"each for its own score":     {players: 3, payoff: env.Scores, worth: honest, luck: 5, unit: 1},
		"one against two":            {players: 3, teams: []int{0, 1, 1}, worth: honest, luck: 5, unit: 1},
	} {
		full := rafflePolicy()
		lowest, highest := g.mean(must(full.WithStrength(0, g))), g.mean(full)
		for _, strength := range []float64{0.1, 0.25, 0.6, 0.9} {
			got := (g.mean(must(full.WithStrength(strength, g))) - lowest) / (highest - lowest)
			if math.Abs(got-strength) > 0.1 {
				t.Errorf("%s: strength %g lies %.3f of the way", name, strength, got)
			}
		}
	}
}

func slackAt(p *policy.Policy, strength float64, g env.Game) float64 {
	return must(p.WithStrength(strength, g)).Info().Slack
}

func TestTheUnitOfRewardChangesNoStrength(t *testing.T) {
	g := raffle{players: 2, worth: [prizes]float64{0, -1, -1, -3}, luck: 5, unit: 1}
	want := slackAt(rafflePolicy(), 0.5, g)
	for _, g.unit = range []float64{1e-6, 1000} {
		if got := slackAt(rafflePolicy(), 0.5, g); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("in units of %g the slack is %g, and in units of 1 it is %g", g.unit, got, want)
		}
	}
}

func TestStrengthsRiseInOrderWhereMovesChangeNothing(t *testing.T) {
	g, full := raffle{players: 2, luck: 5, unit: 1}, rafflePolicy()
	var favourite []float64
	for tenths := range 11 {
		favourite = append(favourite, probabilities(g, must(full.WithStrength(float64(tenths)/10, g)), &raffleView{})[0])
		if tenths > 0 && favourite[tenths] < favourite[tenths-1]+0.005 {
			t.Fatalf("from strength 0 up, the favourite move has the chances %.3f", favourite)
		}
	}
}

func TestCalibrationStopsWithItsCallerAndServesTheNext(t *testing.T) {
	g := raffle{players: 2, worth: [prizes]float64{0, -1, -2, -3}, luck: 5, unit: 1}
	want := slackAt(rafflePolicy(), 0.3, g)

	const leavesAt = 500
	var deals atomic.Int64
	reached, resume := make(chan struct{}), make(chan struct{})
	g.dealt = func() {
		if deals.Add(1) == leavesAt {
			close(reached)
			<-resume
		}
	}
	full := rafflePolicy()
	ask := func(ctx context.Context, strength float64) <-chan error {
		answer, weak := make(chan error, 1), must(full.WithStrength(strength, g))
		go func() {
			answer <- weak.Probabilities(ctx, [][]float64{make([]float64, prizes)}, []env.View{&raffleView{}})
		}()
		return answer
	}
	ctx, leave := context.WithCancel(t.Context())
	worker := ask(ctx, 0.3)
	<-reached
	leave()
	if err := <-ask(ctx, 0.6); !errors.Is(err, context.Canceled) {
		t.Errorf("a caller that left while it waited for another got %v", err)
	}
	close(resume)
	if err := <-worker; !errors.Is(err, context.Canceled) || deals.Load() > leavesAt+1 {
		t.Fatalf("the caller that left at deal %d got %v, after deal %d", leavesAt, err, deals.Load())
	}

	for _, answer := range []<-chan error{ask(t.Context(), 0.3), ask(t.Context(), 0.6)} {
		if err := <-answer; err != nil {
			t.Errorf("a later caller got %v", err)
		}
	}
	played := deals.Load()
	if got := slackAt(full, 0.3, g); got != want {
		t.Errorf("the slack is %g, and %g if nobody leaves", got, want)
	}
	if slacks := []float64{slackAt(full, 0.9, g), want, slackAt(full, 0.1, g)}; !slices.IsSorted(slacks) {
		t.Errorf("the strengths 0.9, 0.3 and 0.1 have the slacks %g", slacks)
	}
	if deals.Load() != played {
		t.Errorf("further strengths at the same table took %d more games", deals.Load()-played)
	}
}
