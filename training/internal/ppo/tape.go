package ppo

import (
	"errors"
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/loss"
)

// tapeRows is how many steps a tape takes at once, which is more than most shards have. Fewer are
// padded with rows of weight 0.
const tapeRows = 4*nn.Rows + nn.Rows/2

// tape is a formula as a gorgonia graph, with the inputs that say what happened.
type tape struct {
	loss.Steps
	graph   *gorgonia.ExprGraph
	machine gorgonia.VM
	columns int
	weight  loss.Node
	each    gorgonia.Value     // the loss of each step
	used    map[loss.Node]bool // by the formula
	wanted  gorgonia.Nodes     // those of them that get a derivative
}

// newTape leaves the outputs to the caller, who then calls record.
func newTape(columns int) *tape {
	t := &tape{graph: gorgonia.NewGraph(), columns: columns}
	t.Steps = loss.Steps{
		Fixed: t.outputs(), Legal: t.matrix(), Chosen: t.matrix(), Action: t.matrix(), LogMagnet: t.matrix(),
		OldLogP: t.vector(), OldValue: t.vector(), Advantage: t.vector(), Return: t.vector(),
		Clip: t.input(), ValueWeight: t.input(), Entropy: t.input(), Barrier: t.input(), Magnet: t.input(), Done: t.input(),
	}
	t.weight = t.vector()
	return t
}

func (t *tape) outputs() loss.Outputs {
	return loss.Outputs{Logits: t.matrix(), P: t.matrix(), LogP: t.matrix(), ChosenLogP: t.vector(), Value: t.vector()}
}

func (t *tape) matrix() loss.Node { return t.input(tapeRows, t.columns) }
func (t *tape) vector() loss.Node { return t.input(tapeRows) }

// input returns a node of zeros. Gorgonia would merge nodes that had one name.
func (t *tape) input(dims ...int) loss.Node {
	name := gorgonia.WithName(fmt.Sprint("input", len(t.graph.AllNodes())))
	if len(dims) == 0 {
		return gorgonia.NewScalar(t.graph, tensor.Float32, name, gorgonia.WithValue(float32(0)))
	}
	return gorgonia.NewTensor(t.graph, tensor.Float32, len(dims), name, gorgonia.WithShape(dims...), gorgonia.WithInit(gorgonia.Zeroes()))
}

// record adds the formula, and its derivatives by those of the nodes that it depends on.
func (t *tape) record(f loss.Formula, by ...loss.Node) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("its formula cannot be built: %.400v", p)
		}
	}()
	each := f(&t.Steps)
	if each == nil || !each.IsVector() || !each.Shape().Eq(t.weight.Shape()) {
		return errors.New("its formula must give a vector, with the loss of each step: RowSum makes one of a matrix")
	}
	total := gorgonia.Must(gorgonia.Sum(loss.Mul(each, t.weight)))
	t.used = map[loss.Node]bool{}
	for _, n := range t.graph.ExactSubgraphRoots(total).AllNodes() {
		t.used[n] = true
	}
	for _, n := range by {
		if t.used[n] {
			t.wanted = append(t.wanted, n)
		}
	}
	if len(t.wanted) == 0 {
		return errors.New("its formula uses none of the network's outputs, so there is nothing to learn")
	}
	gorgonia.Read(each, &t.each)
	if _, err := gorgonia.Grad(total, t.wanted...); err != nil {
		return fmt.Errorf("its formula has no derivative; to compare outputs, take those in Fixed: %.400w", err)
	}
	t.machine = gorgonia.NewTapeMachine(t.graph, gorgonia.BindDualValues(t.wanted...))
	return nil
}

func floats(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }

// row is a step, and what the network makes of it now.
type row struct {
	sample
	logits, p, logP []float32
	value           *float32
}

// load sets the inputs that the formula uses, and these outputs. A step's j'th legal action has the
// column j if the tape is narrow, and else that of its number.
func (t *tape) load(rows []row, narrow bool, w Loss, scale float32, outputs ...loss.Outputs) error {
	vector := func(n loss.Node, of func(r *row) float32) {
		for i := 0; i < tapeRows && t.used[n]; i++ {
			floats(n.Value())[i] = of(&rows[min(i, len(rows)-1)])
		}
	}
	matrix := func(n loss.Node, of func(r *row, j int) float32) {
		if !t.used[n] {
			return
		}
		cells := floats(n.Value())
		clear(cells)
		for i := range tapeRows {
			r := &rows[min(i, len(rows)-1)]
			for j, a := range r.Legal() {
				if narrow {
					a = int32(j)
				}
				cells[i*t.columns+int(a)] = of(r, j)
			}
		}
	}
	for _, o := range outputs {
		matrix(o.Logits, func(r *row, j int) float32 { return r.logits[j] })
		matrix(o.P, func(r *row, j int) float32 { return r.p[j] })
		matrix(o.LogP, func(r *row, j int) float32 { return r.logP[j] })
		vector(o.ChosenLogP, func(r *row) float32 { return r.logP[r.Choice] })
		vector(o.Value, func(r *row) float32 { return *r.value })
	}
	matrix(t.Legal, func(*row, int) float32 { return 1 })
	matrix(t.Chosen, func(r *row, j int) float32 { return oneIf(j == int(r.Choice)) })
	matrix(t.Action, func(r *row, j int) float32 { return float32(r.Legal()[j]) })
	if rows[0].magnet != nil {
		matrix(t.LogMagnet, func(r *row, j int) float32 { return r.magnet[j] })
	}
	vector(t.OldLogP, func(r *row) float32 { return r.LogProbability })
	vector(t.OldValue, func(r *row) float32 { return r.Value })
	vector(t.Advantage, func(r *row) float32 { return r.Advantage })
	vector(t.Return, func(r *row) float32 { return r.Return })
	for i := range tapeRows {
		floats(t.weight.Value())[i] = scale * oneIf(i < len(rows))
	}
	return errors.Join(
		gorgonia.Let(t.Clip, w.Clip), gorgonia.Let(t.ValueWeight, w.Value), gorgonia.Let(t.Entropy, w.Entropy),
		gorgonia.Let(t.Barrier, w.Barrier), gorgonia.Let(t.Magnet, w.Magnet), gorgonia.Let(t.Done, w.Done),
	)
}

func oneIf(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

// run works out the loss of each step and the derivatives, which the last run's no longer count in.
func (t *tape) run() error {
	for _, n := range t.wanted {
		clear(t.derivative(n)) // the machine adds to it
	}
	t.machine.Reset()
	if err := t.machine.RunAll(); err != nil {
		return fmt.Errorf("running the gorgonia graph: %.400w", err)
	}
	return nil
}

// derivative returns that of the loss by an input, or nil if it does not depend on that.
func (t *tape) derivative(n loss.Node) []float32 {
	if d, err := n.Grad(); err == nil && d != nil && t.used[n] {
		return floats(d)
	}
	return nil
}
