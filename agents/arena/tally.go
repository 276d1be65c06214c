package arena

import "slices"

// sums is what the statistics need to know of some blocks.
type sums struct {
	Blocks int        `json:"blocks"`
	Agents []outcomes `json:"agents"`
	Seats  []outcomes `json:"seats"`
	Roles  []outcomes `json:"roles"` // by agent, then by role
	// Only a game that is not zero-sum has these two, which are of differences between rewards on one deal.
	Gaps []moments `json:"gaps,omitempty"` // at gapIndex
	Lead moments   `json:"lead"`           // of the first agent over the mean of the others

	Paid        Range        `json:"paid"` // of each agent's reward in each game
	Points      bool         `json:"points"`
	Ties        int          `json:"ties"`
	Truncated   int          `json:"truncated"`
	NoDecision  int          `json:"no_decision"`
	Decisions   int64        `json:"decisions"`
	Turns       map[int]int  `json:"turns"` // the number of games of each length
	Transcripts []Transcript `json:"transcripts,omitempty"`
}

// outcomes sums up how someone did in each block.
type outcomes struct {
	Shares  moments `json:"shares"`
	Rewards moments `json:"rewards"`
}

func (o *outcomes) add(share, reward float64) {
	o.Shares.add(share)
	o.Rewards.add(reward)
}

func mergeOutcomes(dst, src []outcomes) {
	for i, o := range src {
		dst[i].Shares.merge(o.Shares)
		dst[i].Rewards.merge(o.Rewards)
	}
}

// game is a Transcript whose actions are kept only for a record.
type game struct {
	Transcript
	decisions int
}

// gapIndex returns where Gaps has the reward of agent a less that of b, for a < b.
func gapIndex(a, b int) int { return b*(b-1)/2 + a }

func newSums(l *layout) sums {
	t := sums{
		Agents: make([]outcomes, l.agents), Seats: make([]outcomes, l.spec.Players),
		Roles: make([]outcomes, l.agents*l.rotations), Turns: map[int]int{},
	}
	if !l.zeroSum {
		t.Gaps = make([]moments, gapIndex(0, l.agents))
	}
	return t
}

func (t *sums) addBlock(l *layout, block []game) {
	t.Blocks++
	means := make([]float64, 0, MaxEntrants)
	for agent := range t.Agents {
		means = append(means, t.addAgent(l, agent, l.of(agent, block)))
	}
	if len(t.Gaps) > 0 {
		t.addGaps(means)
	}
	for seat := range t.Seats {
		var shares, rewards float64
		for i := range block {
			share, reward := l.outcome(&block[i], seat)
			shares += share
			rewards += reward
		}
		t.Seats[seat].add(shares/float64(len(block)), rewards/float64(len(block)))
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
		} else if l.tied(g) {
			t.Ties++
		}
	}
}

// addAgent takes in an agent's games of a block, and returns its mean reward in them.
func (t *sums) addAgent(l *layout, agent int, games []game) float64 {
	var shares, rewards float64
	for i := range games {
		seat := slices.Index(games[i].Seating, agent)
		share, reward := l.outcome(&games[i], seat)
		shares += share
		rewards += reward
		t.Paid.Add(reward)
		t.Roles[agent*l.rotations+l.role(seat)].add(share, reward)
	}
	n := float64(len(games))
	t.Agents[agent].add(shares/n, rewards/n)
	return rewards / n
}

func (t *sums) addGaps(means []float64) {
	lead := 0.0
	for b := range means {
		for a := range b {
			t.Gaps[gapIndex(a, b)].add(means[a] - means[b])
		}
		lead += means[0] - means[b]
	}
	t.Lead.add(lead / float64(len(means)-1))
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
	mergeOutcomes(t.Agents, o.Agents)
	mergeOutcomes(t.Seats, o.Seats)
	mergeOutcomes(t.Roles, o.Roles)
	t.Lead.merge(o.Lead)
	for i, gap := range o.Gaps {
		t.Gaps[i].merge(gap)
	}
	for turns, games := range o.Turns {
		t.Turns[turns] += games
	}
}

// fits reports whether o has lists as long as those of t.
func (t *sums) fits(o sums) bool {
	return len(o.Agents) == len(t.Agents) && len(o.Seats) == len(t.Seats) &&
		len(o.Roles) == len(t.Roles) && len(o.Gaps) == len(t.Gaps)
}

// possible checks what the statistics rely on. The match checks that t has the size of its job.
func (t *sums) possible(l *layout) bool {
	games, possible := t.Blocks*l.games(), true
	for turns, count := range t.Turns {
		possible = possible && turns >= 0 && count > 0 && count <= games
		games -= count
	}
	const highestStake = 1e100               // whose square is finite
	blocks := float64(t.Blocks) * (1 + 1e-9) // with room for rounding
	sumsUp := func(m moments, largest float64) bool {
		return m.Sum*m.Sum <= blocks*m.Squares && m.Squares <= blocks*largest*largest
	}
	for _, o := range slices.Concat(t.Agents, t.Seats, t.Roles) {
		possible = possible && o.Shares.Sum >= 0 && sumsUp(o.Shares, 1) && sumsUp(o.Rewards, t.Paid.magnitude())
	}
	for _, gap := range append(slices.Clip(t.Gaps), t.Lead) {
		possible = possible && sumsUp(gap, 2*t.Paid.magnitude())
	}
	possible = possible && t.Paid.Low <= t.Paid.High && t.Paid.magnitude() <= highestStake
	return possible && t.Paid.Count == int64(t.Blocks*l.agents*l.rotations) && games == 0
}
