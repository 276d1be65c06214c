package sweep

import (
	"cmp"
	"math"
	"slices"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/compare"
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

// Lead is by how much the first setting beats the second.
type Lead struct {
	Mean float64 `json:"mean"`
	// CI95 holds for whichever two settings came top: it is widened for the number of pairs that
	// could have (Bonferroni). It is nil unless two seeds of a setting differ.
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
	r.Lead = leadOf(ranked, r.By)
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
	seeds := s.seeds(by)
	mean := seeds.Mean()
	s.Mean = &mean.Value
	if seeds.Differ() {
		s.CI95 = &[2]float64{max(mean.Low, scales[by].least), min(mean.High, scales[by].most)}
	}
	return s
}

// leadOf returns that of the first setting, or nil if there is no second.
func leadOf(ranked []Standing, by string) *Lead {
	if len(ranked) < 2 {
		return nil
	}
	higher, lower := ranked[0].seeds(by), ranked[1].seeds(by)
	if scales[by].sign < 0 {
		higher, lower = lower, higher
	}
	gap := compare.Lead(higher, lower, len(ranked))
	if !higher.Differ() && !lower.Differ() {
		return &Lead{Mean: gap.Value}
	}
	return &Lead{Mean: gap.Value, CI95: &[2]float64{gap.Low, gap.High}, Shown: gap.Low > 0}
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

// seeds returns each trial's score, with the interval of its games.
func (s Standing) seeds(by string) (seeds compare.Seeds) {
	for _, t := range s.Trials {
		seed := arena.Rate{Value: *t.Score, Low: *t.Score, High: *t.Score}
		var results []arena.Rate
		for _, played := range t.Opponents {
			figure, ci := played.Figure(by == ByReward)
			if ci == [2]float64{} { // a sweep of version 1 stored none for the reward
				ci = [2]float64{figure, figure}
			}
			results = append(results, arena.Rate{Value: figure, Low: ci[0], High: ci[1]})
		}
		if results != nil {
			seed = compare.Overall(results)
		}
		seeds = append(seeds, seed)
	}
	return seeds
}
