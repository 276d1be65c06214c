// Package bench times the parts of the program on this machine.
package bench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/simd"
)

// Parts names what can be timed. All but the last take only seconds.
var Parts = []string{"env", "kernels", "inference", "training", "learning"}

// Options says what to time.
type Options struct {
	Games   []env.Game
	Parts   []string
	Time    time.Duration // for each figure; training takes four times as long
	Threads int           // for training; all else runs on one core
}

// Report holds the figures.
type Report struct {
	Processor string      `json:"processor"`
	Cores     int         `json:"cores"`
	Path      string      `json:"kernel_path"`
	Env       []Env       `json:"env"`
	Kernels   []Kernel    `json:"kernels"`
	Inference []Inference `json:"inference"`
	Training  []Training  `json:"training"`
	Learning  []Learning  `json:"learning"`
}

// Env is the speed of random play, with the observation and mask at each decision.
type Env struct {
	Game               string  `json:"game"`
	DecisionsPerSecond float64 `json:"decisions_per_second"`
}

// Run times each part in turn.
func Run(ctx context.Context, o Options) (*Report, error) {
	k, err := simd.Active()
	if err != nil {
		return nil, err
	}
	r := &Report{
		Processor: processor(), Cores: runtime.GOMAXPROCS(0), Path: k.Name(),
		Env: []Env{}, Kernels: []Kernel{}, Inference: []Inference{}, Training: []Training{}, Learning: []Learning{},
	}
	if slices.Contains(o.Parts, "kernels") {
		r.Kernels = timeKernels(ctx, k, o.Time)
	}
	for _, g := range o.Games {
		if slices.Contains(o.Parts, "env") {
			row, err := timeEnv(ctx, g, o.Time)
			if err != nil {
				return nil, err
			}
			r.Env = append(r.Env, row)
		}
		if slices.Contains(o.Parts, "inference") {
			rows, err := timeInference(ctx, g, o.Time)
			if err != nil {
				return nil, err
			}
			r.Inference = append(r.Inference, rows...)
		}
		if slices.Contains(o.Parts, "training") {
			row, err := timeTraining(ctx, g, 4*o.Time, o.Threads)
			if err != nil {
				return nil, err
			}
			r.Training = append(r.Training, row)
		}
		if slices.Contains(o.Parts, "learning") {
			row, err := timeLearning(ctx, g, o.Threads)
			if err != nil {
				return nil, err
			}
			r.Learning = append(r.Learning, row)
		}
	}
	return r, ctx.Err()
}

func processor() string {
	if name := cpuid.CPU.BrandName; name != "" {
		return name
	}
	return runtime.GOARCH
}

// rates calls each piece of work, which returns how much it did, for about the given time, and
// returns how much each does in a second. They take turns over five rounds, and the median
// counts, so that a hiccup of the machine does not favour one.
func rates(ctx context.Context, d time.Duration, works ...func() float64) []float64 {
	const rounds = 5
	samples := make([][rounds]float64, len(works))
	for round := range rounds {
		for i, work := range works {
			start, done := time.Now(), work()
			for time.Since(start) <= d/rounds && ctx.Err() == nil {
				done += work()
			}
			samples[i][round] = done / max(time.Since(start), 1).Seconds()
		}
	}
	medians := make([]float64, len(works))
	for i, s := range samples {
		slices.Sort(s[:])
		medians[i] = s[rounds/2]
	}
	return medians
}

func timeEnv(ctx context.Context, g env.Game, d time.Duration) (_ Env, err error) {
	var chance env.Rand
	spec := g.Spec()
	table, view, observation := g.NewState(), g.NewView(), make([]float32, spec.ObservationSize())
	speed := rates(ctx, d, func() (decisions float64) {
		for range 100 {
			n, failed := env.Playout(table, view, &chance, func() { view.Encode(observation) })
			decisions, err = decisions+float64(n), cmp.Or(err, failed)
		}
		return decisions
	})
	return Env{spec.ID, speed[0]}, err
}

var referenceHidden = []int{128, 128}

func newRand() *rand.Rand { return rand.New(new(env.Rand)) }
