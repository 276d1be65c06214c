// Package balance is a designer's report on a game's rules, and on what variants of them change.
package balance

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"strconv"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/price"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/training"
)

// Options says how closely to look.
type Options struct {
	price.Options       // but for the game and the reference
	Games         int   // in each match
	Sample        int   // games whose actions are counted and priced
	Steps         int64 // to adapt the agent to each table for; 0 takes it as it is
	Stage         func(string)
	Log           *slog.Logger
}

// Table is the figures under one set of rules, with the agent in every seat.
type Table struct {
	Agent       string         `json:"agent"`
	Games       int            `json:"games"`
	Teams       []int          `json:"teams,omitempty"`
	Points      bool           `json:"points"` // worths are rewards, and not shares of the win
	SeatWinRate []float64      `json:"seat_win_rate"`
	SeatCI95    [][2]float64   `json:"seat_ci95"`
	Turns       arena.Spread   `json:"turns"`
	Decisions   float64        `json:"mean_decisions"`
	Ties        int            `json:"ties"`
	Truncated   int            `json:"truncated"`
	Skill       float64        `json:"skill"` // the agent's win rate against random
	SkillCI95   [2]float64     `json:"skill_ci95"`
	Sample      int            `json:"sample"` // the games behind the actions
	Actions     []price.Action `json:"actions"`
	Missing     string         `json:"missing,omitempty"` // why they have no worth

	sides int
}

// Variant is the figures under other rules.
type Variant struct {
	Name  string    `json:"name"`
	Rules env.Rules `json:"rules"`
	Table
	Changes []Change `json:"changes"`

	Game env.Game `json:"-"`
}

// Report is the figures under a game's rules, and under each variant.
type Report struct {
	Table
	Variants []Variant `json:"variants"`
}

// Measure fills in the variants, which have their names and games.
func Measure(ctx context.Context, g env.Game, agent *agents.Ref, variants []Variant, o Options) (r Report, err error) {
	dir, err := scratch.Folder("balance")
	if err != nil {
		return r, err
	}
	defer dir.Remove() //nolint:errcheck // The next command tries again.
	if r.Table, err = o.measure(ctx, g, agent, "", filepath.Join(dir.Path, "base")); err != nil {
		return r, err
	}
	r.Variants = []Variant{}
	for i, v := range variants {
		if v.Table, err = o.measure(ctx, v.Game, agent, v.Name+": ", filepath.Join(dir.Path, strconv.Itoa(i))); err != nil {
			return r, fmt.Errorf("variant %s: %w", v.Name, err)
		}
		v.Rules, v.Changes = v.Game.Spec().Rules, changes(r.Table, v.Table)
		r.Variants = append(r.Variants, v)
	}
	return r, nil
}

func (o Options) measure(ctx context.Context, g env.Game, agent *agents.Ref, label, dir string) (t Table, err error) {
	spec := g.Spec()
	t = Table{Agent: agent.Name(), Teams: spec.Teams, Sample: o.Sample, Missing: price.Missing(g), sides: spec.Sides()}
	if o.Steps > 0 {
		o.Stage(label + "training")
		if agent, t.Agent, err = o.adapt(ctx, spec, agent, dir); err != nil {
			return t, err
		}
	}
	o.Game = g
	if o.Reference, err = agent.Entrant(g); err != nil {
		return t, err
	}
	o.Stage(label + "seats")
	own, err := o.play(ctx, agent)
	if err != nil {
		return t, err
	}
	t.Games, t.Points, t.Turns, t.Decisions, t.Ties, t.Truncated = own.Games, own.Points, own.Turns, own.MeanDecisions, own.Ties, own.Truncated
	for _, seat := range own.Seats {
		t.SeatWinRate, t.SeatCI95 = append(t.SeatWinRate, seat.Value), append(t.SeatCI95, [2]float64{seat.Low, seat.High})
	}
	o.Stage(label + "skill")
	random, err := agents.Open("random")
	if err != nil {
		return t, err
	}
	easy, err := o.play(ctx, random)
	if err != nil {
		return t, err
	}
	skill := easy.Agents[0].WinRate
	t.Skill, t.SkillCI95 = skill.Value, [2]float64{skill.Low, skill.High}
	o.Stage(label + "actions")
	t.Actions, err = o.Survey(ctx, o.Sample, t.Points)
	return t, err
}

// play is the match that eval would play between the reference and a rival.
func (o Options) play(ctx context.Context, rival *agents.Ref) (arena.Result, error) {
	entrant, err := rival.Entrant(o.Game)
	if err != nil {
		return arena.Result{}, err
	}
	return arena.Play(ctx, arena.Match{
		Game: o.Game, Entrants: []arena.Entrant{o.Reference, entrant},
		Games: o.Games, Seed: o.Seed, Threads: o.Threads, Remote: o.Remote, Progress: o.Progress,
	})
}

// adapt returns a policy that has practised at a table: from the agent's weights, if it has any.
func (o Options) adapt(ctx context.Context, spec env.Spec, agent *agents.Ref, dir string) (_ *agents.Ref, name string, _ error) {
	c, err := configs.For(spec.ID)
	if err != nil {
		return nil, "", err
	}
	c.Rules, c.Tables, c.Steps, c.Seed, c.Threads, c.Eval.Points, c.Eval.FinalGames = spec.Rules, nil, o.Steps, o.Seed, o.Threads, 0, 0
	c.Keep, name = 0, "a new policy"
	if own, err := agent.Policy(spec.ID); err != nil {
		return nil, "", err
	} else if own != nil {
		c.Refine(agent.Name())
		name = agent.Name()
	}
	summary, err := training.Run(ctx, c, training.Options{
		Dir: dir, Log: o.Log, Open: func(string) (*agents.Ref, error) { return agent, nil },
		OnUpdate: func(m training.Metrics) { o.Progress(int(100*m.Steps/o.Steps), 100) },
	})
	if err != nil {
		return nil, "", err
	}
	adapted, err := agents.Open(summary.Policy)
	return adapted, fmt.Sprintf("%s, after %s steps under these rules", name, terminal.Count(o.Steps)), err
}
