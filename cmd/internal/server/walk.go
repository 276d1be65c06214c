package server

import (
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
)

// walk is a finished game as its player saw it, with what each of their moves cost.
type walk struct {
	Reference string       `json:"reference"`
	Points    bool         `json:"points"`
	Missing   string       `json:"missing,omitempty"`
	Total     *review.Cost `json:"total,omitempty"`
	Steps     []step       `json:"steps"`
}

// step is one of the player's moves. Its number among everyone's would tell who had the chance to react,
// so it has none.
type step struct {
	// These are of the sight that the player was sent before the move.
	View   env.View      `json:"view"`
	Text   string        `json:"text"`
	Moves  []bridge.Move `json:"moves"`
	Events []env.Event   `json:"events"`

	Played    env.Action   `json:"played"`
	Hinted    bool         `json:"hinted,omitempty"`
	Agreement float64      `json:"agreement"`
	Instead   *env.Action  `json:"instead,omitempty"`
	Cost      *review.Cost `json:"cost,omitempty"`
	Grade     string       `json:"grade,omitempty"`
}

// walk plays the game again at a table of its own, and stops at each of the report's decisions.
func (t *table) walk(report review.Report) (walk, error) {
	w := walk{Reference: report.Reference, Points: report.Points, Missing: report.Missing, Steps: []step{}}
	again := newTable(t.setup, t.seed, t.seat)
	for i, d := range report.Decisions {
		for _, a := range t.actions[len(again.actions) : d.Decision-1] {
			if err := again.step(a); err != nil {
				return walk{}, err
			}
		}
		seen, err := again.sight("")
		if err != nil {
			return walk{}, err
		}
		played := t.actions[d.Decision-1]
		hint, asked := t.hints[i]
		w.Steps = append(w.Steps, newStep(seen, played, asked && hint == played, d))
	}
	w.Total = totalCost(report)
	return w, nil
}

// totalCost returns nil if the moves have no costs.
func totalCost(report review.Report) *review.Cost {
	if report.Missing != "" {
		return nil
	}
	var total review.Cost
	for _, d := range report.Decisions {
		total = total.Plus(*d.Cost)
	}
	return &total
}

// newStep does not blame a player for following a hint, though it still gives the cost.
func newStep(seen sight, played env.Action, hinted bool, d review.Decision) step {
	s := step{
		View: seen.View, Text: seen.Text, Moves: seen.Moves, Events: seen.Events,
		Played: played, Hinted: hinted, Agreement: d.Agreement, Cost: d.Cost,
	}
	if d.Best != played && (d.Mistake || !hinted) {
		s.Instead = &d.Best
	}
	switch {
	case hinted:
	case d.Blunder:
		s.Grade = "blunder"
	case d.Mistake:
		s.Grade = "mistake"
	}
	return s
}
