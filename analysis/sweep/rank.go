package sweep

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/version"
)

// Result is a sweep's ranking, and what it takes to get it again.
type Result struct {
	Version string    `json:"version"`
	Game    string    `json:"game"`
	Rules   env.Rules `json:"rules"` // of the table at which the trials were measured
	Seed    uint64    `json:"seed,string"`

	Payoff    env.Payoff `json:"payoff"`
	By        string     `json:"by"`
	Opponents []string   `json:"opponents,omitempty"`
	Games     int        `json:"games,omitempty"` // of each trial against each opponent
	Keys      []string   `json:"keys"`            // that vary

	Settings []Standing `json:"settings"` // the best first, and the unranked last
	Lead     *Lead      `json:"lead"`     // nil with fewer than two ranked settings
}

// Standing is how one setting did.
type Standing struct {
	// Rank is from 1. It is 0 if a trial overflowed, since the mean of the rest would flatter the setting.
	Rank    int               `json:"rank"`
	Setting int               `json:"setting"` // its number in the names of the run folders
	Values  map[string]string `json:"values"`
	Mean    *float64          `json:"mean"` // of the trials' scores; nil if it is unranked
	CI95    *[2]float64       `json:"ci95"` // across seeds; nil unless two of them differ
	Trials  []Trial           `json:"trials"`
}

// Lead is by how much the first setting beats the second, seed for seed.
type Lead struct {
	Mean float64 `json:"mean"`
	// CI95 holds for whichever two settings came top: it is widened for the number of pairs that
	// could have (Bonferroni). It is nil unless the lead differs between two seeds.
	CI95  *[2]float64 `json:"ci95"`
	Shown bool        `json:"shown"` // whether the interval is all above 0
}

// scale is how the scores of one kind are read.
type scale struct {
	sign        float64 // +1 if more is better, or else -1
	least, most float64
}

var scales = map[string]scale{
	ByWinRate:        {+1, 0, 1},
	ByReward:         {+1, math.Inf(-1), math.Inf(1)},
	ByExploitability: {-1, 0, math.Inf(1)},
}

// rank takes the trials by setting, and then by seed.
func (p *plan) rank(trials [][]Trial) Result {
	spec := p.table.Spec()
	r := Result{
		Version: version.String(), Game: spec.ID, Rules: spec.Rules, Seed: p.seed,
		Payoff: p.payoff, By: p.rankedBy(), Opponents: p.opponentNames, Keys: append([]string{}, p.keys...),
	}
	if p.by == "" && r.By == ByWinRate && p.payoff != env.Win {
		p.log.Warn("this sweep began with a ranking by win rate, but its game pays in points: " +
			`add "rank: {by: reward}" to its file`)
	}
	var ranked, unranked []Standing
	for i := range p.settings {
		s := p.standing(i, trials[i], r.By)
		if s.Mean == nil {
			unranked = append(unranked, s)
			continue
		}
		ranked = append(ranked, s)
		for _, played := range s.Trials[0].Opponents {
			r.Games = played.Games
		}
	}
	sign := scales[r.By].sign
	slices.SortStableFunc(ranked, func(a, b Standing) int { return cmp.Compare(*b.Mean*sign, *a.Mean*sign) })
	for i := range ranked {
		ranked[i].Rank = i + 1
	}
	r.Lead = leadOf(ranked, sign)
	r.Settings = slices.Concat(ranked, unranked)
	return r
}

// standing scores the trials of a setting. It has no rank yet, and no mean if one of them has no score.
func (p *plan) standing(setting int, trials []Trial, by string) Standing {
	s := Standing{Setting: setting + 1, Values: map[string]string{}, Trials: trials}
	for i, key := range p.keys {
		s.Values[key] = p.settings[setting].values[i]
	}
	for i := range trials {
		trials[i].scoreBy(by)
	}
	if slices.ContainsFunc(trials, func(t Trial) bool { return t.Score == nil }) {
		return s
	}
	s.Mean = new(stat.Mean(s.scores(), nil))
	s.CI95 = interval(s.scores(), 1)
	if s.CI95 != nil {
		below, above := luckOfTheGames(trials, by)
		low := min(s.CI95[0], *s.Mean-below)
		high := max(s.CI95[1], *s.Mean+above)
		s.CI95 = &[2]float64{max(low, scales[by].least), min(high, scales[by].most)}
	}
	return s
}

// leadOf returns that of the first setting, or nil if there is no second.
func leadOf(ranked []Standing, sign float64) *Lead {
	n := len(ranked)
	if n < 2 {
		return nil
	}
	leads := ranked[0].scores()
	floats.Sub(leads, ranked[1].scores())
	floats.Scale(sign, leads)
	pairs := n * (n - 1) / 2
	lead := &Lead{Mean: math.Abs(stat.Mean(leads, nil)), CI95: interval(leads, pairs)}
	lead.Shown = lead.CI95 != nil && lead.CI95[0] > 0
	return lead
}

// rankedBy returns what the file says, or else what the game pays. A sweep of version 1 keeps the win rate.
func (p *plan) rankedBy() string {
	if p.payoff != env.Win && p.stored.Version != 1 {
		return cmp.Or(p.by, ByReward)
	}
	return cmp.Or(p.by, ByWinRate)
}

// scoreBy gives a trial that has played its score.
func (t *Trial) scoreBy(by string) {
	if len(t.Opponents) == 0 {
		return
	}
	t.Score = new(float64)
	for _, s := range t.Opponents {
		figure, _ := s.Figure(by == ByReward)
		*t.Score += figure / float64(len(t.Opponents))
	}
}

func (s Standing) scores() []float64 {
	scores := make([]float64, len(s.Trials))
	for i, t := range s.Trials {
		scores[i] = *t.Score
	}
	return scores
}

// luckOfTheGames returns how far the interval of the trials' mean would reach to each side if all
// had learned alike. A few seeds that happen to agree must not give a narrower one.
func luckOfTheGames(trials []Trial, by string) (below, above float64) {
	for _, t := range trials {
		var down, up float64
		for _, s := range t.Opponents { // who get the same deals, so their luck may add up in full
			figure, ci := s.Figure(by == ByReward)
			if ci == [2]float64{} { // a sweep of version 1 stored none for the reward
				continue
			}
			down += (figure - ci[0]) / float64(len(t.Opponents))
			up += (ci[1] - figure) / float64(len(t.Opponents))
		}
		below, above = math.Hypot(below, down), math.Hypot(above, up)
	}
	return below / float64(len(trials)), above / float64(len(trials))
}

// interval returns Student's interval of a mean, so wide that this many like it all hold 95% of
// the time. Samples without a spread have none: a width of 0 would claim certainty.
func interval(samples []float64, together int) *[2]float64 {
	const rounding = 1e-12
	if slices.Max(samples)-slices.Min(samples) < rounding {
		return nil
	}
	n := float64(len(samples))
	mean, deviation := stat.MeanStdDev(samples, nil)
	student := distuv.StudentsT{Sigma: stat.StdErr(deviation, n), Nu: n - 1}
	half := student.Quantile(1 - 0.025/float64(together))
	return &[2]float64{mean - half, mean + half}
}
