// Package search is information-set Monte Carlo tree search, with or without a policy to guide it.
//
// A simulation deals a world that fits the searcher's view and plays on in it. The tree holds only
// the searcher's own decisions, told apart by what it sees. The other seats play from their own
// views and learn nothing from the search, so they cannot come to know the searcher's cards.
// That goes for a partner too, whom the guide plays for the team's good.
package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// The number of simulations for a move.
const (
	DefaultSimulations = 200
	MaxSimulations     = 100_000
)

// After each run of so many worlds, a candidate that trails by so many standard errors drops out early.
const (
	worldsPerCheck = 24
	standardErrors = 2
)

// tuning says how far the simulations' rewards are trusted against the prior.
type tuning struct {
	weight          float64 // the log-odds that a lead of 1 in mean reward is worth
	rootPriorVisits float64 // the prior counts like so many visits at the root: after them, a lead counts half
	treePriorVisits float64 // the same below it, where moves are not tried in the same worlds
	cutoff          float64 // a root move needs this share of the favourite's prior to be tried
}

var (
	guided   = tuning{weight: 150, rootPriorVisits: 40, treePriorVisits: 750, cutoff: 0.05}
	unguided = tuning{weight: 40, treePriorVisits: 200}
)

// Agent is an [env.Agent] that searches. It keeps its memory from one move to the next, and
// nothing else.
type Agent struct {
	tuning
	game        env.Dealer
	guide       *policy.Policy // may be nil
	temperature float64        // what the guide's logits were divided by after training
	budget      int            // simulations for a move

	tree        tree
	candidates  []int       // the root's edges that are still in the running
	rewards     [][]float64 // by root edge and world
	job         job
	driver      *env.Driver
	simulations []simulation // by table
	questions   env.Queue    // for the guide
	batch       batch
}

// New returns a searcher that runs at most so many simulations for a move. The guide gives it
// priors, values and the other seats' moves; if that is nil, it plays games out at random.
func New(g env.Game, guide *policy.Policy, simulations int) (*Agent, error) {
	spec := g.Spec()
	dealer, ok := g.(env.Dealer)
	if !ok {
		return nil, input.Errorf("search cannot play %s: the game does not deal tables from a view (it is no env.Dealer)", spec.ID)
	}
	a := &Agent{tuning: unguided, game: dealer, guide: guide, budget: simulations, tree: newTree(spec)}
	width := 1
	if guide != nil {
		a.tuning, a.temperature, width = guided, float64(cmp.Or(guide.Info().PublishedTemperature, 1)), batchWidth
	}
	if !spec.ZeroSum() {
		spread, err := spreadOfRewards(g)
		if err != nil {
			return nil, err
		}
		a.weight /= spread
	}
	a.driver, a.simulations = env.NewDriver(g, width), make([]simulation, width)
	for i := range a.simulations {
		a.simulations[i].path = make([]int, 0, usualDepth)
	}
	a.questions.Move = a.askGuide
	a.batch = newBatch(width, spec)
	return a, nil
}

// spreadOfRewards returns the standard deviation of scores in random play, or 1 if there is none.
// The tuning is for wins, where it is about 1, and scores come in any unit.
func spreadOfRewards(g env.Game) (float64, error) {
	const games = 64
	var rewards []float64
	var scored bool
	var chance env.Rand
	var end env.Result
	table, view := g.NewState(), g.NewView()
	for range games {
		if _, err := env.Playout(table, view, &chance, nil); err != nil {
			return 0, err
		}
		if err := g.Spec().ReadResult(&end, table); err != nil {
			return 0, err
		}
		rewards = append(rewards, end.Rewards...)
		scored = scored || g.Spec().PaysScores(&end)
	}
	if slices.Min(rewards) == slices.Max(rewards) || !scored {
		return 1, nil
	}
	return stat.StdDev(rewards, nil), nil
}

// Act picks a move by sequential halving: in each round all candidates are tried in the same new
// worlds, and the worse half drop out.
func (a *Agent) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if err := cmp.Or(ctx.Err(), a.setRoot(v)); err != nil {
		return 0, err
	}
	a.nominate(rng)
	a.job = job{view: v, seed: rng.Uint64()}
	j := &a.job
	for left := a.budget; len(a.candidates) > 1; {
		n := len(a.candidates)
		rounds, keep := bits.Len(uint(n-1)), (n+1)/2
		for end := j.worlds + min(max(left/(rounds*n), 1), left/n); j.worlds < end && len(a.candidates) > keep; {
			worlds := min(end-j.worlds, worldsPerCheck)
			if err := a.simulate(ctx, worlds); err != nil {
				return 0, err
			}
			left -= worlds * len(a.candidates)
			a.rank()
			a.dropBeaten()
		}
		a.candidates = a.candidates[:min(keep, len(a.candidates))]
	}
	return a.tree.edges[a.candidates[0]].action, nil
}

// setRoot begins a new tree, whose root is v.
func (a *Agent) setRoot(v env.View) error {
	legal := env.AppendLegal(a.tree.legal[:0], v)
	if len(legal) == 0 {
		return input.Errorf("the seat has no decision to make")
	}
	a.tree.reset()
	a.tree.add(legal)
	for len(a.rewards) < len(legal) {
		a.rewards = append(a.rewards, nil)
	}
	if a.guide == nil {
		return nil
	}
	prior := a.batch.room(0, v)
	value, err := a.guide.Evaluate(prior, v)
	for _, action := range legal { // a sharpened policy hides how close its second choice was
		prior[action] = math.Pow(prior[action], a.temperature)
	}
	a.tree.inform(root, prior, value)
	return err
}

// nominate makes candidates of the likeliest moves, as many as can each have a simulation.
func (a *Agent) nominate(rng *rand.Rand) {
	edges := a.tree.edgesOf(root)
	a.candidates = a.candidates[:0]
	for i := range edges {
		a.candidates, a.rewards[i] = append(a.candidates, i), a.rewards[i][:0]
	}
	var ties env.Rand
	ties.Seed(rng.Uint64())
	env.Shuffle(&ties, a.candidates)
	a.rank()
	least := a.cutoff * edges[a.candidates[0]].prior
	a.candidates = slices.DeleteFunc(a.candidates, func(i int) bool { return edges[i].prior < least })
	a.candidates = a.candidates[:min(len(a.candidates), a.budget)]
}

// trust returns what a lead of 1 in a root edge's total reward adds to its score.
func (a *Agent) trust(edge int) float64 {
	return a.weight / max(a.tree.edges[edge].visits+a.rootPriorVisits, 1)
}

func (a *Agent) score(edge int) float64 {
	return math.Log(a.tree.edges[edge].prior) + a.trust(edge)*a.tree.edges[edge].total
}

// rank sorts the candidates, best first. All have met the same worlds, so luck largely cancels.
func (a *Agent) rank() {
	slices.SortStableFunc(a.candidates, func(i, j int) int { return cmp.Compare(a.score(j), a.score(i)) })
}

// dropBeaten removes the candidates that trail the first by more than luck would explain.
func (a *Agent) dropBeaten() {
	best := a.candidates[0]
	worlds := float64(len(a.rewards[best]))
	if worlds < worldsPerCheck {
		return
	}
	a.candidates = slices.DeleteFunc(a.candidates, func(i int) bool {
		var sum, squares float64
		for world, reward := range a.rewards[i] {
			lead := a.rewards[best][world] - reward
			sum, squares = sum+lead, squares+lead*lead
		}
		luck := a.trust(i) * math.Sqrt(max(squares-sum*sum/worlds, 0))
		return i != best && a.score(best)-a.score(i) >= standardErrors*luck
	})
}
