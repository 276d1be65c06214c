//go:build unix

package cluster

import (
	"log/slog"
	"syscall"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/sweep"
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

// processorTime ends the process, and returns what it used.
func (p *process) processorTime() time.Duration {
	p.kill()
	return p.ProcessState.UserTime() + p.ProcessState.SystemTime()
}

// BenchmarkCost gives, for each kind of job, the processor time that
// it takes without a cluster, and in the worker, the command and the server of one; and the bytes
// into and out of the command.
func BenchmarkCost(b *testing.B) {
	trials := write(b, []byte(`{"config": {"game": "trash", "steps": "50k", "eval.points": 0, "eval.final_games": 0},
		"vary": {"ppo.learning_rate": [1e-3, 2e-3]}, "seeds": [1, 2, 3, 4]}`))
	match := func(game string, games int, names ...string) func(remote.Runner) {
		return func(r remote.Runner) {
			m := matchOf(game, games, names...)
			m.Threads, m.Remote = 1, r
			must(arena.Play(b.Context(), m))
		}
	}
	train := func(steps int64, replicas int) func(remote.Runner) {
		c := must(configs.For("war"))
		c.Steps, c.Replicas, c.Threads, c.Eval, c.CheckpointEvery = steps, replicas, 1, training.EvalConfig{Games: 1}, time.Hour
		return func(r remote.Runner) {
			must(training.Run(b.Context(), c, training.Options{Dir: b.TempDir(), Remote: r}))
		}
	}
	kinds := []struct {
		name string
		run  func(remote.Runner)
	}{
		{"quick_match", match("trash", 1e6, "trained", "simple")},
		{"match", match("war", 1e6, "simple", "expert")},
		{"rollout", train(500_000, 1)},
		{"round", train(8e6, 8)},
		{"trial", func(r remote.Runner) {
			o := sweep.Options{Dir: b.TempDir(), Threads: 1, Remote: r}
			must(sweep.Run(b.Context(), trials, o))
		}},
	}
	for _, kind := range kinds {
		b.Run(kind.name, func(b *testing.B) {
			s := serve(b, 0)
			c := must(Open(b.Context(), Config{URL: s.url, Log: slog.New(slog.DiscardHandler)}))
			defer c.Close()
			worker := startProcess(b, "worker", nil, s.url)
			var local, command time.Duration
			for b.Loop() {
				local += timed(func() { kind.run(nil) })
				command += timed(func() { kind.run(c) })
			}
			jobs, traffic := float64(must(c.js.Stream(b.Context(), streamName)).CachedInfo().State.LastSeq), c.conn.Stats()
			c.Close()
			for name, d := range map[string]time.Duration{
				"local": local, "command": command, "worker": worker.processorTime(), "server": s.processorTime(),
			} {
				b.ReportMetric(d.Seconds()*1000/jobs, name+"-ms/job")
			}
			b.ReportMetric(float64(traffic.OutBytes)/jobs, "out-B/job")
			b.ReportMetric(float64(traffic.InBytes)/jobs, "in-B/job")
			b.ReportMetric(jobs/float64(b.N), "jobs/op")
		})
	}
}
