package testenv

import (
	"cmp"
	"testing"
)

// ending records how a test would have ended.
type ending struct {
	testing.TB
	how string
}

func (e *ending) Skip(...any)           { e.how = cmp.Or(e.how, "skip") }
func (e *ending) Fatalf(string, ...any) { e.how = cmp.Or(e.how, "fail") }

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for ci, want := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		e := &ending{TB: t}
		if Program(e, "promtool"); e.how != want {
			t.Errorf("CI=%s: the test ends by %q, want %q", ci, e.how, want)
		}
	}
}

func TestPython(t *testing.T) {
	Python(t, "json")
	e := &ending{TB: t}
	if path := Python(e, "json", "no_such_module"); e.how == "" {
		t.Errorf("%s passes for having a module that does not exist", path)
	}
}
