package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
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
with --rule players=N and two agents, the second fills the other seats.
In a game with teams, each agent plays a whole team.`,
		Example: `  trashgym eval --game trash --agents expert,simple
  trashgym eval --game traders --agents expert,simple --rule players=4 --precision 0.005
  trashgym eval --agents "exec:python3 bot.py,simple" --games 100 --record games.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c, "games to play, rounded up so that every agent has every seat alike")
	parsedFlag(c, "precision", "P", "", "in place of --games, play enough for win rates within about ±P, like 0.005", func(text string) (err error) {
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
	m, err := f.newMatch(c, sides{count: len(f.agents), orMore: len(f.agents) == 2, who: fmt.Sprintf("these %d agents", len(f.agents))})
	if err != nil {
		return err
	}
	if f.record == "" {
		return f.report(c, m, arena.Play)
	}
	err = atomicfile.Create(f.record, func(w io.Writer) error {
		file := &checkedWriter{Writer: w} // so that a full disk costs the record, but not the match
		err := f.report(c, m, func(ctx context.Context, m arena.Match) (arena.Result, error) {
			return record.Play(ctx, file, m)
		})
		return cmp.Or(err, file.err)
	})
	if err == nil && !f.asJSON {
		replay := append([]string{"replay", f.record}, f.engineArgs()...)
		fmt.Fprintf(c.OutOrStdout(), "\nSee the games with: %s\n", commandLine(replay...))
	}
	return err
}

// playFunc is [arena.Play], or its like.
type playFunc func(context.Context, arena.Match) (arena.Result, error)

// report plays the match, and prints its result.
func (f *evalFlags) report(c *cobra.Command, m arena.Match, play playFunc) error {
	result, err := f.play(c, m, play)
	if err != nil {
		return err
	}
	from, spec := originOf(m), m.Game.Spec()
	return printResult(c, f.asJSON, newEvalJSON(from, spec, result), evalText(from, spec, result))
}

func (f *evalFlags) play(c *cobra.Command, m arena.Match, play playFunc) (arena.Result, error) {
	bar, stop, err := f.equip(c, &m)
	defer stop()
	if err != nil {
		return arena.Result{}, err
	}
	if f.precision > 0 {
		bar.annotate("pilot")
		m.Games, err = arena.GamesFor(c.Context(), m, f.precision)
		if err != nil {
			return arena.Result{}, err
		}
		bar.annotate("")
		bar.startAt(0, 0)
	}
	return play(c.Context(), m)
}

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
		origin: o, Games: r.Games, Teams: spec.Teams, MeanTurns: r.Turns.Mean, MeanDecisions: r.MeanDecisions, Turns: r.Turns,
		Ties: r.Ties, Truncated: r.Truncated, NoDecision: r.NoDecision, Points: r.Points, Significant: r.Lead() != 0,
	}
	for _, a := range r.Agents {
		j.Agents = append(j.Agents, scoreJSON{a.Name, a.WinRate.Value, ci95(a.WinRate), a.MeanReward, a.RewardCI95})
	}
	for _, seat := range r.Seats {
		j.SeatWinRate, j.SeatCI95 = append(j.SeatWinRate, seat.Value), append(j.SeatCI95, ci95(seat))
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
	lengths := fmt.Sprintf("Turns a game: mean %.1f, median %d, 90%% from %d to %d, longest %d. Decisions a game: %.1f.\n"+
		"Games tied: %d. Truncated: %d. Over before any decision: %d.\n",
		t.Mean, t.Median, t.P5, t.P95, t.Max, r.MeanDecisions, r.Ties, r.Truncated, r.NoDecision)
	return strings.Join([]string{
		o.heading(fmt.Sprint(r.Games, " games")), agents.String(), terminal.Safe(verdict(r)) + "\n", bySeat, lengths,
	}, "\n")
}

// verdict is always about the first agent: picking the best one afterwards would flatter it.
func verdict(r arena.Result) string {
	first, rival := r.Agents[0], r.Agents[1].Name
	if len(r.Agents) > 2 {
		rival = "the average of its rivals"
	}
	ahead, behind := "wins more often than", "wins less often than"
	if r.Points {
		ahead, behind = "earns more than", "earns less than"
	}
	switch lead := r.Lead(); {
	case r.NoDecision == r.Games:
		return "No game asked for a decision, so this match says nothing about the agents."
	case r.Truncated == r.Games:
		return truncation(r.Truncated, r.Games)
	case lead == 0:
		return fmt.Sprintf("The difference between %s and %s is not significant at the 5%% level.", first.Name, rival)
	case lead < 0:
		ahead = behind
	}
	return fmt.Sprintf("%s %s %s: the difference is significant at the 5%% level.", first.Name, ahead, rival)
}

// truncation returns a sentence on the games behind a figure that were cut off, or "" if none was.
func truncation(truncated, games int) string {
	switch truncated {
	case 0:
		return ""
	case games:
		return "Every game was truncated, so this match says nothing about the agents."
	}
	return fmt.Sprintf("%s of %s games were truncated, and count as draws.", terminal.Count(truncated), terminal.Count(games))
}

// rewardText is like "+0.120 [+0.100, +0.140]".
func rewardText(mean float64, ci [2]float64) string {
	return fmt.Sprintf("%+.3f [%+.3f, %+.3f]", mean, ci[0], ci[1])
}
