package cmd

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

type tournamentJSON struct {
	origin
	GamesPerPair   int            `json:"games_per_pair"`
	Agents         []ratingJSON   `json:"agents"`
	WinRate        [][]float64    `json:"win_rate,omitempty"`
	WinRateCI95    [][][2]float64 `json:"win_rate_ci95,omitempty"`
	MeanReward     [][]float64    `json:"mean_reward,omitempty"`
	RewardCI95     [][][2]float64 `json:"reward_ci95,omitempty"`
	Difference     [][]float64    `json:"difference,omitempty"`
	DifferenceCI95 [][][2]float64 `json:"difference_ci95,omitempty"`
	Payoff         env.Payoff     `json:"payoff"`
	Points         bool           `json:"points"`
	Ranking        []string       `json:"ranking"`
	Truncated      int            `json:"truncated"`
}

type ratingJSON struct {
	Name     string      `json:"name"`
	Elo      *float64    `json:"elo,omitempty"`
	CI95     *[2]float64 `json:"ci95,omitempty"`
	Mean     *float64    `json:"mean,omitempty"`
	MeanCI95 *[2]float64 `json:"mean_ci95,omitempty"`
}

func newTournamentJSON(o origin, s arena.Standings) tournamentJSON {
	j := tournamentJSON{origin: o, GamesPerPair: s.Games, Payoff: s.Payoff, Points: s.Points, Truncated: s.Truncated}
	j.WinRate, j.WinRateCI95 = matrices(s.WinRates)
	j.MeanReward, j.RewardCI95 = matrices(s.Rewards)
	j.Difference, j.DifferenceCI95 = matrices(s.Gaps)
	for _, name := range s.Names {
		j.Agents = append(j.Agents, ratingJSON{Name: name})
	}
	for a, r := range s.Ratings {
		j.Agents[a].Elo, j.Agents[a].CI95 = &r.Elo, &[2]float64{r.Low, r.High}
	}
	for a, mean := range s.Means {
		j.Agents[a].Mean, j.Agents[a].MeanCI95 = &mean.Value, new(ci95(mean))
	}
	for _, a := range s.Ranking() {
		j.Ranking = append(j.Ranking, s.Names[a])
	}
	return j
}

func matrices(rates [][]arena.Rate) (values [][]float64, intervals [][][2]float64) {
	values = make([][]float64, len(rates))
	intervals = make([][][2]float64, len(rates))
	for i, row := range rates {
		for _, rate := range row {
			values[i] = append(values[i], rate.Value)
			intervals[i] = append(intervals[i], ci95(rate))
		}
	}
	return values, intervals
}

// gamesOf says what [arena.Standings.Games] counts.
func gamesOf(s arena.Standings) string {
	if s.Gaps != nil {
		return "games each, on the same deals"
	}
	return "games a pair"
}

func tournamentText(o origin, s arena.Standings) string {
	ranked, figure, widest := s.Ranking(), figureName(s.Points), s.Widest()
	headings, rankedBy := []string{">#", "Agent", ">Elo", "95% interval"}, "%+.1f"
	format, decimals := "%.3f", 3
	if s.Payoff == env.Scores {
		decimals = decimalsFor(2 * widest)
	}
	if s.Points || s.Gaps != nil {
		format = fmt.Sprintf("%%+.%df", decimals)
	}
	if s.Means != nil {
		headings[2], rankedBy = ">"+strings.ToUpper(figure[:1])+figure[1:], fmt.Sprintf("%%.%df", decimals)
	}
	for i := range ranked {
		headings = append(headings, fmt.Sprint(">v ", i+1))
	}
	table := terminal.NewTable(headings...)
	for rank, a := range ranked {
		r := s.Figure(a)
		interval := fmt.Sprintf("["+rankedBy+", "+rankedBy+"]", r.Low, r.High)
		row := []any{rank + 1, s.Names[a], fmt.Sprintf(rankedBy, r.Value), interval}
		for _, b := range ranked {
			cell := "-"
			if a != b {
				cell = fmt.Sprintf(format, s.Pairs()[a][b].Value)
			}
			row = append(row, cell)
		}
		table.Add(row...)
	}
	column, sides := figure+" against", 2
	if s.Gaps != nil {
		column, sides = figure+" less that of", 1
	}
	note := fmt.Sprintf("Column \"v 1\" is the %s number 1, and so on. Each 95%% interval is within ±%.*f.\n",
		column, decimals+1, widest)
	note += cmp.Or(truncationIn(s.Payoff, sides, s.Truncated, s.Played), "No game was truncated.") + "\n"
	return strings.Join([]string{o.heading(fmt.Sprint(s.Games, " ", gamesOf(s))), table.String(), note}, "\n")
}

// comparisonRows is tournamentRows for a game with one side.
func comparisonRows(o origin, s arena.Standings) [][]string {
	figure := strings.ReplaceAll(figureName(s.Points), " ", "_")
	rows := [][]string{{
		"agent", figure, figure + "_low", figure + "_high",
		"other", "games",
		"difference", "difference_low", "difference_high",
		"game", "rules", "seed", "version",
	}}
	number := input.FormatFloat
	for a, mean := range s.Means {
		for b, gap := range s.Gaps[a] {
			if a == b {
				continue
			}
			rows = append(rows, []string{
				csvText(s.Names[a]), number(mean.Value), number(mean.Low), number(mean.High),
				csvText(s.Names[b]), strconv.Itoa(s.Games),
				number(gap.Value), number(gap.Low), number(gap.High),
				csvText(o.Game), csvText(o.Rules.String()), strconv.FormatUint(o.Seed, 10), o.Version,
			})
		}
	}
	return rows
}

func tournamentRows(o origin, s arena.Standings) [][]string {
	if s.Gaps != nil {
		return comparisonRows(o, s)
	}
	rows := [][]string{{
		"agent", "elo", "elo_low", "elo_high",
		"opponent", "games",
		"win_rate", "win_rate_low", "win_rate_high",
		"game", "rules", "seed", "version",
		"mean_reward", "mean_reward_low", "mean_reward_high",
	}}
	number := input.FormatFloat
	for a, r := range s.Ratings {
		for b, opponent := range s.Ratings {
			if a == b {
				continue
			}
			rate, reward := s.WinRates[a][b], s.Rewards[a][b]
			rows = append(rows, []string{
				csvText(r.Name), number(r.Elo), number(r.Low), number(r.High),
				csvText(opponent.Name), strconv.Itoa(s.Games),
				number(rate.Value), number(rate.Low), number(rate.High),
				csvText(o.Game), csvText(o.Rules.String()), strconv.FormatUint(o.Seed, 10), o.Version,
				number(reward.Value), number(reward.Low), number(reward.High),
			})
		}
	}
	return rows
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(text string) string {
	text = terminal.Safe(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
