package cmd

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

type tournamentJSON struct {
	origin
	GamesPerPair int            `json:"games_per_pair"`
	Agents       []ratingJSON   `json:"agents"`
	WinRate      [][]float64    `json:"win_rate"`
	WinRateCI95  [][][2]float64 `json:"win_rate_ci95"`
	MeanReward   [][]float64    `json:"mean_reward"`
	RewardCI95   [][][2]float64 `json:"reward_ci95"`
	Points       bool           `json:"points"`
	Ranking      []string       `json:"ranking"`
	Truncated    int            `json:"truncated"`
}

type ratingJSON struct {
	Name string     `json:"name"`
	Elo  float64    `json:"elo"`
	CI95 [2]float64 `json:"ci95"`
}

func newTournamentJSON(o origin, s arena.Standings) tournamentJSON {
	j := tournamentJSON{origin: o, GamesPerPair: s.Games, Points: s.Points, Truncated: s.Truncated}
	j.WinRate, j.WinRateCI95 = matrices(s.WinRates)
	j.MeanReward, j.RewardCI95 = matrices(s.Rewards)
	for _, r := range s.Ratings {
		j.Agents = append(j.Agents, ratingJSON{r.Name, r.Elo, [2]float64{r.Low, r.High}})
	}
	for _, a := range s.Ranking() {
		j.Ranking = append(j.Ranking, s.Ratings[a].Name)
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

func tournamentText(o origin, s arena.Standings) string {
	figure, format := "win rate", "%.3f"
	if s.Points {
		figure, format = "mean reward", "%+.3f"
	}
	ranked := s.Ranking()
	headings := []string{">#", "Agent", ">Elo", "95% interval"}
	for i := range ranked {
		headings = append(headings, fmt.Sprint(">v ", i+1))
	}
	table := terminal.NewTable(headings...)
	widest := 0.0
	for rank, a := range ranked {
		r := s.Ratings[a]
		row := []any{rank + 1, r.Name, fmt.Sprintf("%+.1f", r.Elo), fmt.Sprintf("[%+.1f, %+.1f]", r.Low, r.High)}
		for _, b := range ranked {
			if a == b {
				row = append(row, "-")
				continue
			}
			rate := s.Pairs()[a][b]
			row = append(row, fmt.Sprintf(format, rate.Value))
			widest = max(widest, rate.High-rate.Value)
		}
		table.Add(row...)
	}
	pairs := len(ranked) * (len(ranked) - 1) / 2
	note := fmt.Sprintf("Column \"v 1\" is the %s against number 1, and so on. Each 95%% interval is within ±%.4f.\n",
		figure, widest)
	note += cmp.Or(truncation(s.Truncated, s.Games*pairs), "No game was truncated.") + "\n"
	return strings.Join([]string{o.heading(fmt.Sprint(s.Games, " games a pair")), table.String(), note}, "\n")
}

func tournamentRows(o origin, s arena.Standings) [][]string {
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
