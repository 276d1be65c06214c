package doctest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	_ "github.com/trashgym/trashgym/cmd" // so that a change to the program is not hidden by a cached pass
	_ "github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// A Go block starts with a comment that names its file.
var (
	goBlock    = regexp.MustCompile("(?s)```go\n// (\\S+)\n(.*?)```")
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
)

// inClone returns the absolute path of a file of the repository.
func inClone(t *testing.T, path string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// page returns the text of a page of the manual.
func page(t *testing.T, name string) string {
	data, err := os.ReadFile(inClone(t, "docs/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// section returns what stands under a heading of a page.
func section(t *testing.T, name, heading string) string {
	_, text, found := strings.Cut(page(t, name), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", name, heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return text
}

func TestAddingAGame(t *testing.T) {
	testenv.Program(t, "go")
	page, module := section(t, "game-in-go.md", "Step by step"), t.TempDir()
	for _, file := range goBlock.FindAllStringSubmatch(page, -1) {
		if err := os.WriteFile(filepath.Join(module, file[1]), []byte(file[2]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	matches := 0
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			words := strings.Fields(line)
			if last := len(words) - 1; words[last] == "../trashgym" {
				words[last] = inClone(t, ".")
			}
			switch words[1] {
			case "eval":
				checkBeatsRandom(t, run(t, module, append(words, "--json")))
				matches++
			case "test":
				if out := run(t, module, append(words, "-v")); !strings.Contains(out, "--- PASS: TestContracts") {
					t.Errorf("the game's own test did not run:\n%s", out)
				}
			default:
				run(t, module, words)
			}
		}
	}
	if matches != 2 {
		t.Errorf("%d matches ran; want one for the bot and one for the trained policy", matches)
	}
}

// run runs a command in dir, with no downloads, and returns its standard output.
func run(t *testing.T, dir string, words []string) string {
	t.Helper()
	var stderr strings.Builder
	c := exec.CommandContext(t.Context(), words[0], words[1:]...)
	c.Dir, c.Stderr = dir, &stderr
	c.Env = append(c.Environ(), "GOPROXY=off", "GOWORK=", "GOFLAGS=-buildvcs=false")
	out, err := c.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(words, " "), err, out, &stderr)
	}
	return string(out)
}

func checkBeatsRandom(t *testing.T, output string) {
	t.Helper()
	var match struct {
		Agents []struct {
			Name string
			CI95 [2]float64
		}
	}
	if err := json.Unmarshal([]byte(output), &match); err != nil || len(match.Agents) != 2 {
		t.Fatalf("%v in\n%s", err, output)
	}
	first := match.Agents[0]
	t.Logf("%s wins %.3f", first.Name, first.CI95)
	if first.CI95[0] < 0.57 {
		t.Errorf("%s does not beat random as the page says", first.Name)
	}
}
