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

// job is the search for one move. Its simulations take the candidates in turn through each world.
type job struct {
	view   env.View
	seed   uint64
	worlds int // how many have been opened

	world, candidate int // of the next simulation
}

// simulation plays one candidate out in one world. Once it is over, it is used for the next.
type simulation struct {
	table  env.State
	view   env.View
	chance env.Rand // for the moves

	busy    bool
	seat    int // the searcher's
	world   int
	path    []int // the edges taken
	returns int   // how often play has come back to the searcher
	node    int   // that the guide is being asked about, or noNode for a view outside the tree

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
	simulations   []*simulation
	views         []env.View
	probabilities [][]float64
	values        []float64
}

func newBatch(width, actions int) batch {
	b := batch{values: make([]float64, width)}
	for range width {
		b.probabilities = append(b.probabilities, make([]float64, actions))
	}
	return b
}

func (b *batch) ask(sim *simulation, node int) {
	sim.node, b.simulations, b.views = node, append(b.simulations, sim), append(b.views, sim.view)
}

// simulate tries every candidate in so many more worlds.
func (a *Agent) simulate(ctx context.Context, j *job, worlds int) error {
	j.worlds += worlds
	for _, i := range a.candidates {
		a.rewards[i] = slices.Grow(a.rewards[i], worlds)[:j.worlds]
	}
	for _, sim := range a.simulations {
		sim.busy = false // an error may have left it so
	}
	for {
		a.batch.simulations, a.batch.views = a.batch.simulations[:0], a.batch.views[:0]
		for _, sim := range a.simulations {
			if err := a.work(ctx, sim, j); err != nil {
				return err
			}
		}
		if len(a.batch.simulations) == 0 {
			return nil
		}
		if err := a.askGuide(ctx); err != nil {
			return err
		}
	}
}

// work runs the job's simulations in sim, until one has to wait for the guide or none is left.
func (a *Agent) work(ctx context.Context, sim *simulation, j *job) error {
	advance := a.playOut
	if a.guide != nil {
		advance = a.followGuide
	}
	for sim.busy || j.world < j.worlds {
		if !sim.busy {
			if err := a.start(ctx, sim, j); err != nil {
				return err
			}
		}
		if err := advance(sim); err != nil || sim.busy {
			return err
		}
	}
	return nil
}

// start deals the next simulation's world, and makes its candidate's move.
func (a *Agent) start(ctx context.Context, sim *simulation, j *job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	world, candidate := j.world, a.candidates[j.candidate]
	if j.candidate++; j.candidate == len(a.candidates) {
		j.world, j.candidate = world+1, 0
	}
	sim.chance.Seed(env.Derive(j.seed, uint64(world)))
	if err := a.game.Deal(sim.table, j.view, sim.chance.Uint64()); err != nil {
		return err
	}
	sim.busy, sim.seat, sim.world, sim.path, sim.returns, sim.valued = true, sim.table.Seat(), world, sim.path[:0], 0, 0
	return a.take(sim, candidate)
}

func (a *Agent) take(sim *simulation, edge int) error {
	sim.path = append(sim.path, edge)
	return sim.table.Step(a.tree.edges[edge].action)
}

// descend makes the searcher's move at a node.
func (a *Agent) descend(sim *simulation, n int) error {
	sim.recordValue(a.tree.nodes[n].value)
	return a.take(sim, a.tree.choose(n, sim.chance.Float64(), &a.tuning))
}

func (a *Agent) finish(sim *simulation, last float64) {
	reward := sim.worth(last)
	a.tree.credit(sim.path, reward)
	a.rewards[sim.path[0]][sim.world], sim.busy = reward, false
}

// finishGame ends a simulation with what the searcher got from a game that is over.
func (a *Agent) finishGame(sim *simulation) error {
	if err := a.spec.ReadResult(&a.result, sim.table); err != nil {
		return err
	}
	a.finish(sim, a.result.Rewards[sim.seat])
	return nil
}

// playOut follows the tree until it has added a node. All other moves are made at random.
func (a *Agent) playOut(sim *simulation) (err error) {
	for added := false; err == nil; {
		seat := sim.table.Seat()
		if seat == env.NoSeat {
			return a.finishGame(sim)
		}
		sim.table.Look(sim.view, seat)
		if seat == sim.seat && !added {
			var n int
			n, added = a.tree.reach(sim.path[len(sim.path)-1], sim.view)
			err = a.descend(sim, n)
		} else {
			action, _ := env.RandomAction(sim.view, &sim.chance) // if there is none, Step refuses it
			err = sim.table.Step(action)
		}
	}
	return err
}

// followGuide plays on until the simulation ends or needs the guide. Short of the game's end, it
// ends only at a decision of the searcher's: a value is trained only for the seat that has to decide.
func (a *Agent) followGuide(sim *simulation) error {
	for {
		seat := sim.table.Seat()
		if seat == env.NoSeat {
			return a.finishGame(sim)
		}
		sim.table.Look(sim.view, seat)
		if seat != sim.seat || sim.returns == horizon {
			a.batch.ask(sim, noNode)
			return nil
		}
		n, added := a.tree.reach(sim.path[len(sim.path)-1], sim.view)
		if added {
			a.batch.ask(sim, n)
		}
		if !a.tree.nodes[n].informed { // the simulation that added it has asked
			return nil
		}
		if err := a.descend(sim, n); err != nil {
			return err
		}
	}
}

// askGuide has the guide answer the simulations that wait for it.
func (a *Agent) askGuide(ctx context.Context) error {
	b := &a.batch
	if err := a.guide.EvaluateBatch(b.probabilities, b.values, b.views); err != nil {
		return err
	}
	for i, sim := range b.simulations {
		if err := a.answer(sim, b.probabilities[i], b.values[i]); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (a *Agent) answer(sim *simulation, probabilities []float64, value float64) error {
	switch {
	case sim.node != noNode:
		a.tree.inform(sim.node, probabilities, value)
		return a.descend(sim, sim.node)
	case sim.table.Seat() == sim.seat:
		a.finish(sim, value)
		return nil
	}
	err := sim.table.Step(env.Action(nn.Sample(probabilities, sim.chance.Float64())))
	if sim.table.Seat() == sim.seat {
		sim.returns++
	}
	return err
}
