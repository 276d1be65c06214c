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
	number := percent
	meaning := "These are the shares of games that it wins"
	even := "an equal share is " + number(equalShare(e.Sides(), false))
	if e.Points {
		number = amount
		meaning, even = "These are its mean rewards a game", "0 breaks even"
	}
	verbs := map[int]string{1: "beats", 0: "is level with", -1: "loses to"}
	if !e.ZeroSum() {
		verbs[1], verbs[-1] = "gets more than", "gets less than"
		even = "the second of each pair is the other's, on the same deals"
	}
	var clauses []string
	for _, s := range e.Opponents[:min(len(e.Opponents), mostRivalCharts)] {
		value, _ := s.Figure(e.Points)
		figures := number(value)
		if other := s.OpponentFigure(e.Points); other != nil {
			figures += " to " + number(*other)
		}
		verb := verbs[e.Lead(s)]
		if e.Lead(s) == 0 && s.Games < training.FewestGames {
			verb = "has too few games to be ranked against"
		}
		clauses = append(clauses, fmt.Sprintf("%s %s (%s)", verb, s.Opponent, figures))
	}
	if len(clauses) == 0 {
		return ""
	}
	subject := "The policy"
	if m.Steps == 0 {
		subject = "Before any training, the policy"
	}
	return fmt.Sprintf("%s %s. %s; %s.", subject, list(clauses), meaning, even)
}
