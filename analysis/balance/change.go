package balance

import (
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/analysis/price"
)

// Change is a figure under a variant, beside the same under the game's own rules.
type Change struct {
	Figure string     `json:"figure"`
	Action string     `json:"action,omitempty"` // whose worth it is
	From   float64    `json:"from"`
	To     float64    `json:"to"`
	Change float64    `json:"change"`
	CI95   [2]float64 `json:"ci95"`
	// Clear is set if the change is over three standard errors. Of so many figures, some would pass two by luck.
	Clear bool `json:"clear"`
}

// figure is a named estimate.
type figure struct {
	name, action string
	price.Estimate
}

func (t Table) figures() (all []figure) {
	for seat, rate := range t.SeatWinRate {
		all = append(all, figure{fmt.Sprint("win rate of seat ", seat), "", price.FromCI95(rate, t.SeatCI95[seat])})
	}
	// The games of one deal may be much alike, so only the deals count as samples.
	deals, tied := float64(t.Games/t.sides), float64(t.Ties)/float64(t.Games)
	all = append(all,
		figure{"skill", "", price.FromCI95(t.Skill, t.SkillCI95)},
		figure{"turns a game", "", price.Estimate{Mean: t.Turns.Mean, Variance: t.Turns.StdDev * t.Turns.StdDev / deals}},
		figure{"share of ties", "", price.Estimate{Mean: tied, Variance: (tied*(1-tied) + 1/deals) / deals}},
	)
	for _, a := range t.Actions {
		if a.Worth != nil {
			all = append(all, figure{"worth of " + a.Name, a.Name, price.FromCI95(*a.Worth, *a.CI95)})
		}
	}
	return all
}

// changes compares the figures that two tables share.
func changes(from, to Table) (all []Change) {
	before := from.figures()
	for _, now := range to.figures() {
		if i := slices.IndexFunc(before, func(f figure) bool { return f.name == now.name }); i >= 0 {
			d := now.Less(before[i].Estimate)
			all = append(all, Change{now.name, now.action, before[i].Mean, now.Mean, d.Mean, d.CI95(), math.Abs(d.Mean) > 3*math.Sqrt(d.Variance)})
		}
	}
	return all
}

// Notable returns the changes to the game as a whole, and those to actions that are clear.
func (v Variant) Notable() []Change {
	return slices.DeleteFunc(slices.Clone(v.Changes), func(c Change) bool { return c.Action != "" && !c.Clear })
}
