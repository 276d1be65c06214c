//go:build bindings

package doctest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// withAuction returns the manual's section on moves made at once, and a folder that has its host.
func withAuction(t *testing.T) (page, dir string) {
	testenv.Program(t, "node")
	page, dir = section(t, "scores.md", "Moves made at once"), t.TempDir()
	host := regexp.MustCompile("(?s)```js\n(.*?)```").FindStringSubmatch(page)[1]
	if err := os.WriteFile(filepath.Join(dir, "auction.mjs"), []byte(host), 0o644); err != nil {
		t.Fatal(err)
	}
	return page, dir
}

func TestTheAuctionShowsABidOnlyAfterBoth(t *testing.T) {
	_, dir := withAuction(t)
	host := exec.CommandContext(t.Context(), "node", "auction.mjs")
	host.Dir = dir
	host.Stdin = strings.NewReader(`[{"op":"reset","table":0,"seed":7},{"op":"reset","table":1,"seed":7}]
[{"op":"step","table":0,"action":0},{"op":"step","table":1,"action":4}]
[{"op":"step","table":0,"action":2},{"op":"step","table":1,"action":2}]
[{"op":"step","table":0,"action":1},{"op":"step","table":1,"action":1}]
`)
	out, err := host.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != 4 {
		t.Fatalf("%v; the host answers\n%s", err, out)
	}
	var sealed, remembered [2]json.RawMessage
	if json.Unmarshal([]byte(lines[1]), &sealed) != nil || string(sealed[0]) != string(sealed[1]) {
		t.Errorf("the first bid changes what the second seat is sent: %s", lines[1])
	}
	if json.Unmarshal([]byte(lines[3]), &remembered) != nil || !strings.Contains(string(remembered[1]), `last":"card 5"`) {
		t.Errorf("the second seat does not remember that bid: %s", lines[3])
	}
}

func TestTheAuctionTrains(t *testing.T) {
	page, dir := withAuction(t)
	program := filepath.Join(dir, "trashgym.exe")
	run(t, ".", []string{testenv.Program(t, "go"), "build", "-o", program, "../../../cmd/trashgym"})
	var last string
	for line := range strings.Lines(shellBlock.FindStringSubmatch(page)[1]) {
		words, err := input.Words(line)
		if err != nil {
			t.Fatal(err)
		}
		words[0] = program
		last = run(t, dir, words)
	}
	if t.Log(last); !strings.Contains(last, "runs/auction scores more than random") {
		t.Error("the policy must score more than random play")
	}
}
