//go:build unix

package cluster

import (
	"context"
	"log/slog"
	"syscall"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/cmd/internal/sweep"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/rollout"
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

// BenchmarkCost gives the figures of docs/cluster.md: for each kind of job, the processor time that
// it takes without a cluster, and in the worker, the command and the server of one; and the bytes
// into and out of the command. What a command does itself either way, like learning, is "serial",
// but for the measuring of a trial, which goes on while others are trained.
func BenchmarkCost(b *testing.B) {
	config := must(configs.For("trash"))
	config.Steps, config.Threads, config.Eval = 500_000, 1, training.EvalConfig{Games: 1}
	trained := must(training.Run(b.Context(), config, training.Options{Dir: b.TempDir()})).Policy
	game := must(env.New(config.Game, nil)).Spec()
	trials := write(b, []byte(`{"config": {"game": "trash", "steps": "50k", "eval.points": 0, "eval.final_games": 0},
		"vary": {"ppo.learning_rate": [1e-3, 2e-3]}, "seeds": [1, 2, 3, 4]}`))

	match := func(matches, games int, names ...string) func(*Client) time.Duration {
		return func(c *Client) time.Duration {
			m, refs := matchOf(game.ID, games, names...)
			if m.Threads = 1; c != nil {
				_ = c.Dispatch(&m, refs) // they run no command
			}
			for range matches {
				must(arena.Play(b.Context(), m))
			}
			return 0
		}
	}
	rollouts := func(steps int64, opponents ...string) func(*Client) time.Duration {
		config := config
		config.Steps, config.League.Opponents = steps, opponents
		return func(c *Client) time.Duration {
			ctx := b.Context()
			if c != nil {
				ctx = c.Rollouts(ctx)
			}
			var sending time.Duration
			if remote := rollout.RemoteOf(ctx); remote != nil {
				ctx = rollout.WithRemote(ctx, func(ctx context.Context, t *rollout.Tables, o map[string]*agents.Ref, j []rollout.Job, r []rollout.Result) (err error) {
					sending += timed(func() { err = remote(ctx, t, o, j, r) })
					return err
				})
			}
			all := timed(func() { must(training.Run(ctx, config, training.Options{Dir: b.TempDir()})) })
			return all - sending
		}
	}
	kinds := []struct {
		name string
		run  func(*Client) (serial time.Duration)
	}{
		{"smallest", match(50, 128, "random", "random")},
		{"match", match(1, 1<<18, trained, "simple")},
		{"search_match", match(1, 512, "search", "simple")},
		{"rollout", rollouts(config.Steps)},
		{"search_rollout", rollouts(4000, "search")},
		{"trial", func(c *Client) time.Duration {
			o := sweep.Options{Threads: 1}
			if c != nil {
				c.DispatchTrials(&o, game)
			}
			must(must(sweep.Read(trials, b.TempDir(), slog.Default())).Run(b.Context(), o))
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
