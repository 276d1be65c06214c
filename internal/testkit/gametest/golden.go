// Package gametest holds what the tests of the built-in games share.
package gametest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
)

// New returns a game under rules written like "players=3".
func New(t interface{ Fatal(...any) }, id string, rules ...string) env.Game {
	typed := env.Rules{}
	for _, rule := range rules {
		key, value, _ := strings.Cut(rule, "=")
		typed[key] = value
	}
	g, err := env.New(id, typed)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// Golden fails unless the file holds want. With UPDATE_GOLDEN=1 it rewrites the file instead.
func Golden(t *testing.T, path, want string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	have, wantLines := strings.Split(read(t, path)+"\x00", "\n"), strings.Split(want+"\x00", "\n")
	for i := range min(len(have), len(wantLines)) {
		if have[i] != wantLines[i] {
			t.Fatalf("%s:%d is\n%s\nbut the code gives\n%s\nIf the code is right, test again with UPDATE_GOLDEN=1.", path, i+1, have[i], wantLines[i])
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Playthrough compares a random game with testdata/NAME.txt.
func Playthrough(t *testing.T, name string, g env.Game, seed uint64) {
	t.Helper()
	text, err := envtest.Playthrough(g, seed)
	if err != nil {
		t.Fatal(err)
	}
	Golden(t, filepath.Join("testdata", name+".txt"), text)
}

// Section is Golden for the part of a page between <!-- NAME --> and <!-- /NAME -->.
func Section(t *testing.T, path, name, want string) {
	t.Helper()
	start, end := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
	before, rest, _ := strings.Cut(read(t, path), start)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		t.Fatalf("%s lacks the marks %q and %q", path, start, end)
	}
	Golden(t, path, before+start+want+end+after)
}

// Page keeps the sections "ID options", "ID observation" and "ID actions" of a page in step with the code.
func Page(t *testing.T, path, id string) {
	t.Helper()
	d, err := env.Lookup(id)
	if err != nil {
		t.Fatal(err)
	}
	table := "| option | default | values | meaning |\n|---|---|---|---|\n"
	for _, o := range d.Options() {
		table += fmt.Sprintf("| `%s` | `%s` | %s | %s |\n", o.Name, o.Default, o.Values, o.Help)
	}
	Section(t, path, id+" options", table)

	spec, offset := New(t, id).Spec(), 0
	table = fmt.Sprintf("Layout version %d has %d inputs.\n\n", spec.LayoutVersion, spec.ObservationSize())
	table += "| offset | size | segment | view fields | encoding |\n|---|---|---|---|---|\n"
	for _, s := range spec.Segments {
		table += fmt.Sprintf("| %d | %d | `%s` | `%s` | %s |\n", offset, s.Size, s.Name, strings.Join(s.Fields, "`, `"), s.Encoding)
		offset += s.Size
	}
	Section(t, path, id+" observation", table)

	Section(t, path, id+" actions", listActions(spec.Actions)+"\n")
}

// listActions numbers the actions. It gives only the ends of a long run like slot_1, slot_2 and so on.
func listActions(actions []string) string {
	var items []string
	for a := 0; a < len(actions); a++ {
		item := fmt.Sprintf("%d `%s`", a, actions[a])
		stem, run := strings.TrimSuffix(actions[a], "1"), 1
		for a+run < len(actions) && actions[a+run] == fmt.Sprint(stem, run+1) {
			run++
		}
		if run > 5 {
			a += run - 1
			item += fmt.Sprintf(" to %d `%s`", a, actions[a])
		}
		items = append(items, item)
	}
	return strings.Join(items, ", ")
}
