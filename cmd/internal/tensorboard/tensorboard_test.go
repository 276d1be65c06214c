//go:build bindings

package tensorboard_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/trashgym/trashgym/cmd/internal/tensorboard"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// session resumes a run that has saved so many updates, and goes on to the last. Each update is one step.
func session(t *testing.T, run string, saved, last int64) {
	var metrics []byte
	for step := range saved {
		metrics = fmt.Appendf(metrics, `{"version":1,"steps":%d}`+"\n", step+1)
	}
	check(t, os.WriteFile(filepath.Join(run, training.MetricsFile), metrics, 0o644))
	w, err := tensorboard.Start(run)
	check(t, err)
	for step := saved + 1; step <= last; step++ {
		check(t, w.Update(training.Metrics{Steps: step}))
	}
	check(t, w.Close())
}

// serve starts TensorBoard on loopback, and returns its address.
func serve(t *testing.T, run string, fast bool) string {
	server := exec.CommandContext(t.Context(), testenv.Python(t, "tensorboard"), "-m", "tensorboard.main",
		"--logdir", run, "--host=127.0.0.1", "--port=0", "--reload_interval=1", fmt.Sprint("--load_fast=", fast))
	log, err := server.StderrPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // it is killed
	address := regexp.MustCompile(`TensorBoard .* at (http://127.0.0.1:\d+)`)
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said = append(said, lines.Text())
		if match := address.FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
	}
	t.Fatalf("TensorBoard ended: %q", said)
	return ""
}

// await waits for a curve to reach the last step, and checks that it has each step once.
func await(t *testing.T, address string, last int) {
	t.Helper()
	var steps, want []int
	for step := range last {
		want = append(want, step+1)
	}
	for tries := 0; tries < 300 && !slices.Contains(steps, last); tries++ {
		time.Sleep(100 * time.Millisecond)
		response, err := http.Get(address + "/data/plugin/scalars/scalars?run=.&tag=train/kl")
		check(t, err)
		var points [][3]float64
		_ = json.NewDecoder(response.Body).Decode(&points) // until the run is loaded, the answer is an error
		check(t, response.Body.Close())
		steps = nil
		for _, point := range points {
			steps = append(steps, int(point[1]))
		}
	}
	if !slices.Equal(steps, want) {
		t.Fatalf("the curve has the steps %v, want %v", steps, want)
	}
}

func TestAnOpenTensorBoardFollowsAResumedRun(t *testing.T) {
	for _, fast := range []bool{false, true} {
		t.Run(fmt.Sprint("load_fast=", fast), func(t *testing.T) {
			t.Parallel()
			run := t.TempDir()
			session(t, run, 2, 3)
			address := serve(t, run, fast)
			await(t, address, 3)

			session(t, run, 3, 6)
			await(t, address, 6)

			session(t, run, 4, 4) // killed two updates after a save, and again at once
			session(t, run, 4, 8)
			await(t, address, 8)

			files, err := filepath.Glob(filepath.Join(run, "events.*"))
			check(t, err)
			newest, err := os.ReadFile(slices.Max(files))
			check(t, err)
			check(t, os.WriteFile(slices.Max(files), newest[:len(newest)-9], 0o644)) // as on a full disk
			session(t, run, 8, 9)
			await(t, serve(t, run, fast), 9)
		})
	}
}
