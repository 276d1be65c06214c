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

// lane runs one simulation after another.
type lane struct {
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

// note keeps the value of the searcher's first decision since play came back to it.
func (l *lane) note(value float64) {
	if l.valued < l.returns {
		l.values[l.returns], l.valued = value, l.returns
	}
}

// worth returns the mean of the values, with the last one standing for all that were not reached.
func (l *lane) worth(last float64) float64 {
	mean := last
	for i := nearest; i <= l.valued; i++ {
		mean += (l.values[i] - last) / (horizon - nearest + 1)
	}
	return mean
}

// batch is the lanes that wait for the guide, and room for its answers.
type batch struct {
	lanes         []*lane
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

func (b *batch) ask(l *lane, node int) {
	l.node, b.lanes, b.views = node, append(b.lanes, l), append(b.views, l.view)
}

// simulate tries every candidate in so many more worlds.
func (a *Agent) simulate(ctx context.Context, j *job, worlds int) error {
	j.worlds += worlds
	for _, i := range a.candidates {
		a.rewards[i] = slices.Grow(a.rewards[i], worlds)[:j.worlds]
	}
	for _, l := range a.lanes {
		l.busy = false // an error may have left it so
	}
	for {
		a.batch.lanes, a.batch.views = a.batch.lanes[:0], a.batch.views[:0]
		for _, l := range a.lanes {
			if err := a.work(ctx, l, j); err != nil {
				return err
			}
		}
		if len(a.batch.lanes) == 0 {
			return nil
		}
		if err := a.consult(ctx); err != nil {
			return err
		}
	}
}

// work runs the job's simulations in l, until one has to wait for the guide or none is left.
func (a *Agent) work(ctx context.Context, l *lane, j *job) error {
	advance := a.playOut
	if a.guide != nil {
		advance = a.followGuide
	}
	for l.busy || j.world < j.worlds {
		if !l.busy {
			if err := a.start(ctx, l, j); err != nil {
				return err
			}
		}
		if err := advance(l); err != nil || l.busy {
			return err
		}
	}
	return nil
}

// start deals the next simulation's world, and makes its candidate's move.
func (a *Agent) start(ctx context.Context, l *lane, j *job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	world, candidate := j.world, a.candidates[j.candidate]
	if j.candidate++; j.candidate == len(a.candidates) {
		j.world, j.candidate = world+1, 0
	}
	l.chance.Seed(env.Derive(j.seed, uint64(world)))
	if err := a.game.Deal(l.table, j.view, l.chance.Uint64()); err != nil {
		return err
	}
	l.busy, l.seat, l.world, l.path, l.returns, l.valued = true, l.table.Seat(), world, l.path[:0], 0, 0
	return a.take(l, candidate)
}

func (a *Agent) take(l *lane, edge int) error {
	l.path = append(l.path, edge)
	return l.table.Step(a.tree.edges[edge].action)
}

// descend makes the searcher's move at a node.
func (a *Agent) descend(l *lane, n int) error {
	l.note(a.tree.nodes[n].value)
	return a.take(l, a.tree.choose(n, l.chance.Float64(), &a.tuning))
}

func (a *Agent) finish(l *lane, last float64) {
	reward := l.worth(last)
	a.tree.credit(l.path, reward)
	a.rewards[l.path[0]][l.world], l.busy = reward, false
}

// reward returns what the searcher got from a game that is over.
func (a *Agent) reward(l *lane) float64 {
	l.table.Result(&a.result)
	return a.result.Rewards[l.seat]
}

// playOut follows the tree until it has added a node. All other moves are made at random.
func (a *Agent) playOut(l *lane) (err error) {
	for added := false; err == nil; {
		seat := l.table.Seat()
		if seat == env.NoSeat {
			a.finish(l, a.reward(l))
			break
		}
		l.table.Look(l.view, seat)
		if seat == l.seat && !added {
			var n int
			n, added = a.tree.reach(l.path[len(l.path)-1], l.view)
			err = a.descend(l, n)
		} else {
			legal := l.view.Legal()
			err = l.table.Step(legal.Nth(l.chance.IntN(legal.Count())))
		}
	}
	return err
}

// followGuide plays on until the simulation ends or needs the guide. Short of the game's end, it
// ends only at a decision of the searcher's: a value is trained only for the seat that has to decide.
func (a *Agent) followGuide(l *lane) error {
	for {
		seat := l.table.Seat()
		if seat == env.NoSeat {
			a.finish(l, a.reward(l))
			return nil
		}
		l.table.Look(l.view, seat)
		if seat != l.seat || l.returns == horizon {
			a.batch.ask(l, noNode)
			return nil
		}
		n, added := a.tree.reach(l.path[len(l.path)-1], l.view)
		if added {
			a.batch.ask(l, n)
		}
		if !a.tree.nodes[n].informed { // the lane that added it has asked
			return nil
		}
		if err := a.descend(l, n); err != nil {
			return err
		}
	}
}

// consult has the guide answer the lanes that wait for it.
func (a *Agent) consult(ctx context.Context) error {
	b := &a.batch
	if err := a.guide.EvaluateBatch(b.probabilities, b.values, b.views); err != nil {
		return err
	}
	for i, l := range b.lanes {
		if err := a.answer(l, b.probabilities[i], b.values[i]); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (a *Agent) answer(l *lane, probabilities []float64, value float64) error {
	switch {
	case l.node != noNode:
		a.tree.inform(l.node, probabilities, value)
		return a.descend(l, l.node)
	case l.table.Seat() == l.seat:
		a.finish(l, value)
		return nil
	}
	err := l.table.Step(env.Action(nn.Sample(probabilities, l.chance.Float64())))
	if l.table.Seat() == l.seat {
		l.returns++
	}
	return err
}
