//go:build bindings

package blackjack

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheReadmesCommandsReachTheOptimumAtAnyStake(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	program := filepath.Join(dir, "blackjack.exe")
	for line := range strings.Lines(regexp.MustCompile("(?s)```sh\r?\n(.*?)```").FindStringSubmatch(string(readme))[1]) {
		words := strings.Fields(line)
		c := exec.CommandContext(t.Context(), program, words[1:]...)
		c.Dir, c.Stdin = dir, strings.NewReader("stand\n")
		if words[0] == "go" {
			c = exec.CommandContext(t.Context(), "go", "build", "-o", program, words[len(words)-1])
		}
		if out, err := c.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	for _, run := range []string{"low", "high"} {
		short := shortfall(t, filepath.Join(dir, "runs", run, "policy.safetensors"))
		if t.Logf("runs/%s falls %.5f of a stake short", run, short); short > 0.002 {
			t.Error("that is over 0.002")
		}
	}
}
