//go:build bindings && linux

package library_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

var check = exporttest.Check

// TestTheClimbingExample runs the commands of its README in a copy outside the repository, as a user would.
func TestTheClimbingExample(t *testing.T) {
	node, cc, dir := testenv.Program(t, "node"), testenv.Program(t, "gcc", "clang"), t.TempDir()
	clone, err := filepath.Abs("../..")
	check(t, err)
	run := func(line string) string {
		return exporttest.Run(t, dir, "sh", "-c", strings.ReplaceAll(line, "../..", `"$CLONE"`))
	}
	t.Setenv("CLONE", clone)
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("CC", cc)
	run("cp -R ../../examples/climb/cmd ../../examples/climb/*.* . && rm go.work && go work init . ../..")
	readme, err := os.ReadFile(filepath.Join(dir, "README.md"))
	check(t, err)
	var printed string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(string(readme), -1) {
		for line := range strings.SplitSeq(block[1], "\n") {
			// These flags come last, so they hold. The game in the terminal needs a person.
			command := strings.Fields(line)[1]
			if quick := map[string]string{"train": " --steps 300k --set eval.points=0 --set eval.final_games=0", "eval": " --games 200"}; command != "play" {
				printed += run(line + quick[command])
			}
		}
	}

	var wins, games int
	_, result, _ := strings.Cut(printed, "The policy's pair won ")
	if _, err := fmt.Sscanf(result, "%d of %d", &wins, &games); err != nil || games < 200 || 10*wins < 7*games {
		t.Errorf("in Node the policy should win 0.7 of 200 games against random play:\n%s", printed)
	}

	t.Run("types", func(t *testing.T) {
		exporttest.Run(t, clone, testenv.Program(t, filepath.Join(clone, "node_modules", ".bin", "tsc")),
			"--checkJs", "--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", filepath.Join(dir, "play.mjs"))
	})
	t.Run("an action past a Mask, in C and Node", func(t *testing.T) {
		var cases []export.Case
		exporttest.Folder{Dir: filepath.Join(dir, "runs", "first", "csharp")}.Read(t, export.GoldenFile, &cases)
		c := cases[slices.IndexFunc(cases, func(c export.Case) bool { return slices.Contains(c.Mask[env.MaxActions:], true) })]
		check(t, os.WriteFile(filepath.Join(dir, "view.json"), c.View, 0o644))
		exporttest.Example(t, "embedding.md", "c", filepath.Join(dir, "example.c"))
		out := run("cp runs/first/policy.safetensors . && $CC example.c -I../../cmd/libtrashgym -Ldist -ltrashgym && LD_LIBRARY_PATH=dist ./a.out")
		if !slices.ContainsFunc(c.Probabilities, func(p float64) bool { return p > 0 && strings.HasSuffix(out, fmt.Sprintf(" with chance %f\n", p)) }) {
			t.Errorf("C prints %q", out)
		}
		out = exporttest.Run(t, dir, node, "--input-type=module", "--eval", `
			import { loadPolicy } from "./dist/index.js";
			console.log((await loadPolicy("policy.safetensors")).encode(JSON.parse(process.argv[1])).mask.join(" "));`, string(c.View))
		if "["+strings.TrimSpace(out)+"]" != fmt.Sprint(c.Mask) {
			t.Errorf("the mask in Node is %s, want %v", out, c.Mask)
		}
	})
	t.Run("refused builds", func(t *testing.T) {
		for args, want := range map[string]string{"./cmd/library cmd": "holds other files", "./cmd/climb other": "calls library.Main", "dist": "Give your Go package"} {
			if out := run("! node ../../clients/js/build.js " + args); !strings.Contains(out, want) {
				t.Errorf("with %s it prints %q, want %s", args, out, want)
			}
		}
	})
}
