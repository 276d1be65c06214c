package price

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/analysis/internal/belief"
	"github.com/trashgym/trashgym/env"
)

// Each question about a move has chance of its own, so that luck in one cannot answer the next.
const (
	firstLook = iota
	secondLook
	choosing
)

// The streams of chance within a question.
const (
	choiceStream = iota
	worldStream
	playStream
)

// Verdict is what a move costs in the worlds that fit what its mover knew.
type Verdict struct {
	Cost    Estimate `json:"cost"` // at the first look, which every move gets, so that no choice has biased it
	Mistake *Mistake `json:"mistake,omitempty"`
}

// Mistake is a move whose cost has stood up to a second and longer look.
type Mistake struct {
	Position string   `json:"position"` // the seat's view, as text
	Played   Choice   `json:"played"`
	Best     Choice   `json:"best"`
	Cost     Estimate `json:"cost"`
	Gain     Estimate `json:"gain"` // of the best move over the one played
	Blunder  bool     `json:"blunder"`
}

// Choice is a legal action of one position.
type Choice struct {
	Action env.Action `json:"action"`
	Name   string     `json:"name"` // which is the same at every position
	Text   string     `json:"text"` // in a player's words
}

// nameOf returns the name of a legal action at a table.
func nameOf(t *env.Table, a env.Action) string { return t.Spec.MoveName(t.View, a) }

func choiceOf(t *env.Table, a env.Action) Choice {
	return Choice{a, nameOf(t, a), env.Describe(*t.Spec, t.View, a)}
}

// judge gives verdicts on the moves of one game.
type judge struct {
	belief    belief.Belief
	trials    *trials     // in the belief's worlds
	reference *env.Player // at the game's own table
	unit      Unit
	worlds    int // of a first look
}

// newJudge returns nil for a source without worlds.
func (p *pricer) newJudge(from source, reference *env.Player, worlds int) (_ *judge, err error) {
	j := &judge{reference: reference, unit: p.unit, worlds: worlds}
	listed, lists := p.game.(env.Enumerable)
	dealer, deals := p.game.(env.Dealer)
	switch {
	case from == noWorlds:
		return nil, nil
	case from == exactWorlds && lists:
		j.belief = belief.NewExact(listed, p.agent)
	case from == weightedWorlds && deals && p.weights != nil:
		if j.belief, err = belief.NewWeighted(dealer, p.weights); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("%s has no worlds of the kind %q", p.game.Spec().ID, from)
	}
	j.trials = p.newTrials(j.belief.Game())
	return j, nil
}

// verdict prices the move at a table, which the belief has just observed. Own is a move of the reference
// for each world of the first look.
func (j *judge) verdict(
	ctx context.Context, t *env.Table, played env.Action, own []env.Action, seed uint64,
) (*Verdict, error) {
	cost, err := j.lead(ctx, own, played, env.Derive(seed, firstLook))
	if err != nil {
		return nil, err
	}
	v := &Verdict{Cost: cost}
	others := count(own)
	delete(others, played)
	if len(others) == 0 || cost.Mean <= j.unit.blunder()/2 {
		return v, nil
	}
	v.Mistake, err = j.lookAgain(ctx, t, played, commonest(others), seed)
	return v, err
}

// lookAgain returns nil unless the move surely costs something, in more worlds and new ones.
func (j *judge) lookAgain(
	ctx context.Context, t *env.Table, played, favourite env.Action, seed uint64,
) (*Mistake, error) {
	const longer = 4
	second := env.Derive(seed, secondLook)
	own, err := choices(ctx, j.reference, t, longer*j.worlds, env.Derive(second, choiceStream))
	if err != nil {
		return nil, err
	}
	cost, err := j.lead(ctx, own, played, second)
	if err != nil || cost.CI95()[0] <= 0 {
		return nil, err
	}
	rivals := slices.DeleteFunc(env.AppendLegal(nil, t.View), func(a env.Action) bool {
		return a == favourite || a == played
	})
	best, err := j.best(ctx, favourite, rivals, env.Derive(seed, choosing))
	if err != nil {
		return nil, err
	}
	gain := cost
	if count(own)[best] < len(own) {
		gain, err = j.lead(ctx, slices.Repeat([]env.Action{best}, len(own)), played, second)
	}
	return &Mistake{
		Position: t.View.String(), Played: choiceOf(t, played), Best: choiceOf(t, best),
		Cost: cost, Gain: gain, Blunder: cost.CI95()[0] > j.unit.blunder(),
	}, err
}

// lead returns by how much some moves, one for each world, do better than the move played.
func (j *judge) lead(ctx context.Context, moves []env.Action, played env.Action, seed uint64) (Estimate, error) {
	if count(moves)[played] == len(moves) {
		return Estimate{0, j.unit.Scale * j.unit.Scale / float64(len(moves)*len(moves))}, nil
	}
	worlds, err := j.belief.Draw(len(moves), env.Derive(seed, worldStream))
	if err != nil {
		return Estimate{}, err
	}
	comparisons := make([]comparison, len(worlds))
	for i, w := range worlds {
		comparisons[i] = comparison{inWorld(w), moves[i], played, env.Derive(seed, playStream, uint64(i))}
	}
	leads, err := j.trials.compare(ctx, comparisons)
	if err != nil {
		return Estimate{}, err
	}
	return j.mean(worlds, leads), nil
}

// best returns the reference's favourite, unless a rival beats it by more than luck would.
func (j *judge) best(ctx context.Context, favourite env.Action, rivals []env.Action, seed uint64) (env.Action, error) {
	if len(rivals) == 0 {
		return favourite, nil
	}
	worlds, err := j.belief.Draw((j.worlds+1)/2, env.Derive(seed, worldStream))
	if err != nil {
		return 0, err
	}
	moves := append([]env.Action{favourite}, someOf(rivals, env.Derive(seed, choiceStream))...)
	var all []trial
	for _, a := range moves {
		for i, w := range worlds {
			all = append(all, trial{inWorld(w), a, env.Derive(seed, playStream, uint64(i))})
		}
	}
	prices, err := j.trials.play(ctx, all)
	if err != nil {
		return 0, err
	}
	byMove := slices.Collect(slices.Chunk(prices, len(worlds)))
	best, surest := favourite, 0.0
	for i := 1; i < len(moves); i++ {
		floats.Sub(byMove[i], byMove[0])
		low := j.mean(worlds, byMove[i]).CI95()[0]
		if low > surest {
			best, surest = moves[i], low
		}
	}
	return best, nil
}

// mean returns that of a number for each world. A world that was drawn several times is one sample.
func (j *judge) mean(worlds []belief.World, values []float64) Estimate {
	var r Ratio
	for from, to := 0, 1; from < len(worlds); to++ {
		if to == len(worlds) || !worlds[to].Repeats {
			r.Add(floats.Sum(values[from:to]), float64(to-from))
			from = to
		}
	}
	e := r.Estimate(j.unit.Scale)
	e.Variance += stat.PopVariance(values, nil) * j.belief.Uncertainty()
	return e
}
