//go:build unix

package cmd

import (
	"bufio"
	"cmp"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/training"
)

// With this variable set, the test binary is the program.
const asProgram = "TEST_AS_TRASHGYM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		Main()
	}
	cache, err := os.MkdirTemp("", "trashgym-test-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)                               //nolint:errcheck // It is only a temporary folder.
	if err := os.Setenv(cacheVariable, cache); err != nil { // so that no test meets the user's own
		panic(err)
	}
	m.Run()
}

// child is the program in a process of its own.
type child struct {
	*exec.Cmd
	t      *testing.T
	pipe   io.ReadCloser // its standard error
	stderr *bufio.Scanner
}

func startChild(t *testing.T, args ...string) *child {
	t.Helper()
	c := exec.CommandContext(t.Context(), os.Args[0], args...)
	c.Env = append(os.Environ(), asProgram+"=1", "TRASHGYM_LOG_LEVEL=debug")
	stderr, err := c.StderrPipe()
	if err = cmp.Or(err, c.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Wait() }) // the end of the test's context kills it
	return &child{c, t, stderr, bufio.NewScanner(stderr)}
}

// await reads standard error up to a phrase, and returns the rest of that line.
func (c *child) await(phrase string) string {
	c.t.Helper()
	var read []string
	for c.stderr.Scan() {
		if _, rest, found := strings.Cut(c.stderr.Text(), phrase); found {
			return rest
		}
		read = append(read, c.stderr.Text())
	}
	c.t.Fatalf("%q ended without saying %q:\n%s", c.Args, phrase, strings.Join(read, "\n"))
	return ""
}

func (c *child) signal(s os.Signal) {
	c.t.Helper()
	if err := c.Process.Signal(s); err != nil {
		c.t.Fatal(err)
	}
}

// status waits for the end. It is -1 if a signal killed the process.
func (c *child) status() int {
	_ = c.Wait() // its state tells how it ended
	return c.ProcessState.ExitCode()
}

// breakable is a run that saves after each of its many updates, and has every kind of state to save.
func breakable(dir string, steps int) []string {
	return tinyTrain("--out", dir, "--steps", strconv.Itoa(steps), "--set", "checkpoint_every=1ns",
		"--set", "league.past=0.3", "--set", "league.snapshots=4", "--set", "ppo.magnet=0.1", "--set", "ppo.average=0.2")
}

func TestInterruptSavesAndResumes(t *testing.T) {
	whole, broken := t.TempDir(), filepath.Join(t.TempDir(), "it's mine")
	trashgym(t, append(breakable(whole, 40_000), "--set", "checkpoint_every=1h")...).prints()

	run := startChild(t, append(breakable(broken, 40_000), "--set", "checkpoint_every=1h")...)
	run.await("msg=update")
	run.signal(os.Interrupt)
	if saved := run.await("Saved at "); strings.HasPrefix(saved, "0 ") {
		t.Errorf("it saved at %s", saved)
	}
	advice := run.await("  ")
	if status := run.status(); status != exitInterrupted {
		t.Fatalf("status %d", status)
	}
	_, args, _ := strings.Cut(advice, " train ")
	resume := exec.Command("sh", "-c", `"$0" train `+args, os.Args[0])
	resume.Env = run.Env
	if out, err := resume.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", advice, err, out)
	}
	samePolicy(t, whole, broken)
}

// TEST_KILLS=50 asks for more kills.
func TestKilledRunsResumeToTheSameWeights(t *testing.T) {
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("TEST_KILLS"), "3"))
	if err != nil {
		t.Fatal(err)
	}
	const steps = 12_000
	whole, rng := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	start := time.Now()
	trashgym(t, breakable(whole, steps)...).prints()
	length := time.Since(start)
	updates, _ := training.ReadMetrics(whole)

	for kills > 0 {
		broken := t.TempDir()
		run := startChild(t, breakable(broken, steps)...)
		run.await("msg=training")
		time.Sleep(time.Duration(rng.Float64() * float64(length)))
		run.signal(os.Kill)
		if run.status() == exitOK { // it was over already
			length = length * 3 / 4
			continue
		}
		kills--
		again := []string{"train", "--resume", "--out", broken}
		if _, err := os.Stat(filepath.Join(broken, training.ConfigFile)); err != nil { // it had not begun
			again = breakable(broken, steps)
		}
		trashgym(t, again...).prints()
		samePolicy(t, whole, broken)
		if lines, err := training.ReadMetrics(broken); len(lines) != len(updates) {
			t.Errorf("it has %d lines of metrics, not %d: %v", len(lines), len(updates), err)
		}
	}
}

func TestLiveRunKeepsItsFolderAndServesMetrics(t *testing.T) {
	dir := t.TempDir()
	run := startChild(t, tinyTrain("--out", dir, "--steps", "1B", "--metrics-addr", ":0")...)
	url := run.await("url=")
	run.await("msg=update")
	run.await("msg=update") // so the first has reached the metrics
	trashgym(t, "train", "--resume", "--out", dir).refuses(dir, "another")
	trashgym(t, tinyTrain("--out", dir)...).refuses(dir)

	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("it listens on %s", url)
	}
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "\ntrashgym_train_steps_total ") {
		t.Errorf("it serves\n%s", body)
	}
}

func TestEveryWayOfStoppingSaves(t *testing.T) {
	for name, stop := range map[string]func(*child){
		"a hang-up":     func(c *child) { c.signal(syscall.SIGHUP) },
		"timeout":       func(c *child) { c.signal(syscall.SIGTERM); c.signal(os.Interrupt) }, // two of one kind may arrive as one
		"a closed pipe": func(c *child) { _ = c.pipe.Close() },
	} {
		if name == "a hang-up" && signal.Ignored(syscall.SIGHUP) { // the child would ignore it too
			continue
		}
		dir := t.TempDir()
		run := startChild(t, tinyTrain("--out", dir, "--steps", "1B", "--set", "checkpoint_every=1h")...)
		run.await("msg=update")
		stop(run)
		go io.Copy(io.Discard, run.pipe) //nolint:errcheck // it only keeps the pipe from filling
		status := run.status()
		if p, err := policy.Load(filepath.Join(dir, training.PolicyFile)); err != nil || status != exitInterrupted || p.Info().Steps == 0 {
			t.Errorf("after %s the status is %d, and the steps were not saved: %v", name, status, err)
		}
	}
}

func TestSecondInterruptQuitsAtOnce(t *testing.T) {
	// A config that nobody finishes writing holds the command where it does not watch its context.
	pipe := filepath.Join(t.TempDir(), "config.yaml")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	run := startChild(t, "train", pipe)
	w, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once the command reads
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close() //nolint:errcheck // nothing was written
	run.signal(os.Interrupt)
	go func() {
		for range time.Tick(secondPress / 4) {
			if run.Process.Signal(os.Interrupt) != nil {
				return
			}
		}
	}()
	if status := run.status(); status != exitInterrupted {
		t.Errorf("status %d", status)
	}
}

func TestLibraryWarningsFollowTheLogFormat(t *testing.T) {
	run := startChild(t, tinyTrain("--resume", "--game", "trash", "--out", t.TempDir(), "--log-format", "json")...)
	run.await(`"level":"WARN","msg":"nothing has been saved here`)
}
