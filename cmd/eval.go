package cmd

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/record"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupMeasure, evalCommand) }

type evalFlags struct {
	matchFlags
	precision float64
	record    string
}

func evalCommand() *cobra.Command {
	var f evalFlags
	c := &cobra.Command{
		Use:   "eval --agents A,B[,C...]",
		Short: "Play a match, and give win rates with 95% intervals",
		Long: `Play a match, and give win rates with 95% intervals.

Every deal is played from every seat. The agents listed set the number of players;
with --rule players=N and two agents, the second fills the other seats.`,
		Example: `  trashgym eval --game trash --agents expert,simple
  trashgym eval --game traders --agents expert,simple --rule players=4 --precision 0.005
  trashgym eval --agents "exec:python3 bot.py,simple" --games 100 --record games.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c, "games to play, rounded up so that every agent has every seat alike")
	parsedFlag(c, "precision", "P", "", "in place of --games, play enough for intervals of about ±P, like 0.005", func(text string) (err error) {
		f.precision, err = input.Float(text, 1e-5, 0.5)
		return err
	})
	c.Flags().StringVar(&f.record, "record", "", "write every game to this new `FILE`, for 'trashgym replay'")
	return c
}

func (f *evalFlags) run(c *cobra.Command) error {
	if f.precision > 0 && c.Flags().Changed("games") {
		return input.Errorf("give --games or --precision, not both")
	}
	m, err := f.newMatch(c, func(typed int) int {
		if len(f.agents) == 2 {
			return max(typed, 2)
		}
		return len(f.agents)
	})
	if err != nil {
		return err
	}
	result, err := f.play(c, m)
	if err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(c, newEvalJSON(originOf(m), result))
	}
	text := evalText(originOf(m), result)
	if f.record != "" {
		text += "\nSee the games with: " + commandLine("replay", f.record) + "\n"
	}
	_, err = fmt.Fprint(c.OutOrStdout(), text)
	return err
}

func (f *evalFlags) play(c *cobra.Command, m arena.Match) (result arena.Result, err error) {
	bar, stop, err := f.equip(c, &m)
	defer stop()
	if err != nil {
		return result, err
	}
	play := func(m arena.Match) (err error) {
		if f.precision > 0 {
			bar.annotate("pilot")
			if m.Games, err = arena.GamesFor(c.Context(), m, f.precision); err != nil {
				return err
			}
			bar.annotate("")
			bar.startAt(0, 0)
		}
		result, err = arena.Play(c.Context(), m)
		return err
	}
	if f.record == "" {
		err = play(m)
	} else {
		err = atomicfile.Create(f.record, func(w io.Writer) error { return record.Write(w, m, play) })
	}
	return result, err
}

type evalJSON struct {
	origin
	Games         int          `json:"games"`
	Agents        []scoreJSON  `json:"agents"`
	SeatWinRate   []float64    `json:"seat_win_rate"`
	SeatCI95      [][2]float64 `json:"seat_ci95"`
	MeanTurns     float64      `json:"mean_turns"`
	MeanDecisions float64      `json:"mean_decisions"`
	Turns         arena.Spread `json:"turns"`
	Ties          int          `json:"ties"`
	Truncated     int          `json:"truncated"`
	NoDecision    int          `json:"no_decision"`
	Significant   bool         `json:"significant"`
}

type scoreJSON struct {
	Name       string     `json:"name"`
	WinRate    float64    `json:"win_rate"`
	CI95       [2]float64 `json:"ci95"`
	MeanReward float64    `json:"mean_reward"`
	RewardCI95 [2]float64 `json:"reward_ci95"`
}

func newEvalJSON(o origin, r arena.Result) evalJSON {
	j := evalJSON{
		origin: o, Games: r.Games, MeanTurns: r.Turns.Mean, MeanDecisions: r.MeanDecisions, Turns: r.Turns,
		Ties: r.Ties, Truncated: r.Truncated, NoDecision: r.NoDecision, Significant: significant(r),
	}
	for i, a := range r.Agents {
		j.Agents = append(j.Agents, scoreJSON{a.Name, a.WinRate.Value, ci95(a.WinRate), a.MeanReward, a.RewardCI95})
		j.SeatWinRate, j.SeatCI95 = append(j.SeatWinRate, r.Seats[i].Value), append(j.SeatCI95, ci95(r.Seats[i]))
	}
	return j
}

func ci95(r arena.Rate) [2]float64 { return [2]float64{r.Low, r.High} }

func evalText(o origin, r arena.Result) string {
	agents := terminal.NewTable("Agent", "Win rate [95% interval]", "Mean reward [95% interval]")
	seats := terminal.NewTable("Seat", "Win rate [95% interval]")
	for i, a := range r.Agents {
		agents.Add(a.Name, a.WinRate, fmt.Sprintf("%+.3f [%+.3f, %+.3f]", a.MeanReward, a.RewardCI95[0], a.RewardCI95[1]))
		seats.Add(i, r.Seats[i])
	}
	t := r.Turns
	lengths := fmt.Sprintf("Turns a game: mean %.1f, median %d, 90%% from %d to %d, longest %d. Decisions a game: %.1f.\n"+
		"Games tied: %d. Truncated: %d. Over before any decision: %d.\n",
		t.Mean, t.Median, t.P5, t.P95, t.Max, r.MeanDecisions, r.Ties, r.Truncated, r.NoDecision)
	return strings.Join([]string{
		o.heading(fmt.Sprint(r.Games, " games")), agents.String(), terminal.Safe(verdict(r)) + "\n", seats.String(), lengths,
	}, "\n")
}

// significant tells whether the first agent differs from the mean of the others. Shares add up to
// 1, so that is the same as differing from an even share.
func significant(r arena.Result) bool {
	return !r.Agents[0].WinRate.Covers(1 / float64(len(r.Agents)))
}

// verdict is always about the first agent: picking the best one afterwards would flatter it.
func verdict(r arena.Result) string {
	first, rival := r.Agents[0], r.Agents[1].Name
	if len(r.Agents) > 2 {
		rival = "the average of its rivals"
	}
	switch {
	case r.NoDecision == r.Games:
		return "No game asked for a decision, so this match says nothing about the agents."
	case r.Truncated == r.Games:
		return "Every game was truncated, so this match says nothing about the agents."
	case !significant(r):
		return fmt.Sprintf("The difference between %s and %s is not significant at the 5%% level.", first.Name, rival)
	case first.WinRate.Value > 1/float64(len(r.Agents)):
		return fmt.Sprintf("%s wins more often than %s: the difference is significant at the 5%% level.", first.Name, rival)
	}
	return fmt.Sprintf("%s wins less often than %s: the difference is significant at the 5%% level.", first.Name, rival)
}
