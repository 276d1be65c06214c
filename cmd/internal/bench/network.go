package bench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Kernel is the speed of one product of a 1024 x 128 x 128 layer, or of the yardstick "peak".
type Kernel struct {
	Name        string  `json:"name"`
	GFLOPS      float64 `json:"gflops"`
	ShareOfPeak float64 `json:"share_of_peak"`
}

// Inference is the speed of a 128,128 policy, from views to moves.
type Inference struct {
	Game               string  `json:"game"`
	Batch              int     `json:"batch"`
	DecisionsPerSecond float64 `json:"decisions_per_second"`
}

func timeKernels(ctx context.Context, k *simd.Kernels, d time.Duration) []Kernel {
	const rows, width, flops = 1024, 128, 2 * 1024 * 128 * 128
	rng := newRand()
	noise := func(rows int) simd.Matrix {
		m := simd.NewMatrix(rows, width)
		for i := range m.Data {
			m.Data[i] = float32(rng.NormFloat64()) // no zeros, which the portable path would skip
		}
		return m
	}
	x, y, dx, dy, w, wT, dw := noise(rows), noise(rows), noise(rows), noise(rows), noise(width), noise(width), noise(width)
	speeds := rates(ctx, d,
		func() float64 { return k.Peak(100_000) },
		func() float64 { k.Layer(y, x, w, w.Row(0)); return flops },
		func() float64 { k.Transpose(wT, w); k.InputGradient(dx, dy, wT, x); return flops },
		func() float64 { k.WeightGradient(dw, x, dy); return flops },
	)
	var all []Kernel
	for i, name := range []string{"peak", "forward", "input gradient", "weight gradient"} {
		all = append(all, Kernel{name, speeds[i] / 1e9, speeds[i] / speeds[0]})
	}
	return all
}

func timeInference(ctx context.Context, g env.Game, d time.Duration) (all []Inference, err error) {
	spec := g.Spec()
	shape := nn.Shape{Inputs: spec.ObservationSize(), Hidden: referenceHidden, Actions: len(spec.Actions)}
	p, err := policy.New(&policy.Model{Game: spec.ID, LayoutVersion: spec.LayoutVersion, Net: nn.Random(shape, newRand())})
	if err != nil {
		return nil, err
	}
	views, err := env.SampleViews(g, 1024)
	if err != nil {
		return nil, err
	}
	for _, batch := range []int{1, 64} {
		actions, rngs := make([]env.Action, batch), slices.Repeat([]*rand.Rand{newRand()}, batch)
		speed := rates(ctx, d, func() float64 {
			for chunk := range slices.Chunk(views, batch) {
				err = cmp.Or(err, p.ActBatch(ctx, actions, chunk, rngs))
			}
			return float64(len(views))
		})
		all = append(all, Inference{spec.ID, batch, speed[0]})
	}
	return all, err
}
