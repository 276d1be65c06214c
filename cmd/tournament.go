package cmd

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/cmd/internal/report"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupMeasure, tournamentCommand) }

type tournamentFlags struct {
	matchFlags
	csv, plot string
}

func tournamentCommand() *cobra.Command {
	var f tournamentFlags
	c := &cobra.Command{
		Use:   "tournament --agents A,B,C...",
		Short: "Play every pair of agents, and rate them on the Elo scale",
		Long: `Play every pair of agents, and rate them on the Elo scale.

A folder of policies, such as a run's policies/, stands for each of them.`,
		Example: `  trashgym tournament --game traders --agents random,simple,expert
  trashgym tournament --agents runs/a/policies,expert
  trashgym tournament --agents runs/a,runs/b,expert --games 100k --csv pairs.csv`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c, "games for each pair")
	c.Flags().StringVar(&f.csv, "csv", "", "also write the result to this new `FILE`, a row for each agent and opponent")
	c.Flags().StringVar(&f.plot, "plot", "", "also draw the pairs and the ratings in this new `FILE`, .svg or .png")
	return c
}

func (f *tournamentFlags) run(c *cobra.Command) error {
	f.agents = agents.Unfold(f.agents)
	m, err := f.newMatch(c, sides{count: 2, who: "the two agents of each pair"})
	if err != nil {
		return err
	}
	format := pictureFormat(f.plot)
	if f.plot != "" && format == "" {
		return input.Errorf("--plot: the name %s must end in .svg or .png", input.Quote(f.plot))
	}
	var s arena.Standings
	o := originOf(m)
	play := func() (err error) {
		if s, err = f.play(c, m); err != nil {
			return err
		}
		return printResult(c, f.asJSON, newTournamentJSON(o, s), tournamentText(o, s))
	}
	writeRows := func(w io.Writer) error { return csv.NewWriter(w).WriteAll(tournamentRows(o, s)) }
	return thenWrite(f.plot, func() error { return thenWrite(f.csv, play, writeRows) }, func(w io.Writer) error {
		caption := fmt.Sprintf("%s, %s games a pair, seed %d, trashgym %s", o.Game, terminal.Count(s.Games), o.Seed, o.Version)
		return report.Tournament(s, caption).Write(w, format)
	})
}

func (f *tournamentFlags) play(c *cobra.Command, m arena.Match) (arena.Standings, error) {
	_, stop, err := f.equip(c, &m)
	defer stop()
	if err != nil {
		return arena.Standings{}, err
	}
	return arena.Tournament(c.Context(), m)
}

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
	values, intervals = make([][]float64, len(rates)), make([][][2]float64, len(rates))
	for i, row := range rates {
		for _, rate := range row {
			values[i], intervals[i] = append(values[i], rate.Value), append(intervals[i], ci95(rate))
		}
	}
	return values, intervals
}

func tournamentText(o origin, s arena.Standings) string {
	figure, format := "win rate", "%.3f"
	if s.Points {
		figure, format = "mean reward", "%+.3f"
	}
	ranked, headings := s.Ranking(), []string{">#", "Agent", ">Elo", "95% interval"}
	for i := range ranked {
		headings = append(headings, fmt.Sprint(">v ", i+1))
	}
	table, widest := terminal.NewTable(headings...), 0.0
	for rank, a := range ranked {
		r := s.Ratings[a]
		row := []any{rank + 1, r.Name, fmt.Sprintf("%+.1f", r.Elo), fmt.Sprintf("[%+.1f, %+.1f]", r.Low, r.High)}
		for _, b := range ranked {
			rate, cell := s.Pairs()[a][b], "-"
			if a != b {
				cell, widest = fmt.Sprintf(format, rate.Value), max(widest, rate.High-rate.Value)
			}
			row = append(row, cell)
		}
		table.Add(row...)
	}
	note := fmt.Sprintf("Column \"v 1\" is the %s against number 1, and so on. Each 95%% interval is within ±%.4f.\n", figure, widest)
	note += cmp.Or(truncation(s.Truncated, s.Games*len(ranked)*(len(ranked)-1)/2), "No game was truncated.") + "\n"
	return strings.Join([]string{o.heading(fmt.Sprint(s.Games, " games a pair")), table.String(), note}, "\n")
}

func tournamentRows(o origin, s arena.Standings) [][]string {
	rows := [][]string{{
		"agent", "elo", "elo_low", "elo_high", "opponent", "games", "win_rate", "win_rate_low", "win_rate_high", "game", "rules", "seed", "version",
		"mean_reward", "mean_reward_low", "mean_reward_high",
	}}
	number := input.FormatFloat
	for a, r := range s.Ratings {
		for b, rate := range s.WinRates[a] {
			if reward := s.Rewards[a][b]; a != b {
				rows = append(rows, []string{
					csvText(r.Name), number(r.Elo), number(r.Low), number(r.High), csvText(s.Ratings[b].Name), strconv.Itoa(s.Games),
					number(rate.Value), number(rate.Low), number(rate.High), csvText(o.Game), csvText(o.Rules.String()), strconv.FormatUint(o.Seed, 10), o.Version,
					number(reward.Value), number(reward.Low), number(reward.High),
				})
			}
		}
	}
	return rows
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(text string) string {
	if text = terminal.Safe(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
