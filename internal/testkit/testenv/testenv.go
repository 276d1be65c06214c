// Package testenv is how tests find the outside programs that they need.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Program returns the path of the first of names that is on PATH. Without one it calls [Missing].
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, strings.Join(names, " or ")+" is not on PATH")
	return ""
}

// Missing ends a test that lacks something outside the repository, such as a Python module.
// It skips with the reason, but fails when CI=true, since CI installs all that the tests need.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s; .ci/run must install it", reason)
	}
	t.Skip(reason)
}
