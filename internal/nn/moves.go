package nn

import (
	"slices"
	"sync"

	"github.com/trashgym/trashgym/internal/simd"
)

// MaxMoves is the most that a decision can have.
const MaxMoves = 1 << 15

// Moves is a decision's moves, where each is made of facts. A move's logit is the sum of its facts' rows of the
// head, each times its amount. A numbered action is a move with one fact, and needs none of this.
type Moves struct {
	Facts simd.Sparse // of one move after another
	Ends  []int32     // by move, in Facts
}

// counting is 0, 1, 2 and so on: the legal actions of a decision that lists its moves.
var counting = sync.OnceValue(func() []int32 {
	all := make([]int32, MaxMoves)
	for i := range all {
		all[i] = int32(i)
	}
	return all
})

// KeepMoves is Keep for a decision whose moves are in e.Moves, with rows of the head as their facts' indexes.
// In the input that it returns, those are places in Outputs.
func (e *Encoder) KeepMoves() Input {
	if e.places == nil {
		e.places = make([]int32, e.Actions)
	}
	facts := e.Moves.Facts
	e.Legal = e.Legal[:0]
	for j, row := range facts.Index {
		place := e.places[row]
		if int(place) >= len(e.Legal) || e.Legal[place] != row {
			place = int32(len(e.Legal))
			e.places[row], e.Legal = place, append(e.Legal, row)
		}
		facts.Index[j] = place
	}
	in := e.Keep()

	terms := len(facts.Index)
	e.reserve(terms + len(e.Moves.Ends))
	index := append(append(e.free.Index[:0], facts.Index...), e.Moves.Ends...)
	values := e.free.Value[:terms]
	copy(values, facts.Value)
	e.free = simd.Sparse{Index: e.free.Index[len(index):], Value: e.free.Value[len(index):]}
	if len(e.kept) == cap(e.kept) { // those that inputs point to stay where they are
		e.kept = make([]Moves, 0, 2*len(e.kept)+Rows)
	}
	e.kept = append(e.kept, Moves{simd.Sparse{Index: index[:terms], Value: values}, index[terms:]})
	in.Moves = &e.kept[len(e.kept)-1]
	return in
}

// sumMoves works out the logits of the inputs whose moves are made of facts.
func (p *Pass) sumMoves() {
	p.logits = p.logits[:0]
	for i := range p.inputs {
		m, rows := p.inputs[i].Moves, p.out[p.starts[i]:]
		p.logits = slices.Grow(p.logits, len(m.Ends))
		j := 0
		for _, end := range m.Ends {
			var logit float32
			for ; j < int(end); j++ {
				logit += float32(m.Facts.Value[j] * rows[m.Facts.Index[j]])
			}
			p.logits = append(p.logits, logit)
		}
		p.logitStarts[i+1] = len(p.logits)
	}
}

// spreadMoves turns the derivatives by input i's logits into those by its rows of the head.
func (p *Pass) spreadMoves(i int) {
	m, rows := p.inputs[i].Moves, p.out[p.starts[i]:p.starts[i+1]-1]
	clear(rows)
	j := 0
	for move, end := range m.Ends {
		d := p.logits[p.logitStarts[i]+move]
		for ; j < int(end); j++ {
			rows[m.Facts.Index[j]] += float32(m.Facts.Value[j] * d)
		}
	}
}
