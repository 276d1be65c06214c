//go:build unix

package cmd

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/training"
)

// failsOnFullDisk runs the program where no file can grow past 8 kB. It must fail, and name
// the file. The result is what it printed before that.
func failsOnFullDisk(t *testing.T, program, file string, args ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 16 && exec "$0" "$@"`, program}, args...)...)
	c.Env = append(os.Environ(), asProgram+"=1")
	out, err := c.CombinedOutput()
	before, message, _ := strings.Cut(string(out), "trashgym: ")
	if c.ProcessState.ExitCode() != exitFailed || !strings.Contains(message, file+": file too large") {
		t.Errorf("%q: %v\n%s", args, err, out)
	}
	return before
}

func TestAResultIsPrintedBeforeItsFileFails(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	many := "tournament --games 2 --agents " + strings.Repeat("random,", 12) + "simple"
	trials := saved(t, "s.yaml", "config: {steps: 1, net.hidden: 1, eval.points: 0, eval.final_games: 0}\nrank: {games: 2}\nseeds: [1, 2]\n"+
		"search: random\nsamples: 15\nvary: {ppo.value: {uniform: [0, 1]}}")
	trashgym(t, "sweep", trials).prints()
	for _, line := range []string{"sweep " + trials + " --csv f.csv", "eval --agents simple,random --games 400 --record f.jsonl", many + " --csv f.csv", many + " --plot f.svg"} {
		args := strings.Fields(line)
		if printed := failsOnFullDisk(t, program, args[len(args)-1], args...); !strings.Contains(printed, "95% interval") {
			t.Errorf("%s printed no result:\n%s", line, printed)
		}
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	trashgym(t, tinyTrain("--out", "whole")...).prints()

	failsOnFullDisk(t, program, "run/resume.safetensors", tinyTrain("--out", "run")...)
	trashgym(t, "train", "--resume", "--out", "run", "--time", "1ns").prints() // one update
	saved, page := runFile(t, "run", training.PolicyFile), runFile(t, "run", "report.html")
	failsOnFullDisk(t, program, "run/resume.safetensors", "train", "--resume", "--out", "run", "--time", "0")
	failsOnFullDisk(t, program, "run/report.html", "report", "run")
	if !bytes.Equal(saved, runFile(t, "run", training.PolicyFile)) || !bytes.Equal(page, runFile(t, "run", "report.html")) {
		t.Error("a write that failed changed its file")
	}
	trashgym(t, "train", "--resume", "--out", "run").prints()
	samePolicy(t, "whole", "run")

	failsOnFullDisk(t, program, "games.jsonl", "eval", "--agents", "simple,random", "--games", "400", "--record", "games.jsonl")
	failsOnFullDisk(t, program, "export/policy.onnx", "export", "run", "--out", "export")
	if left, _ := filepath.Glob("*"); strings.Join(left, " ") != "run whole" {
		t.Errorf("the folder holds %q", left)
	}
}

func TestResultThatCannotBePrintedIsAFailure(t *testing.T) {
	_, closed := io.Pipe()
	_ = closed.Close()
	if status := execute(t.Context(), []string{"games"}, nil, closed, io.Discard); status != exitFailed {
		t.Errorf("status %d", status)
	}
}
