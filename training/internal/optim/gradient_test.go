package optim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
)

// The rows are 48 wide, so that some lie across two blocks.
func TestAStepPassesOverActionsThatWereNotLegal(t *testing.T) {
	team, rng := parallel.New(1), rand.New(rand.NewPCG(3, 0))
	defer team.Close()
	k := simd.Paths()[0]
	start := nn.Random(nn.Shape{Inputs: 100, Hidden: []int{48}, Actions: 700}, rng)
	sparse, dense, pass := New(Machine{k, team}, "adam", start.Clone()), New(Machine{k, team}, "adam", start.Clone()), nn.NewPass(k, start.Shape)
	step := func(d *Descent, legal [2][]int32) float64 {
		norm, err := d.Step(Settings{LearningRate: 0.01, Beta1: 0.9, Beta2: 0.99}, func(_, shard, _ int, grad *Gradient) error {
			in := nn.Input{Features: simd.Sparse{Index: []int32{3}, Value: []float32{1}}, Outputs: append(slices.Clone(legal[shard]), 700)}
			if grad.Use(&in); d == dense {
				copy(grad.used, slices.Repeat([]bool{true}, 701))
			}
			pass.Prepare(d.Net)
			pass.Forward(d.Net, []nn.Input{in})
			pass.Backward(grad.Net, d.Net) // of half the sum of the outputs' squares
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return norm
	}
	var legal [2][]int32
	for a := range int32(700) {
		if shard := rng.IntN(4); shard < 2 {
			legal[shard] = append(legal[shard], a)
		}
	}
	if a, b := step(sparse, legal), step(dense, legal); a < 0.9999*b || a > 1.0001*b || !slices.Equal(sparse.Net.Params, dense.Net.Params) {
		t.Errorf("the first step differs from one over all rows; the gradients have the lengths %g and %g", a, b)
	}
	before := sparse.Net.Clone()
	step(sparse, [2][]int32{legal[0], legal[0]})
	for a := range 700 {
		if moved := !slices.Equal(sparse.Net.Head.W.Row(a), before.Head.W.Row(a)); moved != slices.Contains(legal[0], int32(a)) {
			t.Fatalf("the weights of action %d moved: %t", a, moved)
		}
	}
}
