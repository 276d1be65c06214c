package optim

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
)

// fit teaches a value that is the small difference of inputs which move together, and returns the
// last mean squared error. The first input is never set.
func fit(t *testing.T, k *simd.Kernels, optimizer string, net *nn.Net) (loss float64) {
	t.Helper()
	team := parallel.New(1)
	defer team.Close()
	d, pass, rng := New(Machine{k, team}, optimizer, net), nn.NewPass(k, net.Shape), rand.New(rand.NewPCG(1, 0))
	const steps = 200
	for step := range steps {
		loss = 0
		_, err := d.Step(Settings{LearningRate: 0.01 * (1 - float64(step)/steps), Beta1: 0.9, Beta2: 0.99}, func(_, _, shards int, grad *Gradient) error {
			inputs, targets := make([]nn.Input, nn.Rows), make([]float32, nn.Rows)
			for i := range inputs {
				f, common := &inputs[i].Features, rng.Float32()
				for col := int32(1); int(col) < net.Inputs; col++ {
					own := rng.Float32() - 0.5
					f.Index, f.Value, targets[i] = append(f.Index, col), append(f.Value, 10*common+own), targets[i]+own*float32(col%2*2-1)
				}
				inputs[i].Outputs = []int32{1}
			}
			pass.Prepare(net)
			pass.Forward(net, inputs)
			for i, target := range targets {
				_, value := pass.Output(i)
				*value -= target
				loss += float64(*value**value) / float64(shards*nn.Rows)
			}
			pass.Backward(grad.Net, net)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return loss
}

func TestSOAPSeesThroughInputsThatMoveTogether(t *testing.T) {
	start := nn.Random(nn.Shape{Inputs: 11, Hidden: []int{16}, Actions: 1}, rand.New(rand.NewPCG(2, 0)))
	for _, k := range simd.Paths() {
		net := start.Clone()
		if soap, adam := fit(t, k, "soap", net), fit(t, k, "adam", start.Clone()); !(soap < adam/3) {
			t.Errorf("%s: SOAP leaves an error of %g, and Adam of %g", k.Name(), soap, adam)
		}
		if !slices.Equal(net.Trunk[0].W.Row(0), start.Trunk[0].W.Row(0)) {
			t.Errorf("%s: the weights of an input that is never set have moved", k.Name())
		}
	}
}

func TestABasisFindsTheEigenvectorsAndStaysOrthonormal(t *testing.T) {
	const n = 32
	k, b, x := simd.Paths()[0], newEigenbasis(n), simd.NewMatrix(2, n)
	for i := range n { // two directions at right angles, and a null space
		x.Row(0)[i], x.Row(1)[i] = 3, float32(i%2*2-1)
	}
	b.gather(k, x)
	for range 10 {
		b.refresh(k)
	}
	for i := range n {
		for j := range i + 1 {
			dot := 0.0
			for c, v := range b.vectors.Row(i) {
				dot += float64(v * b.vectors.Row(j)[c])
			}
			if i == j {
				dot--
			}
			if !(math.Abs(dot) < 1e-3) {
				t.Fatalf("vectors %d and %d are off by %g", i, j, dot)
			}
		}
	}
	first, second := b.vectors.Row(0), b.vectors.Row(1)
	if math.Abs(float64(first[0]*first[n-1])-1.0/n) > 1e-4 || math.Abs(float64(second[0]*second[n-1])+1.0/n) > 1e-4 {
		t.Errorf("the first vectors are %v and %v", first, second)
	}
}
