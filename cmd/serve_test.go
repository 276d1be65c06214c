package cmd

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestServingExample(t *testing.T) {
	testenv.Program(t, "curl")
	page, err := os.ReadFile("../docs/serving.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), 3)
	command, request, documented := strings.Fields(blocks[0][1]), blocks[1][1], blocks[2][1]

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- execute(ctx, append(command[1:], "--addr", "0"), strings.NewReader(""), stdout, io.Discard)
		_ = stdout.Close()
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "Play at ")
	if !ok || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("serve printed %q", line)
	}
	curl := exec.Command(testenv.Program(t, "sh"), "-c", strings.Replace(request, "http://127.0.0.1:8080", url, 1))
	curl.Env = append(curl.Environ(), "no_proxy=127.0.0.1")
	out, err := curl.Output()
	var got, want struct {
		Action        int
		Name, Text    string
		Probabilities []float64
	}
	if err != nil || json.Unmarshal(out, &got) != nil || json.Unmarshal([]byte(documented), &want) != nil ||
		got.Action != want.Action || got.Name != want.Name || got.Text != want.Text ||
		!slices.EqualFunc(got.Probabilities, want.Probabilities, func(a, b float64) bool { return math.Abs(a-b) <= 0.0005 }) {
		t.Errorf("got %s (%v), want %s", out, err, documented)
	}
	if interrupt(); <-status != exitInterrupted {
		t.Error("an interrupt did not end serve with its status")
	}
}

func TestServeRefuses(t *testing.T) {
	trashgym(t, "serve", "--addr", "eighty").refuses("--addr", "eighty")
	trashgym(t, "serve", "--agents", "exprt").refuses("expert")
	trashgym(t, "serve", "--game", "kuhn", "--agents", "simple").refuses("does not play kuhn")
	trashgym(t, "serve", "--rule", "players=9").refuses("trash", "players")
	trashgym(t, "serve", "--cors", "example.com").refuses("origin")
	trashgym(t, "serve", "--max-tables", "0").refuses("--max-tables")
	trashgym(t, "serve", "--table-idle", "0s").refuses("--table-idle")
}
