//go:build unix

package cmd

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// withRoomFor runs the program where no file can grow past so many blocks, and checks that it fails for that.
func withRoomFor(t *testing.T, blocks, args string) (printed string) {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second) // a server that starts would never end
	defer stop()
	c := exec.CommandContext(ctx, "sh", "-c", "ulimit -f "+blocks+` && exec "$0" `+args, program)
	c.Env = append(os.Environ(), asProgram+"=1")
	c.Stdin = strings.NewReader(strings.Repeat("1\n", 200))
	out, err := c.CombinedOutput()
	if c.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(out), "file too large") {
		t.Errorf("%s: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestAFullDiskIsFoundBeforeAnyGame(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, args := range []string{
		"play --game kuhn --record game.jsonl",
		"eval --game kuhn --agents random,expert --games 2 --record games.jsonl",
		"tournament --game kuhn --agents random,expert --games 2 --csv pairs.csv",
		"serve --game kuhn --addr 0 --record .",
	} {
		if printed := withRoomFor(t, "0", args); !strings.HasPrefix(printed, "trashgym: writing ") {
			t.Errorf("%s began:\n%s", args, printed)
		}
	}
	if left, _ := filepath.Glob("*"); len(left) > 0 {
		t.Errorf("the folder holds %q", left)
	}
}

func TestAGameThatCannotBeSavedIsPrinted(t *testing.T) {
	t.Chdir(t.TempDir())
	printed := withRoomFor(t, "1", "play --game war --agents simple --seat 1 --seed 3 --record game.jsonl")
	before, rest, _ := strings.Cut(printed, "\n{")
	record, _, _ := strings.Cut(rest, "trashgym: ")
	if !strings.Contains(before, "seed 3") {
		t.Error("the seed is not said")
	}
	writeText(t, "pasted.jsonl", "{"+record)
	line(t, "replay pasted.jsonl").prints("Seat 1 is person")
}
