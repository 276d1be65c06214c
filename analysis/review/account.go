package review

import (
	"slices"

	"github.com/trashgym/trashgym/analysis/internal/price"
	"github.com/trashgym/trashgym/analysis/record"
)

// accounts has one for each agent, in the order of the records' headers.
type accounts []*account

// account adds up the prices of an agent's moves.
type account struct {
	name                string
	games               int
	decisions, blunders int
	agreement           float64
	scale               float64 // the largest of its games'

	verdicts    int
	verdictCost price.Estimate // of them all

	deals  []*deal
	bySeed map[uint64]*deal
}

// deal is an agent's games with the same cards. A match plays each deal from every seat, so only the deals
// are independent samples.
type deal struct {
	cost         float64 // at the real tables
	moves, sides float64
}

// of returns the agent's account, which it opens if there is none.
func (all *accounts) of(name string) *account {
	for _, a := range *all {
		if a.name == name {
			return a
		}
	}
	a := &account{name: name, bySeed: map[uint64]*deal{}}
	*all = append(*all, a)
	return a
}

func (all *accounts) add(g record.Game, moves []price.Move, scale float64) {
	if g.Header != nil {
		for _, name := range g.Header.Agents {
			all.of(name)
		}
	}
	spec := g.Table.Spec()
	sides := map[*account][]int{}
	for seat, name := range g.Agents {
		if !g.Selected[seat] {
			continue
		}
		a := all.of(name)
		if !slices.Contains(sides[a], spec.Side(seat)) {
			sides[a] = append(sides[a], spec.Side(seat))
		}
	}
	for a, held := range sides {
		a.games++
		a.scale = max(a.scale, scale)
		a.deal(g.Deal).sides += float64(len(held))
	}
	for _, m := range moves {
		all.of(g.Agents[m.Seat]).addMove(g.Deal, m)
	}
}

func (a *account) deal(seed uint64) *deal {
	if a.bySeed[seed] == nil {
		a.bySeed[seed] = new(deal)
		a.deals = append(a.deals, a.bySeed[seed])
	}
	return a.bySeed[seed]
}

func (a *account) addMove(seed uint64, m price.Move) {
	a.decisions++
	a.agreement += m.Agreement
	d := a.deal(seed)
	d.cost += m.RealCost
	d.moves++
	if m.Verdict == nil {
		return
	}
	a.verdicts++
	a.verdictCost.Mean += m.Verdict.Cost.Mean
	a.verdictCost.Variance += m.Verdict.Cost.Variance
	if m.Verdict.Mistake != nil && m.Verdict.Mistake.Blunder {
		a.blunders++
	}
}

// costs returns that of a move, and that of a game.
func (a *account) costs() (move, game price.Estimate) {
	if a.games == 1 && a.verdicts == a.decisions { // one real table is no average, and would show only its luck
		return divide(a.verdictCost, max(1, a.deals[0].moves)), divide(a.verdictCost, a.deals[0].sides)
	}
	var byMove, byGame price.Ratio
	for _, d := range a.deals {
		byMove.Add(d.cost, d.moves)
		byGame.Add(d.cost, d.sides)
	}
	return byMove.Estimate(a.scale), byGame.Estimate(a.scale)
}

func divide(e price.Estimate, by float64) price.Estimate {
	return price.Estimate{Mean: e.Mean / by, Variance: e.Variance / (by * by)}
}

func (all *accounts) agents() []Agent {
	agents := []Agent{}
	for _, a := range *all {
		if a.games == 0 {
			continue
		}
		move, game := a.costs()
		agents = append(agents, Agent{
			Name: a.name, Decisions: a.decisions, Agreement: a.agreement / max(1, float64(a.decisions)),
			MeanCost: move.Mean, CI95: move.CI95(), GameCost: game.Mean, GameCostCI95: game.CI95(), Blunders: a.blunders,
		})
	}
	return agents
}
