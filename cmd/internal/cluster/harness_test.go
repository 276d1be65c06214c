package cluster

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/training"
)

const (
	testAckWait = time.Second
	// roleVariable makes the test binary a server or a worker.
	roleVariable = "TRASHGYM_TEST_ROLE"
	// smallPayload is below the size of the tests' policies and results.
	smallPayload = 8 << 10
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// handlers are those of the worker command.
func handlers() remote.Handlers {
	all := arena.Handlers(agents.Unpack)
	maps.Copy(all, training.Handlers())
	maps.Copy(all, sweep.Handlers())
	return all
}

// gate, if set, holds up the agent "gated" in the middle of a job.
var gate func()

type gated struct{ env.Agent }

func (g gated) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if gate != nil {
		gate()
	}
	return g.Agent.Act(ctx, v, rng)
}

// failures counts the moves asked of the agent "faulty".
var failures atomic.Int64

type faulty struct{}

func (faulty) Act(context.Context, env.View, *rand.Rand) (env.Action, error) {
	failures.Add(1)
	panic("out of order")
}

func TestMain(m *testing.M) {
	agents.Register(agents.Definition{Name: "faulty", New: func(agents.Setup) (env.Agent, error) { return faulty{}, nil }})
	agents.Register(agents.Definition{Name: "gated", New: func(s agents.Setup) (env.Agent, error) {
		bot, err := bots.New(s.Game.Spec().ID, "random")
		return gated{bot}, err
	}})
	role := os.Getenv(roleVariable)
	if role == "" {
		m.Run()
		return
	}
	// A child ends with its standard input, and a line there opens the gate.
	ctx, stop := context.WithCancel(context.Background())
	opened := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			close(opened)
		}
		stop()
	}()
	switch role {
	case "server":
		options := &server.Options{Host: "127.0.0.1", Port: must(strconv.Atoi(os.Args[1])), JetStream: true, StoreDir: os.Args[2], NoSigs: true}
		options.MaxPayload = int32(must(strconv.Atoi(os.Args[3])))
		fmt.Println(must(startServer(options)).ClientURL())
		<-ctx.Done()
	case "node":
		fmt.Println(must(startServer(must(server.ProcessConfigFile(os.Args[1])))).ClientURL())
		<-ctx.Done()
	case "gated worker":
		var moves atomic.Int64
		gate = func() {
			if moves.Add(1) == 100 {
				fmt.Println("at the gate")
				<-opened
			}
		}
		fallthrough
	default:
		err := Work(ctx, Config{URL: os.Args[1], AckWait: testAckWait, Log: slog.Default()}, 1, handlers())
		if !errors.Is(err, context.Canceled) {
			panic(err)
		}
	}
}

// process is a server or worker in a process of its own.
type process struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func startProcess(t testing.TB, role string, variables []string, args ...string) *process {
	c := exec.Command(os.Args[0], args...)
	c.Env, c.Stderr = append(append(os.Environ(), roleVariable+"="+role), variables...), t.Output()
	p := &process{c, must(c.StdinPipe()), bufio.NewReader(must(c.StdoutPipe()))}
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended
	_ = p.Wait()
}

func (p *process) line() string { return strings.TrimSpace(must(p.stdout.ReadString('\n'))) }

func (p *process) openGate() { must(fmt.Fprintln(p.stdin)) }

// testServer is a real server on loopback.
type testServer struct {
	*process
	url, store string
	payload    int
}

func serve(t testing.TB, payload int) *testServer {
	s := &testServer{url: "nats://127.0.0.1:0", store: t.TempDir(), payload: payload}
	s.start(t)
	return s
}

// start starts the server, on the port that it had before if it had one.
func (s *testServer) start(t testing.TB) {
	port := must(url.Parse(s.url)).Port()
	if port == "0" {
		port = strconv.Itoa(server.RANDOM_PORT)
	}
	s.process = startProcess(t, "server", nil, port, s.store, strconv.Itoa(s.payload))
	s.url = s.line()
}

// logBook keeps what is logged.
type logBook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBook) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBook) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (b *logBook) await(t *testing.T, phrase string) {
	t.Helper()
	eventually(t, "the log to say "+phrase, func() bool { return strings.Contains(b.String(), phrase) })
}

// logged returns c with the tests' short wait, and a log.
func logged(t testing.TB, c Config) (Config, *logBook) {
	book := new(logBook)
	c.AckWait, c.Log = testAckWait, slog.New(slog.NewTextHandler(book, &slog.HandlerOptions{Level: slog.LevelDebug}))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(book)
		}
	})
	return c, book
}

func open(t testing.TB, c Config) (*Client, *logBook) {
	t.Helper()
	c, book := logged(t, c)
	client, err := Open(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client, book
}

// work runs a worker in this process, until the function that it returns is called or the test ends.
func work(t *testing.T, c Config) (stop func(), _ *logBook) {
	c, book := logged(t, c)
	ctx, cancel := context.WithCancel(t.Context())
	var done sync.WaitGroup
	done.Go(func() {
		if err := Work(ctx, c, 1, handlers()); !errors.Is(err, context.Canceled) {
			t.Errorf("the worker ended with %v", err)
		}
	})
	stop = func() { cancel(); done.Wait() }
	t.Cleanup(stop)
	return stop, book
}

const patience = 3 * time.Minute

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for ctx := patient(t); !holds(); {
		if !sleep(ctx, 10*time.Millisecond) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error is %v; want one with %q", err, phrase)
		}
	}
}
