package search

import (
	"context"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// batchWidth is how many simulations wait for the guide together: a network is several times
// faster on a batch.
const batchWidth = 48

// A guided simulation is worth the mean of the guide's values as play comes back to the searcher from
// other seats, from the nearest such return to the horizon. Early values hold the guide's own
// errors and late ones the luck of the cards, so their mean ranks moves better than any one of them.
const nearest, horizon = 2, 5

// usualDepth is more edges than most simulations take.
const usualDepth = 32

// job is the search for one move. Its simulations take the candidates in turn through each world.
type job struct {
	view   env.View
	seed   uint64
	worlds int // how many have been opened

	world, candidate int // of the next simulation
}

// simulation plays one candidate out in one world. Each table has one, which it uses again and again.
type simulation struct {
	seat     int // the searcher's
	world    int
	path     []int // the edges taken
	returns  int   // how often play has come back to the searcher
	expanded bool  // it has added its node, in a search with no guide
	node     int   // that the guide is being asked about, or noNode for a view outside the tree
	asks     bool  // or else it waits for the answer to another's question

	values [horizon + 1]float64 // by return
	valued int                  // the last return that has its value
}

// recordValue keeps the value of the searcher's first decision since play came back to it.
func (sim *simulation) recordValue(value float64) {
	if sim.valued < sim.returns {
		sim.values[sim.returns], sim.valued = value, sim.returns
	}
}

// worth returns the mean of the values, with the last one standing for all that were not reached.
func (sim *simulation) worth(last float64) float64 {
	mean := last
	for i := nearest; i <= sim.valued; i++ {
		mean += (sim.values[i] - last) / (horizon - nearest + 1)
	}
	return mean
}

// batch is the simulations that wait for the guide, and room for its answers.
type batch struct {
	spec          env.Spec
	tables        []*env.Table
	views         []env.View
	probabilities [][]float64
	values        []float64
}

func newBatch(width int, spec env.Spec) batch {
	b := batch{spec: spec, values: make([]float64, width)}
	for range width {
		b.probabilities = append(b.probabilities, make([]float64, len(spec.Actions)))
	}
	return b
}

// room returns the i'th probabilities, with as many as a view has.
func (b *batch) room(i int, v env.View) []float64 {
	n := b.spec.ActionsAt(v)
	b.probabilities[i] = slices.Grow(b.probabilities[i][:0], n)[:n]
	return b.probabilities[i]
}

// simulate tries every candidate in so many more worlds.
func (a *Agent) simulate(ctx context.Context, worlds int) error {
	a.job.worlds += worlds
	for _, i := range a.candidates {
		a.rewards[i] = slices.Grow(a.rewards[i], worlds)[:a.job.worlds]
	}
	if a.guide == nil {
		return a.driver.Run(ctx, playouts{a})
	}
	return a.driver.Run(ctx, guidedPlay{playouts{a}})
}

// playouts is the [env.Script] of a search with no guide.
type playouts struct{ *Agent }

// Deal deals the next simulation's world, and makes its candidate's move.
func (a playouts) Deal(t *env.Table) error {
	j := &a.job
	if j.world == j.worlds {
		return nil
	}
	world, candidate := j.world, a.candidates[j.candidate]
	j.candidate++
	if j.candidate == len(a.candidates) {
		j.world, j.candidate = world+1, 0
	}
	t.Chance.Seed(env.Derive(j.seed, uint64(world)))
	if err := a.game.Deal(t.Open(), j.view, t.Chance.Uint64()); err != nil {
		return err
	}
	sim := &a.simulations[t.Place]
	*sim = simulation{seat: t.State.Seat(), world: world, path: sim.path[:0]}
	return a.take(t, candidate)
}

// Decide follows the tree until it has added a node. All other moves are made at random.
func (a playouts) Decide(_ context.Context, t *env.Table) error {
	sim := &a.simulations[t.Place]
	if t.Seat != sim.seat || sim.expanded {
		action, _ := env.RandomAction(t.View, &t.Chance) // if there is none, Step refuses it
		return t.Step(action)
	}
	var n int
	n, sim.expanded = a.tree.reach(sim.path[len(sim.path)-1], t.View)
	return a.descend(t, n)
}

// End ends a simulation with what the searcher got.
func (a playouts) End(t *env.Table) error {
	sim := &a.simulations[t.Place]
	a.finish(sim, t.Result.Rewards[sim.seat])
	return nil
}

func (a *Agent) take(t *env.Table, edge int) error {
	sim := &a.simulations[t.Place]
	sim.path = append(sim.path, edge)
	if t.Spec.Players == 1 { // play comes back at once
		sim.returns = min(sim.returns+1, horizon)
	}
	return t.Step(a.tree.edges[edge].action)
}

// descend makes the searcher's move at a node.
func (a *Agent) descend(t *env.Table, n int) error {
	a.simulations[t.Place].recordValue(a.tree.nodes[n].value)
	return a.take(t, a.tree.choose(n, t.Chance.Float64(), &a.tuning))
}

func (a *Agent) finish(sim *simulation, last float64) {
	reward := sim.worth(last)
	a.tree.credit(sim.path, reward)
	a.rewards[sim.path[0]][sim.world] = reward
}

// guidedPlay is the script of a search with a guide.
type guidedPlay struct{ playouts }

// Decide follows the tree as far as the guide has informed it. Short of the game's end, a simulation
// ends only at a decision of the searcher's: a value is trained only for the seat that has to decide.
func (a guidedPlay) Decide(_ context.Context, t *env.Table) error {
	sim := &a.simulations[t.Place]
	sim.node, sim.asks = noNode, true
	if t.Seat == sim.seat && sim.returns < horizon {
		sim.node, sim.asks = a.tree.reach(sim.path[len(sim.path)-1], t.View)
		if a.tree.nodes[sim.node].informed {
			return a.descend(t, sim.node)
		}
	}
	t.Wait(&a.questions)
	return nil
}

// askGuide has the guide answer the simulations that have a question.
func (a *Agent) askGuide(_ context.Context, waiting []*env.Table) error {
	b := &a.batch
	b.tables, b.views = b.tables[:0], b.views[:0]
	for _, t := range waiting {
		if a.simulations[t.Place].asks {
			b.room(len(b.views), t.View)
			b.tables = append(b.tables, t)
			b.views = append(b.views, t.View)
		}
	}
	if err := a.guide.EvaluateBatch(b.probabilities, b.values, b.views); err != nil {
		return err
	}
	for i, t := range b.tables {
		if err := a.answer(t, b.probabilities[i], b.values[i]); err != nil {
			return err
		}
	}
	return nil
}

func (a *Agent) answer(t *env.Table, probabilities []float64, value float64) error {
	sim := &a.simulations[t.Place]
	switch {
	case sim.node != noNode:
		a.tree.inform(sim.node, probabilities, value)
		return a.descend(t, sim.node)
	case t.Seat == sim.seat:
		a.finish(sim, value)
		t.Leave()
		return nil
	}
	err := t.Step(env.Action(nn.Sample(probabilities, t.Chance.Float64())))
	if t.State.Seat() == sim.seat {
		sim.returns++
	}
	return err
}
