//go:build bindings

package doctest

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestTheAuctionShowsABidOnlyAfterBoth(t *testing.T) {
	source := fileBlock.FindStringSubmatch(section(t, "scores.md", "Moves made at once"))[2]
	host := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "--input-type=module", "--eval", source)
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
	testenv.Program(t, "node")
	r := newReader(t)
	var last string
	for _, words := range r.commands(section(t, "scores.md", "Moves made at once")) {
		last = r.do(words...)
	}
	r.says(last, "runs/auction scores more than random")
}
