//go:build bindings

package doctest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// A block that the reader is to save starts with a comment that names its file.
var fileBlock = regexp.MustCompile("(?s)```(?:js|yaml)\n(?://|#) (\\S+\\.\\w+)\n(.*?)```")

// A reader follows the manual in a folder that stands in for a clone, with trashgym installed.
type reader struct {
	*testing.T
	dir string
}

// newReader copies these folders of the repository to where a clone has them.
func newReader(t *testing.T, folders ...string) reader {
	r := reader{t, t.TempDir()}
	for _, folder := range folders {
		r.must(os.CopyFS(filepath.Join(r.dir, folder), os.DirFS(inClone(t, folder))))
	}
	installed := t.TempDir()
	t.Setenv("GOBIN", installed)
	t.Setenv("PATH", installed+string(os.PathListSeparator)+os.Getenv("PATH"))
	run(t, inClone(t, "."), []string{testenv.Program(t, "go"), "install", "./cmd/trashgym"})
	return r
}

func (r reader) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// commands saves the files that the text shows, and returns its command lines, each split into words.
// The changes are pairs of an old text and a new one, which keep the runs short.
func (r reader) commands(text string, changes ...string) (lines [][]string) {
	for i := 0; i < len(changes); i += 2 {
		if !strings.Contains(text, changes[i]) {
			r.Fatalf("the page no longer says %q", changes[i])
		}
	}
	text = strings.NewReplacer(changes...).Replace(text)
	for _, file := range fileBlock.FindAllStringSubmatch(text, -1) {
		r.must(os.WriteFile(filepath.Join(r.dir, file[1]), []byte(file[2]), 0o644))
	}
	for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
		for line := range strings.Lines(block[1]) {
			line, _, _ = strings.Cut(line, " # ")
			words, err := input.Words(line)
			r.must(err)
			lines = append(lines, words)
		}
	}
	return lines
}

// do runs a command line, and returns its standard output. It passes over those that install things.
func (r reader) do(words ...string) string {
	r.Helper()
	if i := slices.Index(words, "$TRASHGYM_GAME"); i >= 0 {
		words[i] = os.Getenv("TRASHGYM_GAME")
	}
	switch {
	case words[0] == "export":
		name, value, _ := strings.Cut(words[1], "=")
		r.Setenv(name, value)
	case words[1] != "install" && words[1] != "ci":
		return run(r.T, r.dir, words)
	}
	return ""
}

type winRate struct {
	Games   float64
	WinRate float64 `json:"win_rate"`
}

// match runs an eval, and returns the first agent's win rate.
func (r reader) match(words ...string) float64 {
	var result struct{ Agents []winRate }
	r.must(json.Unmarshal([]byte(r.do(append(words, "--json")...)), &result))
	return result.Agents[0].WinRate
}

// duel runs an example's own match.
func (r reader) duel(words ...string) (result winRate) {
	r.must(json.Unmarshal([]byte(r.do(words...)), &result))
	return result
}

// says fails unless the output has a match for the pattern.
func (r reader) says(output, pattern string) {
	r.Helper()
	if !regexp.MustCompile(pattern).MatchString(output) {
		r.Errorf("the page promises %q, and the output is\n%s", pattern, output)
	}
}
