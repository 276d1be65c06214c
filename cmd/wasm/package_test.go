//go:build bindings && !js

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/browsertest"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

var check = exporttest.Check

// TestPackage packs clients/js, and uses it as installed in a project outside the repository.
func TestPackage(t *testing.T) {
	node, npm, dir := testenv.Program(t, "node"), testenv.Program(t, "npm"), exporttest.Workplace(t, export.ONNX)
	write(t, dir, "package.json", `{"type": "module"}`)
	exporttest.Run(t, "../../clients/js", npm, "pack", "--pack-destination", dir)
	archives, _ := filepath.Glob(filepath.Join(dir, "*.tgz"))
	exporttest.Run(t, dir, npm, append([]string{"install", "--offline", "--no-audit"}, archives...)...)
	check(t, os.CopyFS(dir, os.DirFS("../../clients/js/test")))
	want := addFolders(t, dir)
	example := exporttest.Example(t, "embedding.md", "js", filepath.Join(dir, "example.js"))

	t.Run("node", func(t *testing.T) {
		out := exporttest.Run(t, dir, node, "--input-type=module", "--eval", `
			import { readFile } from "node:fs/promises";
			import { checkAll } from "./checks.js";
			console.log(await checkAll(await import("trashgym"), (path) => readFile(path).then(JSON.parse)));`)
		if out != fmt.Sprintln(want) {
			t.Errorf("Node prints %q, want %d matches", out, want)
		}
		if out := exporttest.Run(t, dir, node, example); !strings.Contains(out, "Seat 2") || !strings.Contains(out, "rewards") {
			t.Errorf("the example prints %q", out)
		}
	})
	t.Run("browser", func(t *testing.T) {
		if matched := inBrowser(t, dir, `(async () => (await import("/checks.js")).checkAll(
			await import("/node_modules/trashgym/index.js"), async (path) => (await fetch(path)).json()))()`); matched != want {
			t.Errorf("%d cases matched, want %d", matched, want)
		}
	})
	t.Run("types", func(t *testing.T) {
		tsc, _ := filepath.Abs("../../node_modules/.bin/tsc")
		write(t, dir, "misuse.js", "import { loadPolicy } from 'trashgym';\n// @ts-expect-error\nloadPolicy('p', { level: 3 });")
		exporttest.Run(t, dir, testenv.Program(t, tsc), "--checkJs", "--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck", example, "misuse.js")
	})
	t.Run("unbuilt", func(t *testing.T) {
		check(t, os.RemoveAll(filepath.Join(dir, "node_modules", "trashgym", "dist")))
		t.Chdir(dir)
		if out, err := exec.Command(node, example).CombinedOutput(); err == nil || !strings.Contains(string(out), `Build it with "npm run build"`) {
			t.Errorf("the error is %v:\n%s", err, out)
		}
	})
}

func write(t *testing.T, dir, name, text string) {
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

// addFolders puts the exports in dir, lists them in folders.json, and returns their number of cases.
func addFolders(t *testing.T, dir string) (total int) {
	folders := exporttest.Folders(t, export.ONNX, 100)
	for i, f := range folders {
		var cases []export.Case
		f.Read(t, export.GoldenFile, &cases)
		total, folders[i].Dir = total+len(cases), filepath.Base(f.Dir)
		check(t, os.Rename(f.Dir, filepath.Join(dir, folders[i].Dir)))
	}
	list, err := json.Marshal(folders)
	check(t, err)
	write(t, dir, "folders.json", string(list))
	return total
}

// inBrowser returns the number that a promise gives on a page served from dir.
func inBrowser(t *testing.T, dir, promise string) int {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	ctx, stop := browsertest.Start(ctx, t)
	defer stop()
	check(t, chromedp.Do(ctx, chromedp.Navigate(server.URL)))
	result, err := chromedp.Run(ctx, chromedp.Evaluate[int](promise, chromedp.EvalAwaitPromise))
	check(t, err)
	return result
}
