package optim

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
)

// A centred network on inputs with any offset must learn just as a plain one does on inputs whose mean is 0.
func TestCentringIsAsIfTheMeanWereTakenOff(t *testing.T) {
	const inputs, offset = 6, 3
	team, rng := parallel.New(1), rand.New(rand.NewPCG(1, 0))
	defer team.Close()
	start := nn.Random(nn.Shape{Inputs: inputs, Hidden: []int{16}, Actions: 1}, rng)
	learn := func(k *simd.Kernels, offset float32, centred bool) (values []float64) {
		batch, net, pass := make([]nn.Input, 1<<inputs), start.Clone(), nn.NewPass(k, start.Shape)
		for col := range inputs {
			for i := range batch {
				f := &batch[i].Features
				f.Index, f.Value = append(f.Index, int32(col)), append(f.Value, offset+float32(i>>col&1)-0.5)
				batch[i].Outputs = []int32{1}
			}
			for unit, w := range net.Trunk[0].W.Row(col) { // so that all begin as the same function
				net.Trunk[0].B[unit] -= offset * w
			}
		}
		d := New(Machine{k, team}, "adam", net)
		if centred {
			d.Center(len(batch), func(i int) simd.Sparse { return batch[i].Features })
		}
		for range 5 {
			_, err := d.Step(Settings{LearningRate: 0.02, Beta1: 0.9, Beta2: 0.99}, func(_, _, _ int, grad *Gradient) error {
				pass.Prepare(net)
				pass.Forward(net, batch)
				values = values[:0]
				for i := range batch {
					_, value := pass.Output(i)
					values = append(values, float64(*value))
					*value -= float32(i % 3)
				}
				pass.Backward(grad.Net, net)
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		return values
	}
	for _, k := range simd.Paths() {
		want := learn(k, 0, false)
		for _, centred := range []bool{true, false} {
			if gap := floats.Distance(learn(k, offset, centred), want, math.Inf(1)); gap < 1e-3 != centred {
				t.Errorf("%s: with centring %t, the values are off by %g", k.Name(), centred, gap)
			}
		}
	}
}
