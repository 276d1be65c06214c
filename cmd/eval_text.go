package cmd

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
)

const (
	winRateHeading = "Win rate [95% interval]"
	rewardHeading  = "Mean reward [95% interval]"
)

// matchText is a match's result, for a person.
type matchText struct {
	arena.Result
	spec    env.Spec
	partner string
	roles   bool // are asked for
}

func (t matchText) under(o origin) string {
	size := fmt.Sprint(t.Games, " games")
	if t.Played > t.Games {
		size += " each, on the same deals"
	}
	verdict := terminal.Safe(t.verdict()) + "\n"
	parts := []string{o.heading(size), t.agents(), verdict, t.byRole(), t.bySeat(), t.lengths()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), "\n")
}

func (t matchText) agents() string {
	headings := []string{"Agent", winRateHeading, rewardHeading}
	if t.Margin != nil {
		headings = append(headings, "Less the first's "+figureName(t.Points))
	}
	table := terminal.NewTable(headings...)
	for _, a := range t.Agents {
		row := []any{a.Name, a.WinRate, t.reward(a.Reward())}
		if a.Gap != nil {
			row = append(row, t.reward(*a.Gap))
		}
		table.Add(row...)
	}
	if t.partner == "" {
		return table.String()
	}
	return table.String() + terminal.Safe("An agent had each seat in turn, and "+t.partner+" the others.") + "\n"
}

func (t matchText) reward(r arena.Rate) string {
	if t.Payoff == env.Scores {
		return scoreText(r)
	}
	return rewardText(r.Value, ci95(r))
}

// byRole is "" unless the roles are asked for, or differ in size.
func (t matchText) byRole() string {
	roles := t.Agents[0].Roles
	differ := slices.ContainsFunc(roles, func(r arena.Role) bool { return len(r.Seats) != len(roles[0].Seats) })
	if !differ && !t.roles {
		return ""
	}
	table := terminal.NewTable("Agent", "Role", winRateHeading, rewardHeading)
	for _, a := range t.Agents {
		for _, role := range a.Roles {
			table.Add(a.Name, seatsText(role.Seats), role.WinRate, t.reward(role.Reward))
		}
	}
	return table.String()
}

func (t matchText) bySeat() string {
	if t.spec.Sides() == 1 {
		return ""
	}
	table := terminal.NewTable("Seat", winRateHeading)
	if t.Payoff == env.Scores {
		table = terminal.NewTable("Seat", winRateHeading, rewardHeading)
	}
	for seat, rate := range t.Seats {
		row := []any{seat, rate}
		if t.Payoff == env.Scores {
			row = append(row, t.reward(t.SeatRewards[seat]))
		}
		table.Add(row...)
	}
	if len(t.spec.Teams) == 0 {
		return table.String()
	}
	return table.String() + teamsText(t.spec) + " An agent plays a whole team, and each win rate is a team's.\n"
}

func (t matchText) lengths() string {
	text := fmt.Sprintf("Turns a game: mean %.1f, median %d, 90%% from %d to %d, longest %d. ",
		t.Turns.Mean, t.Turns.Median, t.Turns.P5, t.Turns.P95, t.Turns.Max)
	text += fmt.Sprintf("Decisions a game: %.1f.\n", t.MeanDecisions)
	if t.spec.Sides() == 1 {
		return text + fmt.Sprintf("Games truncated: %d. Over before any decision: %d.\n", t.Truncated, t.NoDecision)
	}
	return text + fmt.Sprintf("Games tied: %d. Truncated: %d. Over before any decision: %d.\n",
		t.Ties, t.Truncated, t.NoDecision)
}

// verdict is always about the first agent: picking the best one afterwards would flatter it.
func (t matchText) verdict() string {
	switch {
	case t.NoDecision == t.Played:
		return "No game asked for a decision, so this match says nothing about the agents."
	case t.Truncated == t.Played && t.Payoff != env.Scores:
		return truncation(t.Truncated, t.Played)
	case len(t.Agents) == 1:
		return ""
	}
	first, rival := t.Agents[0].Name, t.Agents[1].Name
	if len(t.Agents) > 2 {
		rival = "the average of its rivals"
	}
	direction := "more"
	switch t.Lead() {
	case 0:
		return fmt.Sprintf("The difference between %s and %s is not significant at the 5%% level.", first, rival)
	case -1:
		direction = "less"
	}
	figure := map[env.Payoff]string{env.Win: "wins %s often", env.Points: "earns %s", env.Scores: "scores %s"}[t.Payoff]
	return fmt.Sprintf("%s %s than %s: the difference is significant at the 5%% level.",
		first, fmt.Sprintf(figure, direction), rival)
}

func figureName(points bool) string {
	if points {
		return "mean reward"
	}
	return "win rate"
}

// truncation returns a sentence on the games behind a figure that were cut off, or "" if none was.
func truncation(truncated, games int) string { return truncationIn(env.Points, 2, truncated, games) }

// truncationIn is truncation for a game of any kind.
func truncationIn(payoff env.Payoff, sides, truncated, games int) string {
	fate := "count as draws"
	switch {
	case truncated == 0:
		return ""
	case payoff == env.Scores:
		fate = "count with the scores made so far"
	case truncated == games:
		return "Every game was truncated, so this match says nothing about the agents."
	case sides == 1:
		fate = "count as lost"
	}
	return fmt.Sprintf("%s of %s games were truncated, and %s.",
		terminal.Count(truncated), terminal.Count(games), fate)
}

// rewardText is like "+0.120 [+0.100, +0.140]".
func rewardText(mean float64, ci [2]float64) string {
	return fmt.Sprintf("%+.3f [%+.3f, %+.3f]", mean, ci[0], ci[1])
}

// scoreText is rewardText with as many decimals as the interval calls for, since scores come in any unit.
func scoreText(r arena.Rate) string {
	d := decimalsFor(r.High - r.Low)
	return fmt.Sprintf("%+.*f [%+.*f, %+.*f]", d, r.Value, d, r.Low, d, r.High)
}

// decimalsFor returns how many show two digits of an interval's width, and at least three.
func decimalsFor(width float64) int {
	const fewest, most = 3, 12
	return int(min(max(1-math.Floor(math.Log10(width)), fewest), most))
}
