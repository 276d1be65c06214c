package training

import (
	"context"
	"errors"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
)

func (t *trainer) setUpEvaluation(ctx context.Context) (err error) {
	game := t.mix.Games()[0]
	wanted := t.config.Eval.Points > 0 || t.config.Eval.FinalGames > 0
	for _, name := range agents.Baselines(t.config.Game) {
		ref, err := agents.OpenSealed(name, nil)
		if err != nil {
			return err
		}
		if bot, err := ref.Entrant(game); err == nil {
			t.rivals = append(t.rivals, bot)
		} else if wanted { // a bot need not know every rule of its game
			t.log.Warn("a bot is left out of the evaluations: " + err.Error())
		}
	}
	for _, name := range t.config.League.Opponents {
		if !slices.ContainsFunc(t.rivals, func(e arena.Entrant) bool { return e.Name == name }) {
			t.rivals = append(t.rivals, arena.Entrant{Name: name, New: func() (env.Agent, error) { return t.newOpponent(name, game) }})
		}
	}
	if !wanted {
		return nil
	}
	if t.tree, err = solve.New(ctx, game); errors.Is(err, solve.ErrNotEnumerable) || errors.Is(err, solve.ErrTooBig) {
		return nil
	}
	return err
}

// evaluate measures the policy as it would be read from its file. With 0 games it returns nil.
func (t *trainer) evaluate(ctx context.Context, games int, stream uint64) (*Evaluation, error) {
	if games == 0 {
		return nil, nil
	}
	p, err := policy.New(t.model(t.state, t.config.Steps))
	if err != nil {
		return nil, err
	}
	learner := arena.Entrant{Name: "the policy", New: func() (env.Agent, error) { return p, nil }}
	e := &Evaluation{Players: t.spec().Players}
	if len(t.spec().Teams) > 0 {
		e.Teams = t.spec().Sides()
	}
	for _, rival := range t.rivals {
		r, err := arena.Play(ctx, arena.Match{
			Game: t.mix.Games()[0], Entrants: []arena.Entrant{learner, rival},
			Games: games, Seed: env.Derive(t.config.Seed, stream), Threads: t.machine.Team.Size(),
		})
		if err != nil {
			return nil, err
		}
		e.Opponents, e.Points = append(e.Opponents, ScoreOf(r)), e.Points || r.Points
	}
	if t.tree != nil {
		report, err := t.tree.Exploit(ctx, p)
		if err != nil {
			return nil, err
		}
		e.Exploitability = &report.Exploitability
	}
	return e, nil
}
