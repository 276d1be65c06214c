package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// findModules fails unless every module that its arguments name is installed. It imports none.
const findModules = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"

// Python returns the path of a Python that has these top-level modules: that of the environment
// which ".ci/run install" builds, or else one on PATH. Without one it calls [Missing].
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	names := []string{"python3", "python"}
	if cache, err := os.UserCacheDir(); err == nil {
		names = append([]string{filepath.Join(cache, "trashgym-ci", "python", "bin", "python")}, names...)
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil && exec.CommandContext(t.Context(), path, append([]string{"-c", findModules}, modules...)...).Run() == nil {
			return path
		}
	}
	Missing(t, "there is no Python with the modules ["+strings.Join(modules, " ")+"]")
	return ""
}

// Long skips a test under -short, which the race detector and the emulator run with.
func Long(t testing.TB) {
	if testing.Short() {
		t.Skip("it is long")
	}
}
