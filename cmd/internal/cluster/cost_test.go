//go:build unix

package cluster

import (
	"context"
	"log/slog"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/cmd/internal/sweep"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/training"
)

func processorTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // it fails only for bad arguments
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

func timed(f func()) time.Duration {
	start := processorTime()
	f()
	return processorTime() - start
}

// stopwatch adds up the processor time from the first job of each batch to the discarding of its weights.
type stopwatch struct {
	remote.Runner
	begin        sync.Once
	start, total time.Duration
}

func (s *stopwatch) Run(ctx context.Context, job remote.Job) ([]byte, error) {
	s.begin.Do(func() { s.start = processorTime() })
	return s.Runner.Run(ctx, job)
}

func (s *stopwatch) Discard(a *remote.Attachment) {
	s.Runner.Discard(a)
	s.begin, s.total = sync.Once{}, s.total+processorTime()-s.start
}

// processorTime ends the process, and returns what it used.
func (p *process) processorTime() time.Duration {
	p.kill()
	return p.ProcessState.UserTime() + p.ProcessState.SystemTime()
}

// BenchmarkCost gives the figures of docs/cluster.md: for each kind of job, the processor time that
// it takes without a cluster, and in the worker, the command and the server of one; and the bytes
// into and out of the command. What a command does itself either way, like learning, is "serial",
// but for the measuring of a trial, which goes on while others are trained.
func BenchmarkCost(b *testing.B) {
	config := must(configs.For("trash"))
	config.Steps, config.Threads, config.Eval = 500_000, 1, training.EvalConfig{Games: 1}
	trained := must(training.Run(b.Context(), config, training.Options{Dir: b.TempDir()})).Policy
	trials := write(b, []byte(`{"config": {"game": "trash", "steps": "50k", "eval.points": 0, "eval.final_games": 0},
		"vary": {"ppo.learning_rate": [1e-3, 2e-3]}, "seeds": [1, 2, 3, 4]}`))

	match := func(matches, games int, names ...string) func(remote.Runner) time.Duration {
		return func(r remote.Runner) time.Duration {
			m := matchOf(config.Game, games, names...)
			m.Threads, m.Remote = 1, r
			for range matches {
				must(arena.Play(b.Context(), m))
			}
			return 0
		}
	}
	rollouts := func(steps int64, opponents ...string) func(remote.Runner) time.Duration {
		config := config
		config.Steps, config.League.Opponents = steps, opponents
		return func(r remote.Runner) time.Duration {
			sending := &stopwatch{Runner: r}
			if r != nil {
				r = sending
			}
			all := timed(func() { must(training.Run(b.Context(), config, training.Options{Dir: b.TempDir(), Remote: r})) })
			return all - sending.total
		}
	}
	kinds := []struct {
		name string
		run  func(remote.Runner) (serial time.Duration)
	}{
		{"smallest", match(50, 128, "random", "random")},
		{"match", match(1, 1<<18, trained, "simple")},
		{"search_match", match(1, 512, "search", "simple")},
		{"rollout", rollouts(config.Steps)},
		{"search_rollout", rollouts(4000, "search")},
		{"trial", func(r remote.Runner) time.Duration {
			o := sweep.Options{Threads: 1, Remote: r}
			must(must(sweep.Read(b.Context(), trials, b.TempDir(), slog.Default())).Run(b.Context(), o))
			return 0
		}},
	}
	for _, kind := range kinds {
		b.Run(kind.name, func(b *testing.B) {
			s := serve(b, 0)
			c := must(Open(b.Context(), Config{URL: s.url, Log: slog.New(slog.DiscardHandler)}))
			defer c.Close()
			worker := startProcess(b, "worker", nil, s.url)
			var local, command, serial time.Duration
			for b.Loop() {
				local += timed(func() { kind.run(nil) })
				command += timed(func() { serial += kind.run(c) })
			}
			jobs, traffic := float64(must(c.js.Stream(b.Context(), streamName)).CachedInfo().State.LastSeq), c.conn.Stats()
			c.Close()
			for name, d := range map[string]time.Duration{
				"local": local - serial, "serial": serial, "command": command - serial, "worker": worker.processorTime(), "server": s.processorTime(),
			} {
				b.ReportMetric(d.Seconds()*1000/jobs, name+"-ms/job")
			}
			b.ReportMetric(float64(traffic.OutBytes)/jobs, "out-B/job")
			b.ReportMetric(float64(traffic.InBytes)/jobs, "in-B/job")
			b.ReportMetric(jobs/float64(b.N), "jobs/op")
		})
	}
}
