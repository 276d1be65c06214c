package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/compare"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

// yardstick is the figure by which runs are compared.
type yardstick struct {
	text        string
	sign        float64 // +1 if more is better, or else -1
	least, most float64
	number, gap func(float64) string
	of          func(*training.Evaluation) arena.Rate
}

// yardstick returns the figure that all the runs have, or else why they have none.
func (r *Report) yardstick() (_ yardstick, whyNot string) {
	first := r.runs[0]
	var shared []string
	for _, s := range first.latest().Evaluation.Opponents {
		shared = append(shared, s.Opponent)
	}
	exact := true
	for _, run := range r.runs {
		e := run.latest().Evaluation
		switch {
		case len(e.Opponents) == 0:
			return yardstick{}, run.name + " has not been measured yet."
		case !run.sameTable(first):
			return yardstick{}, fmt.Sprintf("%s and %s were measured in different games, or under different rules.",
				first.name, run.name)
		}
		shared = slices.DeleteFunc(shared, func(name string) bool {
			return !slices.ContainsFunc(e.Opponents, func(s training.Score) bool { return s.Opponent == name })
		})
		exact = exact && e.Exploitability != nil
	}
	switch {
	case exact:
		return exploitability, ""
	case len(shared) == 0:
		return yardstick{}, "They have no opponent in common."
	}
	return resultsAgainst(shared, first.latest().Evaluation), ""
}

func (r run) sameTable(o run) bool {
	return r.config.Game == o.config.Game && maps.Equal(r.table(), o.table()) &&
		r.latest().Evaluation.Points == o.latest().Evaluation.Points
}

// table returns the rules that the run was measured under: with every option, if the game is known here.
func (r run) table() env.Rules {
	if g, err := r.config.FirstTable(); err == nil {
		return g.Spec().Rules
	}
	return r.config.FirstRules()
}

var exploitability = yardstick{
	text: "The figure is exploitability: what a perfect opponent would win from the policy a game. Lower is better.",
	sign: -1, most: math.Inf(1), number: amount, gap: amount,
	of: func(e *training.Evaluation) arena.Rate {
		return arena.Rate{Value: *e.Exploitability, Low: *e.Exploitability, High: *e.Exploitability}
	},
}

func resultsAgainst(opponents []string, example *training.Evaluation) yardstick {
	y := yardstick{sign: 1, most: 1, number: percent, gap: inHundred}
	figure := "the share of games won"
	if example.Points {
		y = yardstick{sign: 1, least: math.Inf(-1), most: math.Inf(1), number: amount, gap: amount}
		figure = "the mean reward a game"
	}
	if example.Sides() > 1 {
		figure += " against " + list(opponents)
	}
	y.text = "The figure is " + figure + ". Higher is better."
	y.of = func(e *training.Evaluation) arena.Rate {
		var results []arena.Rate
		for _, s := range e.Opponents {
			if slices.Contains(opponents, s.Opponent) {
				value, ci := s.Figure(e.Points)
				results = append(results, arena.Rate{Value: value, Low: ci[0], High: ci[1]})
			}
		}
		return compare.Overall(results)
	}
	return y
}
