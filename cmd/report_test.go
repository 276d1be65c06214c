package cmd

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/cmd/internal/report"
)

func fileHas(t *testing.T, path, phrase string) {
	t.Helper()
	if !bytes.Contains(runFile(t, ".", path), []byte(phrase)) {
		t.Errorf("%s lacks %q", path, phrase)
	}
}

func TestTrainLeavesAReportAndReportCompares(t *testing.T) {
	t.Chdir(t.TempDir())
	page := filepath.Join("a", report.File)
	trashgym(t, tinyTrain("--game", "kuhn", "--out", "a")...).prints("Report: " + page)
	fileHas(t, page, "Exploitability</text>")

	if err := os.MkdirAll(filepath.Join("b", report.File), 0o755); err != nil {
		t.Fatal(err)
	}
	o := trashgym(t, tinyTrain("--game", "kuhn", "--out", "b", "--seed", "2")...)
	o.expect(exitOK, o.stderr, []string{"no new report"})

	trashgym(t, "report", "a").prints(page)
	var files struct {
		Page     string
		Pictures []string
	}
	trashgym(t, "report", "a", "b", "--svg", "charts", "--png", "charts", "--json").decode(&files)
	fileHas(t, files.Page, "2 runs compared")
	fileHas(t, files.Pictures[0], "Mean reward against random")
	fileHas(t, files.Pictures[len(files.Pictures)-1], "\x89PNG")
	trashgym(t, "report", "a", "--out", "a.png").refuses("--png DIR")
	trashgym(t, "report", "c").refuses("cannot read the run")
}

// interrupter ends a context at the first line of the log that has a phrase.
type interrupter struct {
	phrase string
	cancel context.CancelFunc
}

func (i interrupter) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(i.phrase)) {
		i.cancel()
	}
	return len(line), nil
}

func TestAnInterruptedRunHasAReport(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	args := tinyTrain("--out", "a", "--steps", "1M", "--log-level", "debug")
	if status := execute(ctx, args, strings.NewReader(""), new(strings.Builder), interrupter{"policy_loss", cancel}); status != exitInterrupted {
		t.Fatalf("status %d", status)
	}
	fileHas(t, filepath.Join("a", report.File), "of 1,000,000")
}

func TestTournamentPlot(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"tournament", "--agents", "random,expert", "--games", "200", "--plot"}
	trashgym(t, append(args, "t.SVG")...).prints("Elo")
	fileHas(t, "t.SVG", "1. expert")
	trashgym(t, append(args, "t.SVG")...).refuses("exists already")
	trashgym(t, append(args, "t.gif")...).refuses(".svg or .png")
}
