package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/training"
)

// command does some work, on a cluster unless r is nil, and returns all that came of it.
type command func(ctx context.Context, r remote.Runner) (string, error)

func matchOf(game string, games int, names ...string) arena.Match {
	m := arena.Match{Game: must(env.New(game, nil)), Games: games, Seed: 7}
	for _, name := range names {
		m.Entrants = append(m.Entrants, must(must(agents.Open(name)).Entrant(m.Game)))
	}
	return m
}

func evalOf(games int, names ...string) command {
	return func(ctx context.Context, r remote.Runner) (string, error) {
		m := matchOf("trash", games, names...)
		var record strings.Builder
		m.Record = func(game arena.Transcript) error {
			return json.NewEncoder(&record).Encode(game)
		}
		m.Remote = r
		result, err := arena.Play(ctx, m)
		return fmt.Sprintf("%s\n%s", must(json.Marshal(result)), &record), err
	}
}

// smallRun has self-play, snapshots, fixed opponents and two tables.
func smallRun(opponents ...string) training.Config {
	c := training.DefaultConfig("trash")
	c.Keep = 0
	c.Tables, c.Steps, c.Threads, c.Net.Hidden = []env.Rules{{"players": "2"}, {"players": "3"}}, 3000, 1, []int{16}
	c.Optimizer, c.Critic.Hidden = "adam", nil
	c.PPO.Batch, c.PPO.Minibatch, c.Eval = 512, 256, training.EvalConfig{Games: 1}
	c.League = training.LeagueConfig{Past: 0.5, Snapshots: 4, Opponents: opponents, OpponentShare: 0.5}
	return c
}

func trainOf(t testing.TB, config training.Config) command {
	return func(ctx context.Context, r remote.Runner) (_ string, err error) {
		summary, err := training.Run(ctx, config, training.Options{Dir: t.TempDir(), Remote: r})
		if err != nil {
			return "", err
		}
		return remote.Attach(must(os.ReadFile(summary.Policy))).Digest, nil
	}
}

func policyFile(t testing.TB) string {
	return modeltest.Write(t, filepath.Join(t.TempDir(), "policy.safetensors"), "trash", nil)
}

// expect starts the command on the cluster. What it returns waits for it, and compares.
func expect(t *testing.T, c *Client, run command, want string) (wait func()) {
	var done sync.WaitGroup
	ctx := patient(t)
	done.Go(func() {
		if got, err := run(ctx, c); err != nil || got != want {
			t.Errorf("on the cluster: %v\n%.300s\nlocally:\n%.300s", err, got, want)
		}
	})
	t.Cleanup(done.Wait)
	return done.Wait
}

// scene is a command, of which a worker is in the middle of a job.
type scene struct {
	server *testServer
	worker *process
	client *Client
	log    *logBook
}

func (s scene) awaitWorker(t *testing.T) {
	eventually(t, "a sign of life", func() bool { present, _ := s.client.Workers(); return present == 1 })
}

var faults = map[string]func(t *testing.T, s scene){
	"worker killed": func(t *testing.T, s scene) {
		s.awaitWorker(t)
		s.worker.kill()
		startProcess(t, "worker", nil, s.server.url)
		s.log.await(t, "lost a worker")
		if _, lost := s.client.Workers(); lost == 0 {
			t.Error("no worker counts as lost")
		}
	},
	"server killed and restarted": func(t *testing.T, s scene) {
		s.server.kill()
		s.log.await(t, "waiting for the NATS server")
		s.worker.openGate()
		s.server.start(t)
	},
	"server restarted without its store": func(t *testing.T, s scene) {
		s.server.kill()
		s.server.store = t.TempDir()
		s.server.start(t)
		s.worker.openGate()
	},
}

func TestResultsAreTheLocalOnesDespiteFaults(t *testing.T) {
	t.Parallel()
	file := policyFile(t)
	replicated := smallRun("gated", file)
	replicated.Replicas, replicated.Steps, replicated.Optimizer, replicated.Critic.Hidden, replicated.PPO.Minibatch = 2, 4000, "soap", []int{8}, 64
	for name, run := range map[string]command{
		"eval": evalOf(40, file+"@temperature=2", "gated"), "train": trainOf(t, smallRun("gated", file)), "replicas": trainOf(t, replicated),
	} {
		want := must(run(t.Context(), nil))
		var all sync.WaitGroup // they mostly wait, so more run at once than t.Parallel would let
		for fault, strike := range faults {
			all.Go(func() {
				t.Run(name+"/"+fault, func(t *testing.T) {
					s := scene{server: serve(t, smallPayload)}
					s.client, s.log = open(t, Config{URL: s.server.url})
					s.worker = startProcess(t, "gated worker", nil, s.server.url)
					defer expect(t, s.client, run, want)()
					s.worker.line()
					strike(t, s)
				})
			})
		}
		all.Wait()
	}
}

