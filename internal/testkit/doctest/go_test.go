package doctest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

var programAndOutput = regexp.MustCompile("(?s)```go\n(.*?)```\n\n```text\n(.*?)```")

func TestTheGoPagesProgramsPrintWhatItShows(t *testing.T) {
	testenv.Program(t, "go")
	page := page(t, "go.md")
	examples := programAndOutput.FindAllStringSubmatch(page, -1)
	if len(examples) == 0 || len(examples) != strings.Count(page, "```go\npackage main") {
		t.Fatalf("%d programs are followed by their output; all must be", len(examples))
	}
	for i, example := range examples {
		source := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(source, []byte(example[1]), 0o644); err != nil {
			t.Fatal(err)
		}
		if out := run(t, ".", []string{"go", "run", source}); out != example[2] {
			t.Errorf("program %d prints %q, and the page shows %q", i+1, out, example[2])
		}
	}
}
