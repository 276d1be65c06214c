package compare

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/agents/arena"
)

func seeds(reach float64, values ...float64) (s Seeds) {
	for _, v := range values {
		s = append(s, arena.Rate{Value: v, Low: v - reach, High: v + reach})
	}
	return s
}

func TestIntervalsAreStudentsUnlessTheGamesNeedWider(t *testing.T) {
	const t1, t2 = 12.706205, 4.302653 // from a table
	for name, c := range map[string]struct {
		got         arena.Rate
		mean, reach float64
	}{
		"a mean":           {seeds(0.001, 0.4, 0.5).Mean(), 0.45, t1 * 0.05},
		"seeds that agree": {seeds(0.02, 0.4, 0.4).Mean(), 0.4, 0.02 / math.Sqrt2},
		"one seed":         {seeds(0.02, 0.4).Mean(), 0.4, 0.02},
		"a lead":           {Lead(seeds(0.001, 0.4, 0.5), seeds(0.001, 0.2, 0.3), 2), 0.2, t2 * 0.1 / math.Sqrt2},
		"a lead by luck":   {Lead(seeds(0.02, 0.41, 0.41), seeds(0.02, 0.4, 0.4), 2), 0.01, 0.02},
	} {
		if math.Abs(c.got.Value-c.mean)+math.Abs(c.got.High-c.mean-c.reach)+math.Abs(c.got.Low-c.mean+c.reach) > 1e-6 {
			t.Errorf("%s: %v, want %g ± %g", name, c.got, c.mean, c.reach)
		}
	}
}

func TestEqualSettingsAreRarelyToldApartAndUnequalOnesAre(t *testing.T) {
	const trials, games, training = 2000, 0.005, 0.01 // standard deviations
	chance := rand.New(rand.NewPCG(1, 1))
	draw := func(mean float64) Seeds {
		luck := math.Hypot(games, training)
		return seeds(1.96*games, mean+luck*chance.NormFloat64(), mean+luck*chance.NormFloat64())
	}
	var wrong, right float64
	for range trials {
		if lead := Lead(draw(0.5), draw(0.5), 2); lead.Low > 0 || lead.High < 0 {
			wrong++
		}
		if Lead(draw(0.6), draw(0.5), 2).Low > 0 {
			right++
		}
	}
	if wrong == 0 || wrong/trials > 0.06 || right/trials < 0.95 {
		t.Errorf("of %d trials, %g found a lead that is not there, and %g one that is", trials, wrong, right)
	}
}
