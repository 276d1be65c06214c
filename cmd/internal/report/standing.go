package report

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/training"
)

// result is a score, by the figure that counts in its game.
type result struct {
	Opponent, Figure string
	Value            float64
	CI95             [2]float64
	Games, Truncated int
}

func resultOf(s training.Score, points bool) *result {
	value, ci := s.Figure(points)
	return &result{s.Opponent, strings.ToLower(figureName(points)), value, ci, s.Games, s.Truncated}
}

func figureName(points bool) string {
	if points {
		return "Mean reward"
	}
	return "Win rate"
}

// equalShare is the figure of an agent that is as good as the rest.
func equalShare(sides int, points bool) float64 {
	if points {
		return 0
	}
	return 1 / float64(max(1, sides))
}

// standing says in words how an update's policy did against each opponent, or "" if it met none.
func standing(m training.Metrics) string {
	e := m.Evaluation
	even, format, scale := equalShare(e.Sides(), e.Points), "%.1f%%", 100.0
	meaning := fmt.Sprintf("These are the shares of games that it wins; an equal share is %.1f%%.", 100*even)
	if e.Points {
		format, scale, meaning = "%.3f", 1, "These are its mean rewards a game; 0 breaks even."
	}
	var clauses []string
	for _, s := range e.Opponents[:min(len(e.Opponents), mostRivalCharts)] {
		value, ci := s.Figure(e.Points)
		verb := "is level with"
		if ci[0] > even {
			verb = "beats"
		} else if ci[1] < even {
			verb = "loses to"
		}
		clauses = append(clauses, fmt.Sprintf("%s %s ("+format+")", verb, s.Opponent, scale*value))
	}
	if n := len(clauses); n == 0 {
		return ""
	} else if n > 1 {
		clauses = append(clauses[:n-2], clauses[n-2]+" and "+clauses[n-1])
	}
	subject := "The policy"
	if m.Steps == 0 {
		subject = "Before any training, the policy"
	}
	return fmt.Sprintf("%s %s. %s", subject, strings.Join(clauses, ", "), meaning)
}
