//go:build unix

package cmd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheNextCommandClearsUpAfterAKilledOne(t *testing.T) {
	for _, c := range []struct{ endless, next, result string }{
		{"eval --agents search,search --games 10M --record a.jsonl", "eval --agents random,random --games 2 --record b.jsonl", "b.jsonl"},
		{"eval --agents random,random --nats embedded", "exploit random --steps 100 --games 2", ""},
		{"exploit random --steps 1B", "export trained --game toss --out export", "export"},
	} {
		dir := t.TempDir()
		t.Run(c.endless, func(t *testing.T) {
			t.Chdir(dir)
			t.Setenv("TMPDIR", dir)
			left := func() []string { names, _ := filepath.Glob("*"); return names }
			killed := startChild(t, strings.Fields(c.endless)...)
			for deadline := time.Now().Add(time.Minute); len(left()) < 2; time.Sleep(5 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("it made nothing to clear up")
				}
			}
			killed.signal(os.Kill)
			killed.status()
			trashgym(t, strings.Fields(c.next)...).prints()
			if got := strings.Join(left(), " "); got != c.result {
				t.Errorf("the folder holds %q, want %q", got, c.result)
			}
		})
	}
}
