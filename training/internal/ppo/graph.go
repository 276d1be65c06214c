package ppo

import (
	"fmt"
	"math"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/trashgym/trashgym/internal/nn"
)

// graphRows is how many steps the graph takes at once. Fewer are padded with rows of weight 0.
const graphRows = 256

// graphInputs is what graphLoss may use.
type graphInputs struct {
	legal, chosen, logMagnet                                      node // matrices
	logProbability, advantage, target                             node
	clip, valueWeight, entropyWeight, barrierWeight, magnetWeight node // scalars
}

// graphParts holds, for each step, what the metrics are made of.
type graphParts struct{ objective, valueLoss, entropy, logRatio node }

// graphBackend feeds steps and weights to a gorgonia graph.
type graphBackend struct {
	graph   *gorgonia.ExprGraph
	machine gorgonia.VM
	graphInputs
	observation, weight                     node
	params                                  gorgonia.Nodes // in the order of parts
	objective, valueLoss, entropy, logRatio gorgonia.Value
}

// parts cuts a network into the pieces that are nodes of the graph.
func parts(n *nn.Net) [][]float32 {
	var all [][]float32
	for _, l := range n.Trunk {
		all = append(all, l.W.Data, l.B)
	}
	return append(all, n.Head.W.Top(n.Actions).Data, n.Head.B[:n.Actions], n.Head.W.Row(n.Actions), n.Head.B[n.Actions:])
}

func newGraphBackend(s nn.Shape) (_ backend, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("building the gorgonia graph: %v", p)
		}
	}()
	b := &graphBackend{graph: gorgonia.NewGraph()}
	b.observation, b.weight = b.input(graphRows, s.Inputs), b.input(graphRows)
	b.graphInputs = graphInputs{
		legal: b.input(graphRows, s.Actions), chosen: b.input(graphRows, s.Actions), logMagnet: b.input(graphRows, s.Actions),
		logProbability: b.input(graphRows), advantage: b.input(graphRows), target: b.input(graphRows),
		clip: b.input(), valueWeight: b.input(), entropyWeight: b.input(), barrierWeight: b.input(), magnetWeight: b.input(),
	}
	logits, value := b.network(nn.New(s))
	loss, seen := graphLoss(logits, value, &b.graphInputs)
	gorgonia.Read(seen.objective, &b.objective)
	gorgonia.Read(seen.valueLoss, &b.valueLoss)
	gorgonia.Read(seen.entropy, &b.entropy)
	gorgonia.Read(seen.logRatio, &b.logRatio)
	if _, err := gorgonia.Grad(gorgonia.Must(gorgonia.Sum(mul(loss, b.weight))), b.params...); err != nil {
		return nil, fmt.Errorf("differentiating the gorgonia graph: %w", err)
	}
	b.machine = gorgonia.NewTapeMachine(b.graph, gorgonia.BindDualValues(b.params...))
	return b, nil
}

// input returns a node of zeros. Gorgonia would merge nodes that had one name.
func (b *graphBackend) input(dims ...int) node {
	name := gorgonia.WithName(fmt.Sprint("input", len(b.graph.AllNodes())))
	if len(dims) == 0 {
		return gorgonia.NewScalar(b.graph, tensor.Float32, name, gorgonia.WithValue(float32(0)))
	}
	return gorgonia.NewTensor(b.graph, tensor.Float32, len(dims), name, gorgonia.WithShape(dims...), gorgonia.WithInit(gorgonia.Zeroes()))
}

func (b *graphBackend) network(like *nn.Net) (logits, value node) {
	param := func(dims ...int) node {
		b.params = append(b.params, b.input(dims...))
		return b.params[len(b.params)-1]
	}
	h := b.observation
	for _, l := range like.Trunk {
		h = relu(addToRows(matMul(h, param(l.W.Rows, l.W.Cols)), param(1, l.W.Cols)))
	}
	width := like.Head.W.Cols
	logits = addToRows(matMul(h, gorgonia.Must(gorgonia.Transpose(param(like.Actions, width)))), param(1, like.Actions))
	value = rowSum(addToRows(matMul(h, param(width, 1)), param(1, 1)))
	return logits, value
}

func floats(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }

func (b *graphBackend) addGradient(grad, net *nn.Net, steps []sample, loss Loss, scale float32) (t tally, _ error) {
	for i, part := range parts(net) {
		copy(floats(b.params[i].Value()), part)
	}
	for rows := range slices.Chunk(steps, graphRows) {
		if err := b.load(rows, loss, scale); err != nil {
			return t, err
		}
		b.machine.Reset()
		if err := b.machine.RunAll(); err != nil {
			return t, fmt.Errorf("running the gorgonia graph: %w", err)
		}
		for i, part := range parts(grad) {
			g, err := b.params[i].Grad()
			if err != nil {
				return t, err
			}
			for j, x := range floats(g) {
				part[j] += x
			}
			clear(floats(g)) // the machine adds to it
		}
		for i := range rows {
			t.add(b.tally(i, loss))
		}
	}
	return t, nil
}

func (b *graphBackend) load(rows []sample, loss Loss, scale float32) error {
	for n, x := range map[node]float32{
		b.clip: loss.Clip, b.valueWeight: loss.Value, b.entropyWeight: loss.Entropy, b.barrierWeight: loss.Barrier, b.magnetWeight: loss.Magnet,
	} {
		if err := gorgonia.Let(n, x); err != nil {
			return err
		}
	}
	blank := func(n node) []float32 {
		clear(floats(n.Value()))
		return floats(n.Value())
	}
	observation, legal, chosen, logMagnet := blank(b.observation), blank(b.legal), blank(b.chosen), blank(b.logMagnet)
	logProbability, advantage, target, weight := blank(b.logProbability), blank(b.advantage), blank(b.target), blank(b.weight)
	inputs, actions := len(observation)/graphRows, len(legal)/graphRows
	for i := range graphRows {
		s := rows[min(i, len(rows)-1)]
		if i < len(rows) {
			weight[i] = scale
		}
		for j, col := range s.Features.Index {
			observation[i*inputs+int(col)] = s.Features.Value[j]
		}
		for j, a := range s.Legal() {
			legal[i*actions+int(a)] = 1
			if s.magnet != nil {
				logMagnet[i*actions+int(a)] = s.magnet[j]
			}
		}
		chosen[i*actions+int(s.Legal()[s.Choice])] = 1
		logProbability[i], advantage[i], target[i] = s.LogProbability, s.Advantage, s.Return
	}
	return nil
}

func (b *graphBackend) tally(row int, loss Loss) tally {
	at := func(v gorgonia.Value) float64 { return float64(floats(v)[row]) }
	ratio := math.Exp(at(b.logRatio))
	t := tally{policy: -at(b.objective), value: at(b.valueLoss), entropy: at(b.entropy), kl: ratio - 1 - at(b.logRatio)}
	if math.Abs(ratio-1) > float64(loss.Clip) {
		t.clipped = 1
	}
	return t
}
