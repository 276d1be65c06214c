package arena

import (
	"slices"

	"github.com/trashgym/trashgym/env"
)

// sums is what the statistics need to know of some blocks.
type sums struct {
	Blocks      int          `json:"blocks"`
	Agents      []moments    `json:"agents"`
	Seats       []moments    `json:"seats"`
	Rewards     []moments    `json:"rewards"`
	SeatRewards []moments    `json:"seat_rewards"`
	Paid        Range        `json:"paid"` // of each side's reward in each game
	Points      bool         `json:"points"`
	Ties        int          `json:"ties"`
	Truncated   int          `json:"truncated"`
	NoDecision  int          `json:"no_decision"`
	Decisions   int64        `json:"decisions"`
	Turns       map[int]int  `json:"turns"` // the number of games of each length
	Transcripts []Transcript `json:"transcripts,omitempty"`

	spec env.Spec
	// smallest is the number of seats on the smallest side. Every side's rewards are divided by it,
	// and not by its own size, so that the agents' sum to 0 where teams differ in size too.
	smallest float64
}

// game is a Transcript whose actions are kept only for a record.
type game struct {
	Transcript
	decisions int
}

// score returns what an agent's side got: its share of the win, and the sum of its seats' rewards.
func (g *game) score(spec *env.Spec, agent int) (share, reward float64) {
	return spec.Share(&g.Result, slices.Index(g.Seating, agent)), g.reward(agent)
}

func (g *game) reward(agent int) (sum float64) {
	for seat, there := range g.Seating {
		if there == agent {
			sum += g.Rewards[seat]
		}
	}
	return sum
}

// tied reports whether more than one side has a share of the win.
func (g *game) tied() bool {
	winner := -1
	for seat, share := range g.Shares {
		if share > 0 {
			if winner >= 0 && winner != g.Seating[seat] {
				return true
			}
			winner = g.Seating[seat]
		}
	}
	return false
}

func newSums(spec env.Spec) sums {
	smallest := spec.Players
	for side := range spec.Sides() {
		smallest = min(smallest, len(spec.Seats(side)))
	}
	return sums{
		spec: spec, smallest: float64(smallest),
		Agents: make([]moments, spec.Sides()), Seats: make([]moments, spec.Players),
		Rewards: make([]moments, spec.Sides()), SeatRewards: make([]moments, spec.Players), Turns: map[int]int{},
	}
}

func (t *sums) addBlock(block []game) {
	t.Blocks++
	games := float64(len(block))
	for agent := range t.Agents {
		var shares, rewards float64
		for i := range block {
			share, reward := block[i].score(&t.spec, agent)
			reward /= t.smallest
			shares += share
			rewards += reward
			t.Paid.Add(reward)
		}
		t.Agents[agent].add(shares / games)
		t.Rewards[agent].add(rewards / games)
	}
	for seat := range t.Seats {
		var shares, rewards float64
		for i := range block {
			shares += t.spec.Share(&block[i].Result, seat)
			rewards += block[i].reward(block[i].Seating[seat]) / t.smallest
		}
		t.Seats[seat].add(shares / games)
		t.SeatRewards[seat].add(rewards / games)
	}
	for i := range block {
		g := &block[i]
		t.Turns[g.Turns]++
		t.Points = t.Points || g.InPoints()
		t.Decisions += int64(g.decisions)
		if g.decisions == 0 {
			t.NoDecision++
		}
		if g.Truncated {
			t.Truncated++
		} else if g.tied() {
			t.Ties++
		}
	}
}

// merge adds o to t, but for its transcripts.
func (t *sums) merge(o sums) {
	t.Blocks += o.Blocks
	t.Ties += o.Ties
	t.Truncated += o.Truncated
	t.NoDecision += o.NoDecision
	t.Decisions += o.Decisions
	t.Points = t.Points || o.Points
	t.Paid.Merge(o.Paid)
	for i := range t.Agents {
		t.Agents[i].merge(o.Agents[i])
		t.Rewards[i].merge(o.Rewards[i])
	}
	for i := range t.Seats {
		t.Seats[i].merge(o.Seats[i])
		t.SeatRewards[i].merge(o.SeatRewards[i])
	}
	for turns, games := range o.Turns {
		t.Turns[turns] += games
	}
}

// possible checks what the statistics rely on. The match checks that t has the size of its job.
func (t *sums) possible() bool {
	games, possible := t.Blocks*len(t.Agents), true
	for turns, count := range t.Turns {
		possible = possible && turns >= 0 && count > 0 && count <= games
		games -= count
	}
	const highestStake = 1e100               // whose square is finite
	blocks := float64(t.Blocks) * (1 + 1e-9) // with room for rounding
	sumsUp := func(sum, squares, largest float64) bool {
		return sum*sum <= blocks*squares && squares <= blocks*largest*largest
	}
	for _, shares := range slices.Concat(t.Agents, t.Seats) {
		possible = possible && shares.Sum >= 0 && sumsUp(shares.Sum, shares.Squares, 1)
	}
	for _, rewards := range slices.Concat(t.Rewards, t.SeatRewards) {
		possible = possible && sumsUp(rewards.Sum, rewards.Squares, t.Paid.magnitude())
	}
	possible = possible && t.Paid.Low <= t.Paid.High && t.Paid.magnitude() <= highestStake
	possible = possible && t.Paid.Count == int64(t.Blocks*len(t.Agents)*len(t.Agents))
	return possible && games == 0 && len(t.SeatRewards) == len(t.Seats)
}
