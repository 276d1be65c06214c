package arena

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/env"
)

// Result is the outcome of a match.
type Result struct {
	Games int `json:"games"` // of each agent
	// Played counts the games of all. It is above Games where several agents played a game with one side.
	Played int        `json:"played"`
	Payoff env.Payoff `json:"payoff"`
	// Points is set if the games paid in points or scores. Compare the agents by MeanReward then.
	Points bool `json:"points"`
	// Agents has an entry for each side, in the order of the entrants, and an entrant that fills several sides
	// has one for each. In a game with one side it has an entry for each entrant.
	Agents []Score `json:"agents"`
	// Margin is by how much the first agent is ahead of the mean of the others, deal by deal, in the figure
	// that counts: the mean reward with Points, and else the win rate. It is nil for one agent, and in a
	// zero-sum game, where the first agent's own figure tells.
	Margin        *Rate   `json:"margin,omitempty"`
	Seats         []Rate  `json:"seats"`        // the win rate of each seat's side, whoever sat there
	SeatRewards   []Rate  `json:"seat_rewards"` // and its mean reward
	Ties          int     `json:"ties"`         // finished games whose win was shared between sides
	Truncated     int     `json:"truncated"`    // games cut off at the limit on their length
	NoDecision    int     `json:"no_decision"`  // games that ended before anyone had a choice
	Turns         Spread  `json:"turns"`        // the lengths of the games
	MeanDecisions float64 `json:"mean_decisions"`
}

// Score is how one agent did. A team's reward is that of each of its seats. Where the teams of a zero-sum
// game differ in size, it is the sum of its seats' divided by the size of the smallest.
type Score struct {
	Name       string     `json:"name"`
	WinRate    Rate       `json:"win_rate"` // its mean share of the win
	MeanReward float64    `json:"mean_reward"`
	RewardCI95 [2]float64 `json:"reward_ci95"` // the 95% interval of MeanReward
	// Gap is its figure less the first agent's, deal by deal. It is nil for the first, and where Margin is.
	Gap   *Rate  `json:"gap,omitempty"`
	Roles []Role `json:"roles"`
}

// Reward returns the mean reward with its interval.
func (s Score) Reward() Rate { return Rate{s.MeanReward, s.RewardCI95[0], s.RewardCI95[1]} }

// Role is how an agent did on one side of the table, or beside a partner in one seat.
// It plays each deal once in each role.
type Role struct {
	Seats   []int `json:"seats"`
	WinRate Rate  `json:"win_rate"`
	Reward  Rate  `json:"reward"`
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
	l := m.layout()
	played := t.Blocks * l.games()
	r := Result{
		Games: t.Blocks * l.rotations, Played: played, Payoff: t.payoff(&l), Points: t.Points,
		Ties: t.Ties, Truncated: t.Truncated, NoDecision: t.NoDecision,
		Turns: spread(t.Turns), MeanDecisions: float64(t.Decisions) / float64(played),
	}
	for agent, name := range m.Names()[:l.agents] {
		r.Agents = append(r.Agents, t.score(&l, agent, name))
	}
	if len(t.Gaps) > 0 {
		margin := t.difference(t.Lead)
		r.Margin = &margin
	}
	for _, seat := range t.Seats {
		r.Seats = append(r.Seats, seat.Shares.rate(t.Blocks))
		r.SeatRewards = append(r.SeatRewards, t.meanReward(seat.Rewards))
	}
	return r
}

func (t *sums) payoff(l *layout) env.Payoff {
	switch {
	case !t.Points:
		return env.Win
	case l.zeroSum:
		return env.Points
	}
	return env.Scores
}

func (t *sums) score(l *layout, agent int, name string) Score {
	reward := t.meanReward(t.Agents[agent].Rewards)
	s := Score{
		Name: name, WinRate: t.Agents[agent].Shares.rate(t.Blocks),
		MeanReward: reward.Value, RewardCI95: [2]float64{reward.Low, reward.High},
	}
	if len(t.Gaps) > 0 && agent > 0 {
		gap := t.gap(agent, 0)
		s.Gap = &gap
	}
	for role, o := range t.Roles[agent*l.rotations:][:l.rotations] {
		s.Roles = append(s.Roles, Role{l.seats(role), o.Shares.rate(t.Blocks), t.meanReward(o.Rewards)})
	}
	return s
}

// meanReward has bounds to go by only where the rewards follow from who won.
func (t *sums) meanReward(rewards moments) Rate {
	if t.Points {
		return MeanOf(t.Blocks, rewards.Sum, rewards.Squares, t.Paid)
	}
	stake := max(1, t.Paid.magnitude())
	return rewards.meanWithin(t.Blocks, -stake, stake)
}

// gap returns the figure of agent a less that of another, b.
func (t *sums) gap(a, b int) Rate {
	gaps := t.Gaps[gapIndex(min(a, b), max(a, b))]
	if a > b {
		gaps.Sum = 0 - gaps.Sum // which is never -0
	}
	return t.difference(gaps)
}

// difference turns the differences between rewards into one of the figure that counts.
func (t *sums) difference(gaps moments) Rate {
	if !t.Points { // one side gets +1 or -1, so its win rate moves half as far
		return moments{gaps.Sum / 2, gaps.Squares / 4}.meanWithin(t.Blocks, -1, 1)
	}
	width := t.Paid.High - t.Paid.Low
	if width == 0 {
		width = t.Paid.magnitude()
	}
	return MeanOf(t.Blocks, gaps.Sum, gaps.Squares, Range{-width, width, t.Paid.Count})
}

// Figure returns what an agent is judged by: its mean reward with Points, and else its win rate.
func (r Result) Figure(agent int) Rate {
	if r.Points {
		return r.Agents[agent].Reward()
	}
	return r.Agents[agent].WinRate
}

// Lead tells how the first agent stands against the mean of the others, by what the game pays:
// 1 if it is ahead at the 5% level, -1 if it is behind, and 0 if the match does not show which.
func (r Result) Lead() int {
	figure, even := r.Figure(0), 0.0
	switch {
	case len(r.Agents) == 1:
		return 0
	case r.Margin != nil:
		figure = *r.Margin
	case !r.Points:
		even = 1 / float64(len(r.Agents))
	}
	switch {
	case figure.Low > even:
		return 1
	case figure.High < even:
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
