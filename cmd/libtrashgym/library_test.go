//go:build bindings && linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/export/bridge"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestFromC(t *testing.T) {
	cc, dir := testenv.Program(t, "gcc", "clang"), exporttest.Workplace(t, export.ONNX)
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("CC", cc)
	exporttest.Run(t, ".", testenv.Program(t, "go"), "build", "-buildmode=c-shared", "-ldflags=-w", "-o", filepath.Join(dir, "libtrashgym.so"), ".")
	compile := func(source string) string {
		program := filepath.Join(dir, filepath.Base(source)+".out")
		exporttest.Run(t, ".", cc, "-Wall", "-Wextra", "-Werror", "-pthread", "-I.", source, "-L"+dir, "-Wl,-rpath,"+dir, "-ltrashgym", "-o", program)
		return program
	}

	check := compile("testdata/check.c")
	for _, f := range exporttest.Folders(t, export.ONNX, 100) {
		t.Run(filepath.Base(f.Dir), func(t *testing.T) { checkGolden(t, check, f) })
	}
	if out := exporttest.Run(t, dir, compile(exporttest.Example(t, "embedding.md", "c", filepath.Join(dir, "example.c")))); !strings.Contains(out, "with chance 0.") {
		t.Errorf("the example prints %q", out)
	}
}

// The compiler refuses a function that the header and Go declare differently.
func TestTheHeaderDeclaresWhatGoExports(t *testing.T) {
	cc, dir := testenv.Program(t, "gcc", "clang"), t.TempDir()
	fromGo := filepath.Join(dir, "go.h")
	exporttest.Run(t, "../../export/library", testenv.Program(t, "go"), "tool", "cgo", "-objdir", dir, "-exportheader", fromGo, "c.go")
	exporttest.Run(t, ".", cc, "-fsyntax-only", "-include", "trashgym.h", fromGo)
}

func TestStaticArchive(t *testing.T) {
	dir := exporttest.Workplace(t, export.ONNX)
	program := linkExample(t, testenv.Program(t, "gcc", "clang"), dir, "c-archive", "libtrashgym.a", "-pthread")
	if out := exporttest.Run(t, dir, program); !strings.Contains(out, "with chance 0.") {
		t.Errorf("the example prints %q", out)
	}
}

// The example calls all but one of the functions, and the linker is told to look for that too.
func TestWindowsDLL(t *testing.T) {
	cc, dir := testenv.Program(t, "x86_64-w64-mingw32-gcc"), t.TempDir()
	t.Setenv("GOOS", "windows")
	t.Setenv("GOARCH", "amd64")
	linkExample(t, cc, dir, "c-shared", "trashgym.dll", "-Wl,--require-defined=trashgym_num_actions")
}

// linkExample builds the library in dir, and returns the manual's example linked against it.
func linkExample(t *testing.T, cc, dir, mode, name string, flags ...string) (program string) {
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("CC", cc)
	library, program := filepath.Join(dir, name), filepath.Join(dir, "example.exe")
	exporttest.Run(t, ".", testenv.Program(t, "go"), "build", "-buildmode="+mode, "-ldflags=-w", "-o", library, ".")
	source := exporttest.Example(t, "embedding.md", "c", filepath.Join(t.TempDir(), "example.c"))
	exporttest.Run(t, ".", cc, append([]string{"-Wall", "-Wextra", "-Werror", "-I.", source, library, "-o", program}, flags...)...)
	return program
}

func checkGolden(t *testing.T, program string, f exporttest.Folder) {
	var cases []export.Case
	var manifest struct{ Actions []string }
	f.Read(t, export.GoldenFile, &cases)
	f.Read(t, export.ManifestFile, &manifest)
	var views []byte
	for _, c := range cases {
		views = append(append(views, c.View...), '\n')
	}
	exporttest.Check(t, os.WriteFile(filepath.Join(f.Dir, "views"), views, 0o644))
	answers := json.NewDecoder(strings.NewReader(exporttest.Run(t, f.Dir, program, exporttest.PolicyFile, f.Level, fmt.Sprint(f.Temperature), "views")))
	for i, c := range cases {
		var d bridge.Decision
		exporttest.Check(t, answers.Decode(&d))
		// The library runs the same kernels as this test, so it agrees to the last bit.
		if !slices.Equal(d.Probabilities, c.Probabilities) || d.Value != c.Value || c.Probabilities[d.Action] == 0 || d.Name != manifest.Actions[d.Action] {
			t.Fatalf("case %d: the answer is %+v, want %v and %v", i, d, c.Probabilities, c.Value)
		}
	}
}
