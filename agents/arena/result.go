package arena

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Result is the outcome of a match.
type Result struct {
	Games int
	// Agents has an entry for each player, in the order of the entrants.
	// An entrant that fills several seats has one for each.
	Agents        []Score
	Seats         []Rate // the win rate of each seat, whoever sat there
	Ties          int    // finished games whose win was shared
	Truncated     int    // games cut off at the limit on their length; all seats share those
	NoDecision    int    // games that ended before anyone had a choice
	Turns         Spread // the lengths of the games
	MeanDecisions float64
}

// Score is how one player did.
type Score struct {
	Name       string
	WinRate    Rate // its mean share of the win
	MeanReward float64
	RewardCI95 [2]float64 // the 95% interval of MeanReward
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

// Tally is the outcome of a job. It passes through JSON unchanged, and only [Play] reads it.
type Tally struct {
	Blocks      int          `json:"blocks"`
	Agents      []moments    `json:"agents"`
	Seats       []moments    `json:"seats"`
	Rewards     []moments    `json:"rewards"`
	Stake       float64      `json:"stake"` // the largest size of any reward
	Ties        int          `json:"ties"`
	Truncated   int          `json:"truncated"`
	NoDecision  int          `json:"no_decision"`
	Decisions   int64        `json:"decisions"`
	Turns       map[int]int  `json:"turns"` // the number of games of each length
	Transcripts []Transcript `json:"transcripts,omitempty"`
}

func newTally(players int) Tally {
	return Tally{
		Agents: make([]moments, players), Seats: make([]moments, players),
		Rewards: make([]moments, players), Turns: map[int]int{},
	}
}

func (t *Tally) addBlock(block []game) {
	t.Blocks++
	for i := range t.Agents {
		var agentShares, seatShares, rewards float64
		for g := range block {
			seat := slices.Index(block[g].Seating, i)
			agentShares += block[g].Shares[seat]
			seatShares += block[g].Shares[i]
			rewards += block[g].Rewards[seat]
			t.Stake = max(t.Stake, math.Abs(block[g].Rewards[seat]))
		}
		t.Agents[i].add(agentShares / float64(len(block)))
		t.Seats[i].add(seatShares / float64(len(block)))
		t.Rewards[i].add(rewards / float64(len(block)))
	}
	for i := range block {
		g := &block[i]
		t.Turns[g.Turns]++
		t.Decisions += int64(g.decisions)
		if g.decisions == 0 {
			t.NoDecision++
		}
		if g.Truncated {
			t.Truncated++
		} else if !slices.Contains(g.Shares, 1) {
			t.Ties++
		}
	}
}

// merge adds o to t, but for its transcripts.
func (t *Tally) merge(o Tally) {
	t.Blocks += o.Blocks
	t.Ties += o.Ties
	t.Truncated += o.Truncated
	t.NoDecision += o.NoDecision
	t.Decisions += o.Decisions
	t.Stake = max(t.Stake, o.Stake)
	for i := range t.Agents {
		t.Agents[i].merge(o.Agents[i])
		t.Seats[i].merge(o.Seats[i])
		t.Rewards[i].merge(o.Rewards[i])
	}
	for turns, games := range o.Turns {
		t.Turns[turns] += games
	}
}

func (m Match) summarize(t Tally) Result {
	games := t.Blocks * m.players()
	r := Result{
		Games: games, Ties: t.Ties, Truncated: t.Truncated, NoDecision: t.NoDecision,
		Turns: spread(t.Turns), MeanDecisions: float64(t.Decisions) / float64(games),
	}
	for i, name := range m.Names() {
		r.Agents = append(r.Agents, Score{
			Name: name, WinRate: t.Agents[i].rate(t.Blocks),
			MeanReward: t.Rewards[i].Sum / float64(t.Blocks), RewardCI95: t.Rewards[i].interval(t.Blocks, max(1, t.Stake)),
		})
		r.Seats = append(r.Seats, t.Seats[i].rate(t.Blocks))
	}
	return r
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
