package training

import (
	"context"
	"errors"
	"slices"
	"time"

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
			newAgent := func() (env.Agent, error) { return t.newOpponent(name, game) }
			t.rivals = append(t.rivals, arena.Entrant{Name: name, New: newAgent})
		}
	}
	if !wanted {
		return nil
	}
	// A match would find this out itself, and could spend all of a short evaluation's time on it.
	if _, err := env.PayoffOf(ctx, game); err != nil {
		return err
	}
	t.tree, err = solve.New(ctx, game)
	if errors.Is(err, solve.ErrNotEnumerable) || errors.Is(err, solve.ErrTooBig) {
		return nil
	}
	return err
}

func (t *trainer) evaluateOnTheWay(ctx context.Context) (*Evaluation, error) {
	ctx, stop := t.limit.forEvaluation(ctx)
	defer stop()
	return t.evaluate(ctx, t.config.Eval.Games, evalStream)
}

func (t *trainer) evaluateFinally(ctx context.Context) (*Evaluation, error) {
	ctx, stop := t.limit.forFinalEvaluation(ctx)
	defer stop()
	games := t.config.Eval.FinalGames
	e, err := t.evaluate(ctx, games, finalEvalStream)
	if err != nil || games == 0 || len(t.rivals) == 0 {
		return e, err
	}
	cutShort := func(s Score) bool { return s.Games < games }
	if e == nil || len(e.Opponents) < len(t.rivals) || slices.ContainsFunc(e.Opponents, cutShort) {
		t.log.Info("the time limit did not leave room for all the final games; eval can play more")
	}
	return e, nil
}

// evaluate measures the policy as it would be read from its file, as far as the time limit lets it.
// With 0 games, or no time for any, it returns nil.
func (t *trainer) evaluate(ctx context.Context, games int, stream uint64) (*Evaluation, error) {
	if games == 0 {
		return nil, nil
	}
	p, err := policy.New(t.model(t.state, t.config.Steps))
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Players: t.spec().Players}
	if len(t.spec().Teams) > 0 {
		e.Teams = t.spec().Sides()
	}
	err = t.measure(ctx, e, p, games, stream)
	switch {
	case err != nil && !timeUp(ctx, err):
		return nil, err
	case err != nil && len(e.Opponents) == 0:
		return nil, nil
	}
	return e, nil
}

// measure adds to e one figure after another.
func (t *trainer) measure(ctx context.Context, e *Evaluation, p *policy.Policy, games int, stream uint64) error {
	began := time.Now()
	if t.tree != nil {
		t.onProgress(Progress{Phase: "finding a best response"})
		report, err := t.tree.Exploit(ctx, p)
		if err != nil {
			return err
		}
		e.Exploitability = &report.Exploitability
	}
	solved := time.Now()
	matches := len(t.rivals)
	if stream == finalEvalStream {
		matches++ // the verdict's games follow
	}
	for i, rival := range t.rivals {
		m := arena.Match{
			Game: t.mix.Games()[0], Entrants: []arena.Entrant{entrant(p), rival},
			Games: games, Seed: env.Derive(t.config.Seed, stream), Threads: t.machine.Team.Size(),
		}
		m.Progress = func(done, total int) {
			t.onProgress(Progress{Phase: "measuring against " + rival.Name, Unit: "games", Done: done, Total: total})
		}
		m.Progress(0, games)
		r, err := t.playInTime(ctx, m, matches-i)
		if err != nil {
			return err
		}
		e.Opponents = append(e.Opponents, ScoreOf(r))
		if !e.Points {
			e.Payoff, e.Points = r.Payoff, r.Points
		}
	}
	t.forecast.solving = solved.Sub(began).Seconds()
	t.forecast.perGame = time.Since(solved).Seconds() / float64(games)
	return nil
}

// playInTime plays the next of some matches, with as many of its games as fit in its share of the time.
// It plays ever longer matches and keeps the last, since one that was broken off would favour short games.
func (t *trainer) playInTime(ctx context.Context, m arena.Match, matchesLeft int) (arena.Result, error) {
	if !t.limit.binds() {
		return arena.Play(ctx, m)
	}
	const firstGames, caution = 8, 0.7
	deadline, _ := ctx.Deadline()
	end := time.Now().Add(time.Until(deadline) / time.Duration(matchesLeft))
	wanted := m.Games
	var longest arena.Result
	for m.Games = min(wanted, firstGames); m.Games > longest.Games; {
		began := time.Now()
		r, err := arena.Play(ctx, m)
		if timeUp(ctx, err) && longest.Games > 0 {
			break
		} else if err != nil {
			return r, err
		}
		longest = r
		perSecond := float64(r.Games) / max(time.Since(began).Seconds(), 1e-6)
		m.Games = int(min(float64(wanted), caution*perSecond*time.Until(end).Seconds()))
	}
	return longest, nil
}
