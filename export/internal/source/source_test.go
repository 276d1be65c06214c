//go:build bindings

package source_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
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

// uses has, by format, the manual's example and the commands that build and run a program of testdata.
var uses = map[string]struct {
	extension string
	commands  []string
}{
	"c":      {".c", []string{"gcc -std=c99 -Wall -Wextra -Werror use.c -lm -o use", "./use"}},
	"csharp": {".cs", []string{"mcs use.cs example.cs Policy.cs BigPolicy.cs", "mono use.exe"}},
	"js":     {".mjs", []string{"node use.mjs"}},
}

func TestTwoPoliciesShareAProgram(t *testing.T) {
	market := gametest.Market("market", 400)
	env.Register(market)
	game := gametest.New(t, market.ID)
	big, err := policy.Parse(modeltest.File(t, modeltest.Random(game, 1)))
	exporttest.Check(t, err)
	for format, use := range uses {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, strings.Fields(use.commands[0])[0])
			dir := filepath.Join(exporttest.Workplace(t, format), "export")
			e := export.Export{Policy: big, Name: "big", Format: format, Tables: []env.Game{game}, Cases: 1}
			other := t.TempDir()
			_, err := e.Write(t.Context(), other)
			exporttest.Check(t, err)
			files, err := filepath.Glob(filepath.Join(other, "[Bb]ig*"))
			exporttest.Check(t, err)
			exporttest.Check(t, os.Rename(files[0], filepath.Join(dir, filepath.Base(files[0]))))
			exporttest.Check(t, os.CopyFS(dir, os.DirFS("testdata")))
			exporttest.Example(t, "export.md", format, filepath.Join(dir, "example"+use.extension))

			var printed string
			for _, command := range use.commands {
				words := strings.Fields(command)
				printed = exporttest.Run(t, dir, words[0], words[1:]...)
			}
			if want := "market|" + strings.Join(game.Spec().Actions, "|"); printed != want {
				t.Errorf("the names are %s", printed)
			}
		})
	}
}

// A new project of .NET has a Program.cs, whose statements would run in place of the check and succeed.
// They belong to a class named Program, so a check of that name does not compile beside them.
func TestTheCSharpCheckCannotBePassedOver(t *testing.T) {
	dir := filepath.Join(exporttest.Workplace(t, "csharp"), "export")
	exporttest.Check(t, os.WriteFile(filepath.Join(dir, "Program.cs"), []byte("partial class Program {}"), 0o644))
	build := exec.CommandContext(t.Context(), testenv.Program(t, "mcs"), "Check.cs", "Policy.cs", "Program.cs")
	build.Dir = dir
	if out, _ := build.CombinedOutput(); !bytes.Contains(out, []byte("CS0260")) {
		t.Errorf("the compiler says %q", out)
	}
}

func TestTheHeaderIsAlsoCPlusPlus(t *testing.T) {
	dir := filepath.Join(exporttest.Workplace(t, "c"), "export")
	exporttest.Run(t, dir, testenv.Program(t, "g++"), "-x", "c++", "-Wall", "-Werror", "check.c", "-o", "check")
	exporttest.Run(t, dir, "./check")
}
