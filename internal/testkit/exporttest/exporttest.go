// Package exporttest holds what the tests of ONNX, source code and the libraries share: the exports that each
// must reproduce, and the examples of the manual.
package exporttest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/trashgym/trashgym/agents" // every game
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/jsontest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// PolicyFile is the name of the policy in a [Folder].
const PolicyFile = "policy.safetensors"

// Folder holds an export, and beside it the policy's own file.
type Folder struct {
	Dir         string  `json:"dir"`
	Level       string  `json:"level"`
	Temperature float64 `json:"temperature"`

	format    string
	floatMask bool
}

// Folders exports every shipped policy with so many cases. With a few, it adds a random
// policy for each game, and one at each kind of level, temperature and mask.
func Folders(t testing.TB, format string, cases int) (all []Folder) {
	t.Helper()
	root, few := t.TempDir(), min(cases/10, 20)
	add := func(name string, p *policy.Policy, cases int, level string, temperature float64) {
		all = append(all, Folder{filepath.Join(root, name), level, temperature, format, strings.HasSuffix(name, "-float")})
		all[len(all)-1].write(t, p, cases)
	}
	for _, game := range checkpoints.Games() {
		p, err := checkpoints.Policy(game)
		Check(t, err)
		add("trained-"+game, p, cases, "hard", 1)
	}
	for _, d := range env.Definitions() {
		if !strings.HasSuffix(d.ID, jsontest.Suffix) { // which not every format takes
			add("random-"+d.ID, random(t, d.ID), few, "hard", 1)
		}
	}
	p := random(t, "trash")
	add("greedy", p, few, "hard", 0)
	add("random-greedy", p, few, "0", 0)
	add("easy-greedy", p, few, "easy", 0)
	add("medium-hot", p, few, "medium", 2.5)
	add("cold", p, few, "hard", 0.001)
	if format == export.ONNX {
		add("random-float", p, few, "0", 1)
		add("greedy-float", p, few, "hard", 0)
	}
	return all
}

func random(t testing.TB, game string) *policy.Policy {
	g, err := env.New(game, nil)
	Check(t, err)
	p, err := policy.Parse(modeltest.File(t, modeltest.Random(g, 1)))
	Check(t, err)
	return p
}

func (f Folder) write(t testing.TB, p *policy.Policy, cases int) {
	p, err := p.WithLevel(f.Level)
	Check(t, err)
	p, err = p.WithTemperature(f.Temperature)
	Check(t, err)
	tables, err := export.TrainedTables(p)
	Check(t, err)
	_, err = export.Export{Policy: p, Format: f.format, Tables: tables, Cases: cases, Seed: 1, FloatMask: f.floatMask}.Write(t.Context(), f.Dir)
	Check(t, err)
	data, err := p.MarshalBinary()
	Check(t, err)
	Check(t, os.WriteFile(filepath.Join(f.Dir, PolicyFile), data, 0o644))
}

// Read decodes one of the folder's JSON files.
func (f Folder) Read(t testing.TB, name string, dst any) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(f.Dir, name))
	Check(t, err)
	Check(t, json.Unmarshal(data, dst))
}

// Workplace returns a folder that holds what the examples read: a policy for Trash, a view of
// that game as view.json, and the policy's export in the folder "export".
func Workplace(t testing.TB, format string) string {
	t.Helper()
	dir := t.TempDir()
	f := Folder{filepath.Join(dir, "export"), "hard", 1, format, false}
	f.write(t, random(t, "trash"), 3)
	Check(t, os.Rename(filepath.Join(f.Dir, PolicyFile), filepath.Join(dir, PolicyFile)))
	var cases []export.Case
	f.Read(t, export.GoldenFile, &cases)
	Check(t, os.WriteFile(filepath.Join(dir, "view.json"), cases[0].View, 0o644))
	return dir
}

// Example saves the first block of code in this language from a page in docs at path, which it
// returns. With a name like export.md#Limits, it is the first after that heading.
func Example(t testing.TB, name, language, path string) string {
	t.Helper()
	name, heading, _ := strings.Cut(name, "#")
	page, err := os.ReadFile(filepath.Join(filepath.Dir(strings.TrimSpace(Run(t, ".", testenv.Program(t, "go"), "env", "GOMOD"))), "docs", name))
	Check(t, err)
	_, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "# "+heading)
	_, rest, _ = strings.Cut(rest, "```"+language+"\n")
	code, _, found := strings.Cut(rest, "```")
	if !found {
		t.Fatalf("docs/%s has no example in %s", name, language)
	}
	Check(t, os.WriteFile(path, []byte(code), 0o644))
	return path
}

// Run runs a program in the folder dir, and returns all that it printed. It must succeed.
func Run(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), program, args...)
	c.Dir = dir
	out, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", c, err, out)
	}
	return string(out)
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
