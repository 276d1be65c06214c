package belief

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// maxTables is the most tables that an exact belief keeps track of at once.
const maxTables = 50_000

// tremble is the chance that another seat moves at random. So a move that the reference never makes
// says nothing of the cards, and does not rule out every table.
const tremble = 1e-3

// CanList reports whether the game has an exact belief.
func CanList(g env.Game) bool {
	listed, ok := g.(env.Enumerable)
	return ok && len(listed.Starts()) <= maxTables
}

// exact applies Bayes' rule along a game. A seat forgets none of its views and moves, even where its view does.
type exact struct {
	game      env.Enumerable
	reference env.Agent
	view      env.View
	ahead     map[int][]env.Outcome // by seat, where its last move may have led
	now       []env.Outcome         // the tables of the last decision
	strategy  map[string][]float64  // by a view's JSON, the chance of each of its legal actions
}

// NewExact returns the exact belief. Only it and its caller use the instance of the reference.
func NewExact(g env.Enumerable, reference env.Agent) Belief {
	return &exact{
		game: g, reference: reference, view: g.NewView(),
		ahead: map[int][]env.Outcome{}, strategy: map[string][]float64{},
	}
}

func (e *exact) Game() env.Game { return sampledGame{e.game} }

func (*exact) Uncertainty() float64 { return 0 }

func (e *exact) Observe(ctx context.Context, seat int, v env.View, played env.Action) error {
	tables, begun := e.ahead[seat]
	if !begun {
		tables = e.game.Starts()
	}
	tables, err := e.untilDecision(ctx, tables, seat)
	if err != nil {
		return err
	}
	if e.now, err = e.giving(tables, v); err != nil {
		return err
	}
	var ahead []env.Outcome
	for _, table := range e.now {
		ahead = e.appendOutcomes(ahead, table, played, 1)
	}
	e.ahead[seat] = ahead
	return nil
}

// untilDecision plays the other seats' moves, and returns the tables at which the seat decides next.
func (e *exact) untilDecision(ctx context.Context, tables []env.Outcome, seat int) ([]env.Outcome, error) {
	var deciding []env.Outcome
	for len(tables) > 0 {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if len(tables)+len(deciding) > maxTables {
			return nil, untrusted("under these rules, over %d of the tables that it lists may fit what a seat knows",
				maxTables)
		}
		var next []env.Outcome
		for _, table := range tables {
			switch mover := table.State.Seat(); mover {
			case env.NoSeat:
			case seat:
				deciding = append(deciding, table)
			default:
				table.State.Look(e.view, mover)
				legal := env.AppendLegal(nil, e.view)
				chances, err := e.chances(ctx, mover, legal)
				if err != nil {
					return nil, err
				}
				for i, a := range legal {
					next = e.appendOutcomes(next, table, a, (1-tremble)*chances[i]+tremble/float64(len(legal)))
				}
			}
		}
		tables = e.merge(next)
	}
	return e.merge(deciding), nil
}

// giving returns the tables whose mover has the view v, with chances that sum to 1.
func (e *exact) giving(tables []env.Outcome, v env.View) ([]env.Outcome, error) {
	want, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	var fitting []env.Outcome
	total := 0.0
	for _, table := range tables {
		table.State.Look(e.view, table.State.Seat())
		got, err := json.Marshal(e.view)
		if err != nil {
			return nil, err
		}
		if bytes.Equal(got, want) {
			fitting = append(fitting, table)
			total += table.Chance
		}
	}
	if total == 0 {
		return nil, untrusted("its Starts and Outcomes lack a table that was played; envtest checks them")
	}
	for i := range fitting {
		fitting[i].Chance /= total
	}
	return fitting, nil
}

// appendOutcomes appends where an action leads, if it is taken with the given chance.
func (e *exact) appendOutcomes(dst []env.Outcome, from env.Outcome, a env.Action, chance float64) []env.Outcome {
	for _, next := range e.game.Outcomes(from.State, a) {
		dst = append(dst, env.Outcome{State: next.State, Chance: from.Chance * chance * next.Chance})
	}
	return dst
}