// leftovers returns the number of jobs, and of buckets, on the server.
func leftovers(t *testing.T, l *link) (jobs, buckets int) {
	for range l.js.ObjectStoreNames(t.Context()).Name() {
		buckets++
	}
	return int(must(l.js.Stream(t.Context(), streamName)).CachedInfo().State.Msgs), buckets
}

func TestCommandsShareAServerAndClearUp(t *testing.T) {
	t.Parallel()
	config := Config{URL: serve(t, smallPayload).url}
	startProcess(t, "worker", nil, config.URL)
	startProcess(t, "worker", nil, config.URL)
	var waits []func()
	var clients []*Client
	for _, run := range []command{evalOf(30, "random", "simple"), evalOf(30, "simple", "random"), trainOf(t, smallRun())} {
		c, _ := open(t, config)
		clients, waits = append(clients, c), append(waits, expect(t, c, run, must(run(t.Context(), nil))))
	}
	for _, wait := range waits {
		wait()
	}
	eventually(t, "only the tables and snapshots to be left", func() bool {
		return len(must(clients[2].store.List(t.Context()))) <= 1+smallRun().League.Snapshots
	})
	for _, c := range clients {
		c.Close()
	}
	observer, _ := logged(t, config)
	l := must(dial(t.Context(), observer))
	defer l.conn.Close()
	if jobs, buckets := leftovers(t, l); jobs+buckets > 0 {
		t.Errorf("%d jobs and %d buckets are left", jobs, buckets)
	}
}

func TestWithoutAWorkerACommandSaysSoAndCanBeStopped(t *testing.T) {
	t.Parallel()
	config := Config{URL: serve(t, smallPayload).url}
	observer, _ := open(t, config)
	ends := map[string]func(*Client){
		"interrupted":                  (*Client).Close,
		"killed, then another command": func(c *Client) { vanish(t, c, observer); next, _ := open(t, config); next.Close() },
		"killed, then a worker": func(c *Client) {
			vanish(t, c, observer)
			stop, log := work(t, config)
			log.await(t, "vanished")
			stop()
		},
	}
	for name, end := range ends {
		c, log := open(t, config)
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			defer interrupt()
			log.await(t, "no worker is connected")
			// On a slow machine that can come before there is anything to clear up.
			eventually(t, "a job to be queued", func() bool { jobs, _ := leftovers(t, observer.link); return jobs > 0 })
		}()
		if _, err := evalOf(6, policyFile(t), "random")(ctx, c); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		end(c)
		if jobs, buckets := leftovers(t, observer.link); jobs != 0 || buckets != 1 {
			t.Errorf("%s: %d jobs and %d buckets are left, with the observer's", name, jobs, buckets)
		}
	}
}

// vanish cuts a command off without clearing up, and waits until the server has noticed.
func vanish(t *testing.T, c, observer *Client) {
	c.stop()
	c.conn.Close()
	eventually(t, "the command to be gone", func() bool {
		_, err := observer.ask(t.Context(), c.id.subject(resultsPrefix, "0"), nil, testAckWait)
		return errors.Is(err, nats.ErrNoResponders)
	})
}

func TestALongJobIsNotHandedOutAgain(t *testing.T) {
	t.Parallel()
	s, run := serve(t, smallPayload), evalOf(40, "random", "gated")
	c, _ := open(t, Config{URL: s.url})
	slow := startProcess(t, "gated worker", nil, s.url)
	defer expect(t, c, run, must(run(t.Context(), nil)))()
	slow.line()
	stop, _ := work(t, Config{URL: s.url})
	eventually(t, "all other jobs to be done", func() bool { jobs, _ := leftovers(t, c.link); return jobs == 1 })
	sleep(t.Context(), 2*testAckWait)
	if jobs, _ := leftovers(t, c.link); jobs != 1 {
		t.Errorf("%d jobs are on the queue while one is in progress", jobs)
	}
	stop()
	eventually(t, "the other worker to leave", func() bool { present, _ := c.Workers(); return present == 1 })
	if _, lost := c.Workers(); lost != 0 {
		t.Error("a worker that left counts as lost")
	}
	slow.openGate()
}

func TestAnotherKernelPathIsWelcomeButReported(t *testing.T) {
	t.Parallel()
	if must(simd.Active()).Name() == "portable" {
		t.Skip("this processor has one kernel path")
	}
	c, log := open(t, Config{URL: Embedded})
	startProcess(t, "worker", []string{simd.Variable + "=portable"}, c.address)
	must(evalOf(10, policyFile(t), "random")(patient(t), c))
	if n := strings.Count(log.String(), "not bit-reproducible"); n != 1 {
		t.Errorf("the warning came %d times", n)
	}
}
