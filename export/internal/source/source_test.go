//go:build bindings

package source_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// checks has, by format, the commands that build and run an export's own check.
var checks = map[string][]string{
	"c":      {"gcc -std=c99 -pedantic -Wall -Wextra -Werror -Wno-overlength-strings check.c -lm -o check", "./check"},
	"csharp": {"mcs -warnaserror -langversion:6 Check.cs Policy.cs", "mono Check.exe"},
	"js":     {"node check.mjs"},
}

func TestEachLanguageGivesTheGoldenOutputs(t *testing.T) {
	for format, commands := range checks {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, strings.Fields(commands[0])[0])
			folders := exporttest.Folders(t, format, 100)
			var words []string
			for _, f := range folders {
				for _, command := range commands {
					words = strings.Fields(command)
					exporttest.Run(t, f.Dir, words[0], words[1:]...)
				}
			}

			// The check must be able to fail.
			dir := folders[0].Dir
			golden, err := os.ReadFile(filepath.Join(dir, export.GoldenFile))
			exporttest.Check(t, err)
			wrong := bytes.Replace(golden, []byte(`"value":0.`), []byte(`"value":5.`), 1)
			exporttest.Check(t, os.WriteFile(filepath.Join(dir, export.GoldenFile), wrong, 0o644))
			check := exec.CommandContext(t.Context(), words[0], words[1:]...)
			check.Dir = dir
			if out, err := check.CombinedOutput(); err == nil {
				t.Errorf("a wrong value passes: %s", out)
			}
		})
	}
}

func TestTheHeaderIsAlsoCPlusPlus(t *testing.T) {
	dir := filepath.Join(exporttest.Workplace(t, "c"), "export")
	exporttest.Run(t, dir, testenv.Program(t, "g++"), "-x", "c++", "-Wall", "-Werror", "check.c", "-o", "check")
	exporttest.Run(t, dir, "./check")
}
