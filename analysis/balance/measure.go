package balance

import (
	"context"
	"log/slog"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/internal/hand"
	"github.com/trashgym/trashgym/analysis/internal/price"
	"github.com/trashgym/trashgym/env"
)

// Action is how often an action was legal and was chosen, and what it was worth.
type Action = price.Action

// Table is the figures under one set of rules, with the agent in every seat.
type Table struct {
	Agent  string     `json:"agent"`
	Games  int        `json:"games"`
	Teams  []int      `json:"teams,omitempty"`
	Payoff env.Payoff `json:"payoff"`
	// Points is set if the game pays in points or scores. Seats and skill are then judged by reward, and
	// worths are rewards.
	Points bool `json:"points"`

	SeatWinRate    []float64    `json:"seat_win_rate"`
	SeatCI95       [][2]float64 `json:"seat_ci95"`
	SeatReward     []float64    `json:"seat_reward"`
	SeatRewardCI95 [][2]float64 `json:"seat_reward_ci95"`

	Turns     arena.Spread `json:"turns"`
	Decisions float64      `json:"mean_decisions"`
	Ties      int          `json:"ties"`
	Truncated int          `json:"truncated"`

	Skill           float64    `json:"skill"` // the agent's win rate against random
	SkillCI95       [2]float64 `json:"skill_ci95"`
	SkillReward     float64    `json:"skill_reward"` // and its mean reward
	SkillRewardCI95 [2]float64 `json:"skill_reward_ci95"`
	// SkillMargin is how much more than random play the agent gets on the same deals, of what the game pays.
	// It is nil in a zero-sum game.
	SkillMargin     *float64    `json:"skill_margin,omitempty"`
	SkillMarginCI95 *[2]float64 `json:"skill_margin_ci95,omitempty"`

	Ranking

	Sample  int      `json:"sample"` // the games behind the actions
	Actions []Action `json:"actions"`
	Missing string   `json:"missing,omitempty"` // why they have no worth

	Warnings []string `json:"warnings,omitempty"` // reasons to doubt the figures

	spec env.Spec
}

func (o Options) measure(ctx context.Context, g env.Game, reference *agents.Ref) (Table, error) {
	t := Table{Agent: reference.Name(), Teams: g.Spec().Teams, spec: g.Spec()}
	entrant, err := reference.Entrant(g)
	if err != nil {
		return t, err
	}
	hands, err := hand.Find(ctx, g, o.Cards) // before any long work
	if err != nil {
		return t, err
	}
	var warnings warningList
	o.Log = slog.New(slog.NewMultiHandler(o.Log.Handler(), &warnings))
	if err := o.warnOfGame(ctx, g, &warnings); err != nil {
		return t, err
	}
	warning := reference.Warning(g)
	if o.Steps > 0 {
		entrant, t.Agent, err = o.practise(ctx, g, reference)
		if err != nil {
			return t, err
		}
	} else if warning != "" {
		o.Log.Warn(warning)
	}
	if err := o.measureSeats(ctx, &t, g, entrant); err != nil {
		return t, err
	}
	if err := o.measureSkill(ctx, &t, g, entrant); err != nil {
		return t, err
	}
	if err := o.measureCards(ctx, &t, g, entrant, hands); err != nil {
		return t, err
	}
	err = o.measureActions(ctx, &t, g, entrant)
	t.Warnings = warnings.all
	return t, err
}

func (o Options) measureSeats(ctx context.Context, t *Table, g env.Game, agent arena.Entrant) error {
	o.Stage("seats")
	match, err := o.play(ctx, g, slices.Repeat([]arena.Entrant{agent}, min(2, t.sides()))...)
	if err != nil {
		return err
	}
	t.Games, t.Payoff, t.Points = match.Games, match.Payoff, match.Points
	t.Turns, t.Decisions = match.Turns, match.MeanDecisions
	t.Ties, t.Truncated = match.Ties, match.Truncated
	t.SeatWinRate, t.SeatCI95 = columns(match.Seats)
	t.SeatReward, t.SeatRewardCI95 = columns(match.SeatRewards)
	o.warnOfTruncation(t, match, "games")
	return nil
}

func (o Options) measureSkill(ctx context.Context, t *Table, g env.Game, agent arena.Entrant) error {
	o.Stage("skill")
	random, err := agents.Open("random")
	if err != nil {
		return err
	}
	opponent, err := random.Entrant(g)
	if err != nil {
		return err
	}
	match, err := o.play(ctx, g, agent, opponent)
	if err != nil {
		return err
	}
	score := match.Agents[0]
	t.Skill, t.SkillCI95 = score.WinRate.Value, [2]float64{score.WinRate.Low, score.WinRate.High}
	t.SkillReward, t.SkillRewardCI95 = score.MeanReward, score.RewardCI95
	if m := match.Margin; m != nil {
		t.SkillMargin, t.SkillMarginCI95 = &m.Value, &[2]float64{m.Low, m.High}
	}
	games := "games against random play"
	if t.sides() == 1 {
		games = "games of the agent and of random play"
	}
	o.warnOfTruncation(t, match, games)
	return nil
}

func (o Options) measureActions(ctx context.Context, t *Table, g env.Game, agent arena.Entrant) error {
	o.Stage("actions")
	survey, err := o.pricing(g, agent).Survey(ctx, o.Sample)
	t.Sample, t.Actions, t.Missing = survey.Games, survey.Actions, survey.Missing
	return err
}

func (o Options) pricing(g env.Game, agent arena.Entrant) price.Options {
	return price.Options{
		Game: g, Reference: agent, Seed: o.Seed, Threads: o.Threads, Remote: o.Remote, Progress: o.Progress,
	}
}

// play is the match that eval would play with the same seed.
func (o Options) play(ctx context.Context, g env.Game, entrants ...arena.Entrant) (arena.Result, error) {
	return arena.Play(ctx, arena.Match{
		Game: g, Entrants: entrants, Games: o.Games,
		Seed: o.Seed, Threads: o.Threads, Remote: o.Remote, Progress: o.Progress,
	})
}

func columns(rates []arena.Rate) (values []float64, intervals [][2]float64) {
	for _, r := range rates {
		values = append(values, r.Value)
		intervals = append(intervals, [2]float64{r.Low, r.High})
	}
	return values, intervals
}