// merge adds up the chances of like tables.
func (e *exact) merge(tables []env.Outcome) []env.Outcome {
	var merged []env.Outcome
	places := map[string]int{}
	for _, table := range tables {
		key := e.game.Key(table.State)
		if place, known := places[key]; known {
			merged[place].Chance += table.Chance
		} else {
			places[key] = len(merged)
			merged = append(merged, table)
		}
	}
	return merged
}

// chances returns how likely the reference is to take each of the legal actions in e.view.
func (e *exact) chances(ctx context.Context, seat int, legal []env.Action) ([]float64, error) {
	text, err := json.Marshal(e.view)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%d %s", seat, text)
	if chances, known := e.strategy[key]; known {
		return chances, nil
	}
	chances := make([]float64, len(legal))
	if strategy, ok := e.reference.(env.Strategy); ok {
		err = e.askChances(ctx, strategy, chances, legal)
	} else {
		err = e.countChances(ctx, chances, legal)
	}
	if err != nil {
		return nil, fmt.Errorf("the reference in seat %d: %w", seat, err)
	}
	e.strategy[key] = chances
	return chances, nil
}

func (e *exact) askChances(ctx context.Context, s env.Strategy, dst []float64, legal []env.Action) error {
	all := make([]float64, e.game.Spec().ActionsAt(e.view))
	if err := s.Probabilities(ctx, [][]float64{all}, []env.View{e.view}); err != nil {
		return err
	}
	for i, a := range legal {
		dst[i] = all[a]
	}
	return nil
}

// countChances has an agent that cannot state its chances decide many times.
func (e *exact) countChances(ctx context.Context, dst []float64, legal []env.Action) error {
	const tries = 200
	rng := rand.New(new(env.Rand))
	for range tries {
		a, err := e.reference.Act(ctx, e.view, rng)
		if err != nil {
			return err
		}
		i := slices.Index(legal, a)
		if i < 0 {
			return fmt.Errorf("%w: %s", env.ErrIllegal, e.game.Spec().ActionName(a))
		}
		dst[i] += 1.0 / tries
	}
	return nil
}

func (e *exact) Draw(n int, seed uint64) ([]World, error) {
	weights := make([]float64, len(e.now))
	for i, table := range e.now {
		weights[i] = table.Chance
	}
	worlds := make([]World, n)
	for i, pick := range resample(weights, n, seed) {
		table := e.now[pick].State
		worlds[i].Open = func(dst env.State) error {
			dst.(*sampledTable).open(table, env.Derive(seed, uint64(i)))
			return nil
		}
	}
	return worlds, nil
}

// sampledGame is a listed game that draws its chance from the lists. A listed table has no seed of
// its own, so under the game's own Step all its copies would get the same cards.
type sampledGame struct{ env.Enumerable }

func (g sampledGame) NewState() env.State {
	return &sampledTable{game: g.Enumerable, trial: g.Enumerable.NewState()}
}

// sampledTable begins its games with open. It only reads the listed tables, which others share.
type sampledTable struct {
	env.State
	game   env.Enumerable
	trial  env.State // at which a move is tried, since Outcomes takes only legal ones
	chance env.Rand
}

func (t *sampledTable) open(table env.State, seed uint64) {
	t.State = table
	t.chance.Seed(seed)
}

func (t *sampledTable) Step(a env.Action) error {
	t.trial.CopyFrom(t.State)
	if err := t.trial.Step(a); err != nil {
		return err
	}
	outcomes := t.game.Outcomes(t.State, a)
	if len(outcomes) == 0 {
		return untrusted("its Outcomes lists no table for a legal action")
	}
	point := 0.0
	if len(outcomes) > 1 { // a move without chance uses none up, so that two lines of play get like cards
		point = t.chance.Float64()
	}
	for _, next := range outcomes {
		t.State = next.State
		point -= next.Chance
		if point < 0 {
			break
		}
	}
	return nil
}
