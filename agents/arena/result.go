package arena

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Result is the outcome of a match.
type Result struct {
	Games int `json:"games"`
	// Points is set if the games paid in points, as poker does. Compare the agents by MeanReward then.
	Points bool `json:"points"`
	// Agents has an entry for each side, in the order of the entrants.
	// An entrant that fills several sides has one for each.
	Agents        []Score `json:"agents"`
	Seats         []Rate  `json:"seats"`        // the win rate of each seat's side, whoever sat there
	SeatRewards   []Rate  `json:"seat_rewards"` // and its mean reward
	Ties          int     `json:"ties"`         // finished games whose win was shared between sides
	Truncated     int     `json:"truncated"`    // games cut off at the limit on their length; all seats share those
	NoDecision    int     `json:"no_decision"`  // games that ended before anyone had a choice
	Turns         Spread  `json:"turns"`        // the lengths of the games
	MeanDecisions float64 `json:"mean_decisions"`
}

// Score is how one side did. A team's reward is that of each of its seats, or where teams differ
// in size, the sum of its seats' divided by the size of the smallest.
type Score struct {
	Name       string     `json:"name"`
	WinRate    Rate       `json:"win_rate"` // its mean share of the win
	MeanReward float64    `json:"mean_reward"`
	RewardCI95 [2]float64 `json:"reward_ci95"` // the 95% interval of MeanReward
}

// Spread describes a set of whole numbers.
type Spread struct {
	Mean   float64 `json:"mean"`
	StdDev float64 `json:"std_dev"`
	Min    int     `json:"min"`
	P5     int     `json:"p5"` // the 5th percentile
	Median int     `json:"median"`
	P95    int     `json:"p95"`
	Max    int     `json:"max"`
}

func (m Match) summarize(t sums) Result {
	games := t.Blocks * m.sides()
	r := Result{
		Games: games, Points: t.Points, Ties: t.Ties, Truncated: t.Truncated, NoDecision: t.NoDecision,
		Turns: spread(t.Turns), MeanDecisions: float64(t.Decisions) / float64(games),
	}
	for i, name := range m.Names() {
		r.Agents = append(r.Agents, t.score(i, name))
	}
	for seat, shares := range t.Seats {
		r.Seats = append(r.Seats, shares.rate(t.Blocks))
		r.SeatRewards = append(r.SeatRewards, t.meanReward(t.SeatRewards[seat]))
	}
	return r
}

func (t *sums) score(agent int, name string) Score {
	reward := t.meanReward(t.Rewards[agent])
	return Score{
		Name: name, WinRate: t.Agents[agent].rate(t.Blocks),
		MeanReward: reward.Value, RewardCI95: [2]float64{reward.Low, reward.High},
	}
}

// meanReward has bounds to go by only where the rewards follow from who won.
func (t *sums) meanReward(rewards moments) Rate {
	if t.Points {
		return MeanOf(t.Blocks, rewards.Sum, rewards.Squares, t.Paid)
	}
	stake := max(1, t.Paid.magnitude())
	return rewards.meanWithin(t.Blocks, -stake, stake)
}

// Lead tells how the first agent stands against the mean of the others, by what the game pays:
// 1 if it is ahead at the 5% level, -1 if it is behind, and 0 if the match does not show which.
func (r Result) Lead() int {
	first, even := r.Agents[0], 1/float64(len(r.Agents))
	low, high := first.WinRate.Low-even, first.WinRate.High-even
	if r.Points {
		low, high = first.RewardCI95[0], first.RewardCI95[1]
	}
	switch {
	case low > 0:
		return 1
	case high < 0:
		return -1
	}
	return 0
}

// spread describes the numbers that are the keys of counts.
func spread(counts map[int]int) Spread {
	var values, weights []float64
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		values, weights = append(values, float64(value)), append(weights, float64(counts[value]))
	}
	quantile := func(p float64) int { return int(stat.Quantile(p, stat.Empirical, values, weights)) }
	mean, variance := stat.PopMeanVariance(values, weights)
	return Spread{
		Mean: mean, StdDev: math.Sqrt(max(0, variance)),
		Min: quantile(0), P5: quantile(0.05), Median: quantile(0.5), P95: quantile(0.95), Max: quantile(1),
	}
}
