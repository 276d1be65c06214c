package ppo

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/loss"
)

// formulaBackend has gorgonia differentiate a formula by the network's outputs, and does the rest on the kernels.
type formulaBackend struct {
	formula  loss.Formula
	own      bool          // the formula is the user's, so its total is the policy loss
	tapes    map[int]*tape // by their columns, which are a power of 2
	whole    *wholeGraph   // if set, it takes their place, and that of the kernels
	forwards []*simdBackend
	rows     []row
}

// building guards gorgonia's own state, and any that a user's formula has.
var building sync.Mutex

func newFormulaBackend(k *simd.Kernels, s nn.Shape, own loss.Formula, whole bool) (_ backend, err error) {
	b := &formulaBackend{formula: own, own: own != nil, tapes: map[int]*tape{}}
	if own == nil {
		b.formula = loss.PPO
	}
	for range (tapeRows + nn.Rows - 1) / nn.Rows {
		b.forwards = append(b.forwards, newSIMDBackend(k, s))
	}
	if whole {
		b.whole, err = newWholeGraph(s, b.formula)
	} else {
		_, err = b.tape(1) // so that a faulty formula is found now
	}
	return b, err
}

// tape returns one with room for so many legal actions.
func (b *formulaBackend) tape(legal int) (*tape, error) {
	columns := 1 << bits.Len(uint(max(legal, 2)-1))
	if t := b.tapes[columns]; t != nil {
		return t, nil
	}
	building.Lock()
	defer building.Unlock()
	t := newTape(columns)
	t.Outputs = t.outputs()
	b.tapes[columns] = t
	return t, t.record(b.formula, t.Logits, t.P, t.LogP, t.ChosenLogP, t.Value)
}

func (b *formulaBackend) addGradient(grad, net *nn.Net, steps []sample, w Loss, scale float32) (sum lossSums, err error) {
	for some := range slices.Chunk(steps, tapeRows) {
		var t *tape
		if widest := b.forward(net, some); b.whole != nil {
			t, err = b.whole.tape, b.whole.addGradient(grad, net, b.rows, w, scale)
		} else if t, err = b.tape(widest); err == nil {
			err = cmp.Or(t.load(b.rows, true, w, scale, t.Outputs, t.Fixed), t.run())
		}
		if err != nil {
			return sum, err
		}
		for i, r := range b.rows {
			terms := w.differentiate(r.logits, r.value, r.sample, r.p, r.logP, 0)
			if b.own {
				terms.policy = float64(floats(t.each)[i])
			}
			sum.add(terms)
		}
		if b.whole == nil {
			b.backward(grad, net, t)
		}
	}
	return sum, nil
}

// forward fills in the rows, and returns the most legal actions that one has.
func (b *formulaBackend) forward(net *nn.Net, steps []sample) (widest int) {
	b.rows = b.rows[:0]
	for some := range slices.Chunk(steps, nn.Rows) {
		f := b.forwards[len(b.rows)/nn.Rows]
		f.forward(net, some)
		p, logP := f.p, f.logP
		for i, s := range some {
			logits, value := f.pass.Output(i)
			n := len(logits)
			b.rows, p, logP, widest = append(b.rows, row{s, logits, p[:n], logP[:n], value}), p[n:], logP[n:], max(widest, n)
		}
	}
	return widest
}

// backward takes the tape's derivatives back through the softmax and the network.
func (b *formulaBackend) backward(grad, net *nn.Net, t *tape) {
	at := func(derivative []float32, i int) float32 {
		if derivative == nil {
			return 0
		}
		return derivative[i]
	}
	byLogit, byP, byLogP := t.derivative(t.Logits), t.derivative(t.P), t.derivative(t.LogP)
	byChosen, byValue := t.derivative(t.ChosenLogP), t.derivative(t.Value)
	for i, r := range b.rows {
		first, sum := i*t.columns, at(byChosen, i)
		for j, p := range r.p {
			r.logits[j] = at(byLogP, first+j) + p*at(byP, first+j)
			sum += r.logits[j]
		}
		r.logits[r.Choice] += at(byChosen, i)
		for j, p := range r.p {
			r.logits[j] += at(byLogit, first+j) - p*sum
		}
		*r.value = at(byValue, i)
	}
	for _, f := range b.forwards[:(len(b.rows)+nn.Rows-1)/nn.Rows] {
		f.pass.Prepare(net)
		f.pass.Backward(grad, net)
	}
}
