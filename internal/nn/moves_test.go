package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/simd"
)

// A loss of moves that are made of facts has the gradient that small changes to the weights show.
func TestTheGradientOfMovesMadeOfFacts(t *testing.T) {
	k, err := simd.Active()
	if err != nil {
		t.Fatal(err)
	}
	shape := Shape{Inputs: 4, Hidden: []int{8}, Actions: 5}
	net := Random(shape, rand.New(rand.NewPCG(1, 2)))
	net.ScaleLogits(100)
	e, pass := NewEncoder(k, shape, 0), NewPass(k, shape)
	copy(e.Observation, []float32{1, 0, 0.5, 2})
	e.Moves = Moves{simd.Sparse{Index: []int32{4, 1, 1, 0, 4}, Value: []float32{1, 0.5, 2, 1, 1}}, []int32{2, 2, 5}}
	inputs, weights := []Input{e.KeepMoves()}, []float32{0.3, 5, -0.7}
	loss := func() (sum float64) {
		pass.Forward(net, inputs)
		logits, value := pass.Output(0)
		for i, logit := range logits {
			sum += float64(weights[i] * logit)
		}
		return sum + float64(*value)
	}
	loss()
	logits, value := pass.Output(0)
	if logits[1] != 0 || !slices.Equal(inputs[0].Legal(), []int32{0, 1, 2}) {
		t.Errorf("the logits are %v, of the moves %v", logits, inputs[0].Legal())
	}
	copy(logits, weights)
	*value = 1
	grad := New(shape)
	pass.Prepare(net)
	pass.Backward(grad, net)
	const step = 1e-3
	for i, w := range net.Params {
		if w == 0 && i < net.HeadStart() {
			continue // padding, where a ReLU has its corner
		}
		net.Params[i] = w + step
		above := loss()
		net.Params[i] = w - step
		want := (above - loss()) / (2 * step)
		net.Params[i] = w
		if math.Abs(want-float64(grad.Params[i])) > 2e-3 {
			t.Errorf("weight %d: the gradient is %g, want %g", i, grad.Params[i], want)
		}
	}
}

func TestAResizedNetworkKeepsItsWeights(t *testing.T) {
	net := Random(Shape{Inputs: 3, Hidden: []int{5}, Actions: 2}, rand.New(rand.NewPCG(1, 2)))
	if back := net.Resized(7, 9).Resized(3, 2); !slices.Equal(back.Params, net.Params) {
		t.Error("there and back gives other weights")
	}
	critic, wider := Random(Shape{Inputs: 6, Hidden: []int{5}, Actions: 1}, rand.New(rand.NewPCG(1, 2))), New(Shape{8, []int{5}, 1})
	CopyResized(wider.Tensors(), critic.Tensors(), 3)
	if !slices.Equal(wider.Trunk[0].W.Row(4), critic.Trunk[0].W.Row(3)) || slices.Max(wider.Trunk[0].W.Row(3)) != 0 {
		t.Error("the second observation has not moved along")
	}
}
