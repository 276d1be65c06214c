package ppo

import (
	"cmp"

	"gorgonia.org/gorgonia"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/loss"
)

// wholeGraph has the network in gorgonia too. It is slow, and is the oracle for the derivatives that are written by hand.
type wholeGraph struct {
	*tape
	observation loss.Node
	params      gorgonia.Nodes // in the order of parts
}

// parts cuts a network into the pieces that are nodes of the graph.
func parts(n *nn.Net) [][]float32 {
	var all [][]float32
	for _, l := range n.Trunk {
		all = append(all, l.W.Data, l.B)
	}
	return append(all, n.Head.W.Top(n.Actions).Data, n.Head.B[:n.Actions], n.Head.W.Row(n.Actions), n.Head.B[n.Actions:])
}

func newWholeGraph(s nn.Shape, f loss.Formula) (*wholeGraph, error) {
	building.Lock()
	defer building.Unlock()
	g, like := &wholeGraph{tape: newTape(s.Actions)}, nn.New(s)
	g.observation = g.input(tapeRows, s.Inputs)
	param := func(dims ...int) loss.Node {
		g.params = append(g.params, g.input(dims...))
		return g.params[len(g.params)-1]
	}
	affine := func(x, w, bias loss.Node) loss.Node {
		return gorgonia.Must(gorgonia.BroadcastAdd(gorgonia.Must(gorgonia.Mul(x, w)), bias, nil, []byte{0}))
	}
	h, width := g.observation, like.Head.W.Cols
	for _, l := range like.Trunk {
		h = loss.Relu(affine(h, param(l.W.Rows, l.W.Cols), param(1, l.W.Cols)))
	}
	g.Logits = loss.Mul(affine(h, gorgonia.Must(gorgonia.Transpose(param(s.Actions, width))), param(1, s.Actions)), g.Legal)
	g.Value = gorgonia.Must(gorgonia.Sum(affine(h, param(width, 1), param(1, 1)), 1))
	g.LogP = maskedLogSoftmax(g.Logits, g.Legal)
	g.P, g.ChosenLogP = loss.Mul(loss.Exp(g.LogP), g.Legal), loss.RowSum(loss.Mul(g.LogP, g.Chosen))
	return g, g.record(f, g.params...)
}

func maskedLogSoftmax(logits, legal loss.Node) loss.Node {
	less := func(a, byRow loss.Node) loss.Node {
		return loss.Mul(gorgonia.Must(gorgonia.BroadcastSub(a, byRow, nil, []byte{1})), legal)
	}
	masked := loss.Add(logits, loss.Mul(loss.Sub(legal, loss.Constant(1)), loss.Constant(1e30)))
	shifted := less(masked, gorgonia.Must(gorgonia.Max(masked, 1)))
	return less(shifted, loss.Log(loss.RowSum(loss.Mul(loss.Exp(shifted), legal))))
}

func (g *wholeGraph) addGradient(grad, net *nn.Net, rows []row, w Loss, scale float32) error {
	for i, part := range parts(net) {
		copy(floats(g.params[i].Value()), part)
	}
	observation := floats(g.observation.Value())
	clear(observation)
	for i, r := range rows {
		for j, col := range r.Features.Index {
			observation[i*net.Inputs+int(col)] = r.Features.Value[j]
		}
	}
	if err := cmp.Or(g.load(rows, false, w, scale, g.Fixed), g.run()); err != nil {
		return err
	}
	for i, part := range parts(grad) {
		for j, x := range g.derivative(g.params[i]) {
			part[j] += x
		}
	}
	return nil
}
