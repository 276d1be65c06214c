package sweep

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/training"
)

func trialsOf(scores ...[]float64) (trials [][]Trial) {
	for _, setting := range scores {
		var row []Trial
		for _, score := range setting {
			row = append(row, Trial{Score: &score})
		}
		trials = append(trials, row)
	}
	return trials
}

func TestALeadIsJudgedByTheSeedsOfBothSettings(t *testing.T) {
	p := newPlan(t, "seeds: [1, 2, 3]\nvary: {ppo.epochs: [1, 2]}")
	trials := trialsOf([]float64{0.4, 0.5, 0.6}, []float64{0.65, 0.75, 0.85})
	const t2, t4 = 4.302653, 2.776445 // from a table of Student's t
	for by, winner := range map[string]int{ByWinRate: 2, ByExploitability: 1} {
		p.by = by
		r := p.rank(trials)
		first := r.Settings[winner-1]
		if r.Settings[0].Setting != winner || !r.Lead.Shown ||
			math.Abs(first.CI95[1]-(0.5+t2*0.1/math.Sqrt(3))) > 1e-6 || math.Abs(r.Lead.CI95[0]-(0.25-t4*0.1*math.Sqrt(2.0/3))) > 1e-6 {
			t.Errorf("by %s: %+v, lead %v", by, r.Settings, *r.Lead.CI95)
		}
	}
	if r := p.rank(trialsOf([]float64{0.1}, []float64{0.9})); r.Settings[0].CI95 != nil || r.Lead.CI95 != nil || r.Lead.Shown {
		t.Errorf("one seed gave an interval: %+v", r)
	}
}

func TestEqualSettingsAreRarelyToldApart(t *testing.T) {
	const sweeps = 2000
	chance := rand.New(rand.NewPCG(1, 1))
	for _, list := range []string{"[1, 2]", "[1, 2, 3, 4, 5, 6]"} {
		p, shown := newPlan(t, "seeds: [1, 2, 3]\nvary: {ppo.epochs: "+list+"}"), 0.0
		for range sweeps {
			scores := make([][]float64, len(p.settings))
			for i := range 3 * len(scores) {
				scores[i/3] = append(scores[i/3], 0.5+0.01*chance.NormFloat64())
			}
			if p.rank(trialsOf(scores...)).Lead.Shown {
				shown++
			}
		}
		if shown == 0 && len(p.settings) == 2 || shown/sweeps > 0.065 {
			t.Errorf("%s: %v of %d sweeps found a difference that is not there", list, shown, sweeps)
		}
	}
}

func TestSeedsThatAgreeByLuckGiveNoNarrowerIntervalThanTheirGames(t *testing.T) {
	p := newPlan(t, "seeds: [1, 2]\nvary: {ppo.epochs: [1, 2]}")
	p.by = ByReward
	trial := func(reward float64) Trial {
		ci := [2]float64{reward - 3, reward + 4}
		return Trial{Opponents: []training.Score{{MeanReward: reward, RewardCI95: ci}}}
	}
	r := p.rank([][]Trial{{trial(1), trial(1.02)}, {trial(-9), trial(9)}})
	ci := r.Settings[0].CI95
	if math.Abs(ci[0]-(1.01-3/math.Sqrt2)) > 1e-9 || math.Abs(ci[1]-(1.01+4/math.Sqrt2)) > 1e-9 {
		t.Errorf("the interval is %v", *ci)
	}
}

// In toss every policy wins half its games against the best bot, so those say nothing.
func TestAGameThatCanBeSolvedIsRankedByExploitability(t *testing.T) {
	for game, want := range map[string]bool{"toss, rules: {can.count: 0, paper.count: 0}": true, "war": false} {
		p := newPlan(t, "seeds: [1]\nconfig: {game: "+game+"}")
		if (p.by == ByExploitability) != want {
			t.Errorf("%s is ranked by %q", game, p.by)
		}
	}
}
