// Package search is information-set Monte Carlo tree search, with or without a policy to guide it.
//
// A simulation deals a world that fits the searcher's view and plays on in it. The tree holds only
// the searcher's own decisions, told apart by what it sees. The other seats play from their own
// views and learn nothing from the search, so they cannot come to know the searcher's cards.
package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// The number of simulations for a move.
const (
	DefaultSimulations = 200
	MaxSimulations     = 100_000
)

// tuning says how far the simulations' rewards are trusted against the prior.
type tuning struct {
	weight    float64 // the log-odds that a lead of 1 in mean reward is worth
	rootDoubt float64 // the simulations after which a lead counts half, at the root
	treeDoubt float64 // the same below it, where moves are not tried in the same worlds
	cutoff    float64 // a root move needs this share of the favourite's prior to be tried
}

var (
	guided   = tuning{weight: 40, rootDoubt: 20, treeDoubt: 200, cutoff: 0.01}
	unguided = tuning{weight: 40, treeDoubt: 200}
)

// Agent is an [env.Agent] that searches. It keeps its memory from one move to the next, and
// nothing else.
type Agent struct {
	tuning
	game        env.Dealer
	guide       *policy.Policy // may be nil
	simulations int

	tree       tree
	candidates []int // the root's edges that are still in the running
	lanes      []*lane
	batch      batch
	result     env.Result
}

// New returns a searcher that runs at most so many simulations for a move. The guide gives it
// priors, values and the other seats' moves; if that is nil, it plays games out at random.
func New(g env.Game, guide *policy.Policy, simulations int) (*Agent, error) {
	spec := g.Spec()
	dealer, ok := g.(env.Dealer)
	if !ok {
		return nil, input.Errorf("search cannot play %s: the game does not deal tables from a view (it is no env.Dealer)", spec.ID)
	}
	a := &Agent{tuning: unguided, game: dealer, guide: guide, simulations: simulations, tree: newTree(spec)}
	width := 1
	if guide != nil {
		a.tuning, width = guided, batchWidth
	}
	for range width {
		a.lanes = append(a.lanes, &lane{table: g.NewState(), view: g.NewView()})
	}
	a.batch = newBatch(width, len(spec.Actions))
	return a, nil
}

// Act picks a move by sequential halving: in each round all candidates are tried in the same new
// worlds, and the worse half drop out.
func (a *Agent) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if err := cmp.Or(ctx.Err(), a.plant(v)); err != nil {
		return 0, err
	}
	a.nominate(rng)
	for left := a.simulations; len(a.candidates) > 1; {
		n := len(a.candidates)
		rounds := bits.Len(uint(n - 1))
		worlds := min(max(left/(rounds*n), 1), left/n)
		if err := a.simulate(ctx, round{view: v, seed: rng.Uint64(), size: worlds * n}); err != nil {
			return 0, err
		}
		left -= worlds * n
		a.rank()
		a.candidates = a.candidates[:(n+1)/2]
	}
	return a.tree.edges[a.candidates[0]].action, nil
}

// plant begins a new tree, whose root is v.
func (a *Agent) plant(v env.View) error {
	legal := v.Legal()
	if legal.Count() == 0 {
		return input.Errorf("the seat has no decision to make")
	}
	a.tree.reset()
	a.tree.add(legal)
	if a.guide == nil {
		return nil
	}
	prior := a.batch.probabilities[0]
	_, err := a.guide.Evaluate(prior, v)
	a.tree.inform(root, prior)
	return err
}

// nominate makes candidates of the likeliest moves, as many as can each have a simulation.
func (a *Agent) nominate(rng *rand.Rand) {
	edges := a.tree.edgesOf(root)
	a.candidates = a.candidates[:0]
	for i := range edges {
		a.candidates = append(a.candidates, i)
	}
	var ties env.Rand
	ties.Seed(rng.Uint64())
	env.Shuffle(&ties, a.candidates)
	a.rank()
	least := a.cutoff * edges[a.candidates[0]].prior
	a.candidates = slices.DeleteFunc(a.candidates, func(i int) bool { return edges[i].prior < least })
	a.candidates = a.candidates[:min(len(a.candidates), a.simulations)]
}

// rank sorts the candidates, best first. All have met the same worlds, so luck largely cancels.
func (a *Agent) rank() {
	score := func(i int) float64 {
		e := &a.tree.edges[i]
		return math.Log(e.prior) + a.weight*e.total/max(e.visits+a.rootDoubt, 1)
	}
	slices.SortStableFunc(a.candidates, func(i, j int) int { return cmp.Compare(score(j), score(i)) })
}
