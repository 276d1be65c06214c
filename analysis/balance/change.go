package balance

import "slices"

// Change is a figure under a variant, beside the same under the game's own rules.
type Change struct {
	Figure string     `json:"figure"`
	Action string     `json:"action,omitempty"` // whose worth it is
	Card   string     `json:"card,omitempty"`   // likewise
	From   float64    `json:"from"`
	To     float64    `json:"to"`
	Change float64    `json:"change"`
	CI95   [2]float64 `json:"ci95"`
	// Clear is set if the change is over three standard errors. Of so many figures, some would pass two by luck.
	Clear bool `json:"clear"`

	unit unit
}

// paysAlike reports whether what two tables pay is on one scale. With more sides every share of
// the win is smaller, and no way of allowing for that suits all games.
func paysAlike(a, b Table) bool { return a.sides() == b.sides() && a.Payoff == b.Payoff }

// changes compares the figures that mean the same at both tables.
func changes(from, to Table) []Change {
	course := compareFigures(from.courseFigures(), to.courseFigures())
	if !paysAlike(from, to) {
		return course
	}
	seats := compareFigures(from.seatFigures(), to.seatFigures())
	worths := compareFigures(from.worthFigures(), to.worthFigures())
	return slices.Concat(seats, course, worths)
}

func compareFigures(from, to []figure) []Change {
	before := map[string]estimate{}
	for _, f := range from {
		before[f.name] = f.estimate
	}
	var all []Change
	for _, now := range to {
		was, ok := before[now.name]
		if !ok {
			continue
		}
		change := now.minus(was)
		all = append(all, Change{
			Figure: now.name, Action: now.action, Card: now.card, From: was.value, To: now.value,
			Change: change.value, CI95: change.ci95, Clear: change.clear(), unit: now.unit,
		})
	}
	return all
}
