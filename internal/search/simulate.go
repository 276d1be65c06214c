package search

import (
	"context"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// batchWidth is how many simulations wait for the guide together: a network is several times
// faster on a batch.
const batchWidth = 48

// round is a number of simulations, which take the candidates in turn through world after world.
type round struct {
	view          env.View
	seed          uint64
	size, started int
}

// lane runs one simulation after another.
type lane struct {
	table  env.State
	view   env.View
	chance env.Rand // for the moves

	busy    bool
	seat    int   // the searcher's
	path    []int // the edges taken
	replied bool  // another seat has decided
	node    int   // that the guide is being asked about, or noNode for another seat's decision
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

// simulate runs a round to its end.
func (a *Agent) simulate(ctx context.Context, r round) error {
	for _, l := range a.lanes {
		l.busy = false // an error may have left it so
	}
	for {
		a.batch.lanes, a.batch.views = a.batch.lanes[:0], a.batch.views[:0]
		for _, l := range a.lanes {
			if err := a.work(ctx, l, &r); err != nil {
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

// work runs the round's simulations in l, until one has to wait for the guide or none is left.
func (a *Agent) work(ctx context.Context, l *lane, r *round) error {
	advance := a.playOut
	if a.guide != nil {
		advance = a.followGuide
	}
	for l.busy || r.started < r.size {
		if !l.busy {
			if err := a.start(ctx, l, r); err != nil {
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
func (a *Agent) start(ctx context.Context, l *lane, r *round) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	world, candidate := r.started/len(a.candidates), a.candidates[r.started%len(a.candidates)]
	r.started++
	l.chance.Seed(env.Derive(r.seed, uint64(world)))
	if err := a.game.Deal(l.table, r.view, l.chance.Uint64()); err != nil {
		return err
	}
	l.busy, l.seat, l.path, l.replied = true, l.table.Seat(), l.path[:0], false
	return a.take(l, candidate)
}

func (a *Agent) take(l *lane, edge int) error {
	l.path = append(l.path, edge)
	return l.table.Step(a.tree.edges[edge].action)
}

func (a *Agent) finish(l *lane, reward float64) {
	a.tree.credit(l.path, reward)
	l.busy = false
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
			err = a.take(l, a.tree.choose(n, l.chance.Float64(), &a.tuning))
		} else {
			legal := l.view.Legal()
			err = l.table.Step(legal.Nth(l.chance.IntN(legal.Count())))
		}
	}
	return err
}

// followGuide plays on until the simulation ends or needs the guide. It ends at the searcher's
// first decision after another seat's: a value is trained only for the seat that has to decide, and
// by then the move has had its answer.
func (a *Agent) followGuide(l *lane) error {
	for {
		seat := l.table.Seat()
		if seat == env.NoSeat {
			a.finish(l, a.reward(l))
			return nil
		}
		l.table.Look(l.view, seat)
		if seat != l.seat || l.replied {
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
		if err := a.take(l, a.tree.choose(n, l.chance.Float64(), &a.tuning)); err != nil {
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
		switch {
		case l.node != noNode:
			a.tree.inform(l.node, b.probabilities[i])
		case l.table.Seat() == l.seat:
			a.finish(l, b.values[i])
		default:
			l.replied = true
			if err := l.table.Step(env.Action(nn.Sample(b.probabilities[i], l.chance.Float64()))); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
