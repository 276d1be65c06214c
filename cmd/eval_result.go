package cmd

import (
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

type evalJSON struct {
	origin
	Games         int          `json:"games"`
	Played        int          `json:"played"`
	Teams         []int        `json:"teams,omitempty"`
	Partner       string       `json:"partner,omitempty"`
	Agents        []scoreJSON  `json:"agents"`
	SeatWinRate   []float64    `json:"seat_win_rate"`
	SeatCI95      [][2]float64 `json:"seat_ci95"`
	MeanTurns     float64      `json:"mean_turns"`
	MeanDecisions float64      `json:"mean_decisions"`
	Turns         arena.Spread `json:"turns"`
	Ties          int          `json:"ties"`
	Truncated     int          `json:"truncated"`
	NoDecision    int          `json:"no_decision"`
	Payoff        env.Payoff   `json:"payoff"`
	Points        bool         `json:"points"`
	Margin        *meanJSON    `json:"margin,omitempty"`
	Significant   bool         `json:"significant"`
}

type scoreJSON struct {
	Name string `json:"name"`
	figuresJSON
	Difference *meanJSON  `json:"difference,omitempty"`
	Roles      []roleJSON `json:"roles"`
}

type roleJSON struct {
	Seats []int `json:"seats"`
	figuresJSON
}

type figuresJSON struct {
	WinRate    float64    `json:"win_rate"`
	CI95       [2]float64 `json:"ci95"`
	MeanReward float64    `json:"mean_reward"`
	RewardCI95 [2]float64 `json:"reward_ci95"`
}

func newFiguresJSON(winRate, reward arena.Rate) figuresJSON {
	return figuresJSON{winRate.Value, ci95(winRate), reward.Value, ci95(reward)}
}

type meanJSON struct {
	Mean float64    `json:"mean"`
	CI95 [2]float64 `json:"ci95"`
}

// newMeanJSON returns nil for nil.
func newMeanJSON(r *arena.Rate) *meanJSON {
	if r == nil {
		return nil
	}
	return &meanJSON{r.Value, ci95(*r)}
}

func newEvalJSON(o origin, spec env.Spec, r arena.Result) evalJSON {
	j := evalJSON{
		origin: o, Games: r.Games, Played: r.Played, Teams: spec.Teams,
		MeanTurns: r.Turns.Mean, MeanDecisions: r.MeanDecisions, Turns: r.Turns,
		Ties: r.Ties, Truncated: r.Truncated, NoDecision: r.NoDecision,
		Payoff: r.Payoff, Points: r.Points, Margin: newMeanJSON(r.Margin), Significant: r.Lead() != 0,
	}
	for _, a := range r.Agents {
		score := scoreJSON{Name: a.Name, figuresJSON: newFiguresJSON(a.WinRate, a.Reward())}
		score.Difference = newMeanJSON(a.Gap)
		for _, role := range a.Roles {
			score.Roles = append(score.Roles, roleJSON{role.Seats, newFiguresJSON(role.WinRate, role.Reward)})
		}
		j.Agents = append(j.Agents, score)
	}
	for _, seat := range r.Seats {
		j.SeatWinRate = append(j.SeatWinRate, seat.Value)
		j.SeatCI95 = append(j.SeatCI95, ci95(seat))
	}
	return j
}

func ci95(r arena.Rate) [2]float64 { return [2]float64{r.Low, r.High} }
