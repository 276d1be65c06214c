package cmd

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/atomicfile"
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
		Example: `  trashgym tournament --game traders --agents random,simple,expert
  trashgym tournament --agents runs/a,runs/b,expert --games 100k --csv pairs.csv`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c, "games for each pair")
	c.Flags().StringVar(&f.csv, "csv", "", "also write the result to this new `FILE`, a row for each agent and opponent")
	c.Flags().StringVar(&f.plot, "plot", "", "also draw the win rates and ratings in this new `FILE`, .svg or .png")
	return c
}

func (f *tournamentFlags) run(c *cobra.Command) error {
	m, err := f.newMatch(c, func(int) int { return 2 })
	if err != nil {
		return err
	}
	standings, err := plotTournament(f.plot, originOf(m), func() (arena.Standings, error) { return f.play(c, m) })
	if err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(c, newTournamentJSON(originOf(m), standings))
	}
	_, err = fmt.Fprint(c.OutOrStdout(), tournamentText(originOf(m), standings))
	return err
}

func (f *tournamentFlags) play(c *cobra.Command, m arena.Match) (s arena.Standings, err error) {
	_, stop, err := f.equip(c, &m)
	defer stop()
	if err != nil {
		return s, err
	}
	if f.csv == "" {
		return arena.Tournament(c.Context(), m)
	}
	err = atomicfile.Create(f.csv, func(w io.Writer) (err error) {
		if s, err = arena.Tournament(c.Context(), m); err != nil {
			return err
		}
		return csv.NewWriter(w).WriteAll(tournamentRows(originOf(m), s))
	})
	return s, err
}

type tournamentJSON struct {
	origin
	GamesPerPair int            `json:"games_per_pair"`
	Agents       []ratingJSON   `json:"agents"`
	WinRate      [][]float64    `json:"win_rate"`
	WinRateCI95  [][][2]float64 `json:"win_rate_ci95"`
	Truncated    int            `json:"truncated"`
}

type ratingJSON struct {
	Name string     `json:"name"`
	Elo  float64    `json:"elo"`
	CI95 [2]float64 `json:"ci95"`
}

func newTournamentJSON(o origin, s arena.Standings) tournamentJSON {
	n := len(s.Ratings)
	j := tournamentJSON{origin: o, GamesPerPair: s.Games, Truncated: s.Truncated, WinRate: make([][]float64, n), WinRateCI95: make([][][2]float64, n)}
	for i, r := range s.Ratings {
		j.Agents = append(j.Agents, ratingJSON{r.Name, r.Elo, [2]float64{r.Low, r.High}})
		for _, rate := range s.WinRates[i] {
			j.WinRate[i], j.WinRateCI95[i] = append(j.WinRate[i], rate.Value), append(j.WinRateCI95[i], ci95(rate))
		}
	}
	return j
}

func tournamentText(o origin, s arena.Standings) string {
	ranked, headings := make([]int, len(s.Ratings)), []string{">#", "Agent", ">Elo", "95% interval"}
	for i := range ranked {
		ranked[i], headings = i, append(headings, fmt.Sprint(">v ", i+1))
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(s.Ratings[b].Elo, s.Ratings[a].Elo) })

	table, widest := terminal.NewTable(headings...), 0.0
	for rank, a := range ranked {
		r := s.Ratings[a]
		row := []any{rank + 1, r.Name, fmt.Sprintf("%+.1f", r.Elo), fmt.Sprintf("[%+.1f, %+.1f]", r.Low, r.High)}
		for _, b := range ranked {
			rate, cell := s.WinRates[a][b], "-"
			if a != b {
				cell, widest = fmt.Sprintf("%.3f", rate.Value), max(widest, rate.High-rate.Value)
			}
			row = append(row, cell)
		}
		table.Add(row...)
	}
	note := fmt.Sprintf("Column \"v 1\" is the win rate against number 1, and so on. Each 95%% interval is within ±%.4f.\nGames truncated: %d.\n", widest, s.Truncated)
	return strings.Join([]string{o.heading(fmt.Sprint(s.Games, " games a pair")), table.String(), note}, "\n")
}

func tournamentRows(o origin, s arena.Standings) [][]string {
	rows := [][]string{{
		"agent", "elo", "elo_low", "elo_high", "opponent", "games", "win_rate", "win_rate_low", "win_rate_high", "game", "rules", "seed", "version",
	}}
	number := input.FormatFloat
	for a, r := range s.Ratings {
		for b, rate := range s.WinRates[a] {
			if a != b {
				rows = append(rows, []string{
					csvText(r.Name), number(r.Elo), number(r.Low), number(r.High), csvText(s.Ratings[b].Name), strconv.Itoa(s.Games),
					number(rate.Value), number(rate.Low), number(rate.High), csvText(o.Game), csvText(o.Rules.String()), strconv.FormatUint(o.Seed, 10), o.Version,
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
