//go:build bindings

package doctest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/training"
)

func TestTheManualsLossLearns(t *testing.T) {
	page, dir := section(t, "learners.md", "A loss of your own"), t.TempDir()
	file := goBlock.FindStringSubmatch(page)
	words := strings.Fields(shellBlock.FindStringSubmatch(page)[1])
	words[2] = filepath.Join(dir, file[1]) // in place of the folder, so that this module stands in for the user's
	if err := os.WriteFile(words[2], []byte(file[2]), 0o644); err != nil {
		t.Fatal(err)
	}
	var s training.Summary
	out := run(t, ".", append(words, "--json", "--out", filepath.Join(dir, "run")))
	if err := json.Unmarshal([]byte(out), &s); err != nil || s.Evaluation.Opponents[0].CI95[0] < 0.57 {
		t.Errorf("it does not beat random: %v\n%s", err, out)
	}
}
