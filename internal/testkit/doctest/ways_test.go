//go:build bindings

package doctest

import (
	"bufio"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// The way in for a game of one's own is followed in boardgameio_test.go and engine_test.go.

func TestTheWayToATrashOpponent(t *testing.T) {
	testenv.Program(t, "node")
	r := newReader(t, "checkpoints")
	t.Setenv("TRASHGYM_EVAL_FINAL_GAMES", "200")
	var all strings.Builder
	for _, words := range r.commands(page(t, "opponent.md"), "--steps 5M", "--steps 50k") {
		switch words[1] {
		case "serve":
			r.serves(words...)
		case "clients/js/build.js": // which needs the source
			words[3] = filepath.Join(r.dir, words[3])
			run(t, inClone(t, "."), words)
		default:
			all.WriteString(r.do(words...))
		}
	}
	r.says(all.String(), `trained@level=medium +0\.\d+ \[0\.\d+, 0\.\d+\]`)
	r.says(all.String(), `Rules: redraw=immediate\n\nAgent.*\nruns/house `)
	r.says(all.String(), `\n(stock|discard): \w+ .*\n$`)
}

// serves starts the server on a free port, asks for its page, and stops it.
func (r reader) serves(words ...string) {
	server := exec.Command(words[0], append(words[1:], "--addr", "0")...)
	out, err := server.StdoutPipe()
	r.must(err)
	r.must(server.Start())
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}()
	line, err := bufio.NewReader(out).ReadString('\n')
	r.must(err)
	response, err := http.Get(strings.TrimSpace(strings.TrimPrefix(line, "Play at ")))
	r.must(err)
	r.must(response.Body.Close())
	r.says(response.Status, "200 OK")
}

func TestTheWayIntoResearch(t *testing.T) {
	python := testenv.Python(t, "torch", "gymnasium")
	r := newReader(t, "examples")
	t.Setenv("PYTHONPATH", inClone(t, "clients/python/src"))
	t.Setenv("TRASHGYM_EVAL_FINAL_GAMES", "200")
	t.Setenv("TRASHGYM_EVAL_GAMES", "20")
	shorter := []string{
		"--steps 5M", "--steps 30k", "--steps 2M", "--steps 30k", "steps: 2M", "steps: 30k",
		"--games 1000", "--games 20", "--precision 0.01", "--precision 0.05", "selfplay.py --out", "selfplay.py --steps 20000 --out",
	}
	var all strings.Builder
	for _, words := range r.commands(page(t, "research.md"), shorter...) {
		if words[0] == "python" {
			words[0] = python
		}
		all.WriteString(r.do(words...))
	}
	for _, promise := range []string{`compared\.html`, `Elo`, `(?i)exact`, `ppo\.magnet +exploitability`, `war\.safetensors +0\.`} {
		r.says(all.String(), promise)
	}
}
