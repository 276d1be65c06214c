package cmd

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
)

type evalJSON struct {
	origin
	Games         int          `json:"games"`
	Teams         []int        `json:"teams,omitempty"`
	Agents        []scoreJSON  `json:"agents"`
	SeatWinRate   []float64    `json:"seat_win_rate"`
	SeatCI95      [][2]float64 `json:"seat_ci95"`
	MeanTurns     float64      `json:"mean_turns"`
	MeanDecisions float64      `json:"mean_decisions"`
	Turns         arena.Spread `json:"turns"`
	Ties          int          `json:"ties"`
	Truncated     int          `json:"truncated"`
	NoDecision    int          `json:"no_decision"`
	Points        bool         `json:"points"`
	Significant   bool         `json:"significant"`
}

type scoreJSON struct {
	Name       string     `json:"name"`
	WinRate    float64    `json:"win_rate"`
	CI95       [2]float64 `json:"ci95"`
	MeanReward float64    `json:"mean_reward"`
	RewardCI95 [2]float64 `json:"reward_ci95"`
}

func newEvalJSON(o origin, spec env.Spec, r arena.Result) evalJSON {
	j := evalJSON{
		origin: o, Games: r.Games, Teams: spec.Teams,
		MeanTurns: r.Turns.Mean, MeanDecisions: r.MeanDecisions, Turns: r.Turns,
		Ties: r.Ties, Truncated: r.Truncated, NoDecision: r.NoDecision,
		Points: r.Points, Significant: r.Lead() != 0,
	}
	for _, a := range r.Agents {
		j.Agents = append(j.Agents, scoreJSON{a.Name, a.WinRate.Value, ci95(a.WinRate), a.MeanReward, a.RewardCI95})
	}
	for _, seat := range r.Seats {
		j.SeatWinRate = append(j.SeatWinRate, seat.Value)
		j.SeatCI95 = append(j.SeatCI95, ci95(seat))
	}
	return j
}

func ci95(r arena.Rate) [2]float64 { return [2]float64{r.Low, r.High} }

func evalText(o origin, spec env.Spec, r arena.Result) string {
	agents := terminal.NewTable("Agent", "Win rate [95% interval]", "Mean reward [95% interval]")
	seats := terminal.NewTable("Seat", "Win rate [95% interval]")
	for _, a := range r.Agents {
		agents.Add(a.Name, a.WinRate, rewardText(a.MeanReward, a.RewardCI95))
	}
	for seat, rate := range r.Seats {
		seats.Add(seat, rate)
	}
	bySeat := seats.String()
	if len(spec.Teams) > 0 {
		bySeat += teamsText(spec) + " An agent plays a whole team, and each win rate is a team's.\n"
	}
	t := r.Turns
	lengths := fmt.Sprintf("Turns a game: mean %.1f, median %d, 90%% from %d to %d, longest %d. ",
		t.Mean, t.Median, t.P5, t.P95, t.Max)
	lengths += fmt.Sprintf("Decisions a game: %.1f.\n", r.MeanDecisions)
	lengths += fmt.Sprintf("Games tied: %d. Truncated: %d. Over before any decision: %d.\n",
		r.Ties, r.Truncated, r.NoDecision)
	heading := o.heading(fmt.Sprint(r.Games, " games"))
	return strings.Join([]string{heading, agents.String(), terminal.Safe(verdict(r)) + "\n", bySeat, lengths}, "\n")
}

// verdict is always about the first agent: picking the best one afterwards would flatter it.
func verdict(r arena.Result) string {
	first, rival := r.Agents[0], r.Agents[1].Name
	if len(r.Agents) > 2 {
		rival = "the average of its rivals"
	}
	figure := "wins %s often"
	if r.Points {
		figure = "earns %s"
	}
	direction := "more"
	switch {
	case r.NoDecision == r.Games:
		return "No game asked for a decision, so this match says nothing about the agents."
	case r.Truncated == r.Games:
		return truncation(r.Truncated, r.Games)
	case r.Lead() == 0:
		return fmt.Sprintf("The difference between %s and %s is not significant at the 5%% level.", first.Name, rival)
	case r.Lead() < 0:
		direction = "less"
	}
	return fmt.Sprintf("%s %s than %s: the difference is significant at the 5%% level.",
		first.Name, fmt.Sprintf(figure, direction), rival)
}

// truncation returns a sentence on the games behind a figure that were cut off, or "" if none was.
func truncation(truncated, games int) string {
	switch truncated {
	case 0:
		return ""
	case games:
		return "Every game was truncated, so this match says nothing about the agents."
	}
	return fmt.Sprintf("%s of %s games were truncated, and count as draws.",
		terminal.Count(truncated), terminal.Count(games))
}

// rewardText is like "+0.120 [+0.100, +0.140]".
func rewardText(mean float64, ci [2]float64) string {
	return fmt.Sprintf("%+.3f [%+.3f, %+.3f]", mean, ci[0], ci[1])
}
