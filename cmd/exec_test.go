package cmd

import (
	"os"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestEveryCommandNamesAProgramThatAnswersTwice(t *testing.T) {
	testenv.Program(t, "sh")
	t.Chdir(t.TempDir())
	const script = `while read -r request; do
	legal=${request#*'"legal":['}
	answer='{"action":'${legal%%[],]*}'}'
	printf '%s\n%s\n' "$answer" "$answer"
done`
	if err := os.WriteFile("twice", []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	const (
		bot   = "exec:sh twice"
		reset = "\x01\x00\x00\x00\x01\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00"
	)
	for _, c := range []struct{ line, agents, stdin string }{
		{line: "eval --agents", agents: bot + ",random"},
		{line: "tournament --agents", agents: bot + ",random"},
		{line: "exploit", agents: bot},
		{line: "train --steps 1000 --out run --opponent", agents: bot},
		{line: "play --seat 1 --agents", agents: bot},
		{line: "env --seat 1 --opponent", agents: bot, stdin: reset},
	} {
		o := trashgymWith(t.Context(), t, c.stdin, append(strings.Fields(c.line), c.agents, "--game", "kuhn")...)
		if o.status != exitFailed || !strings.Contains(o.stderr, bot) || !strings.Contains(o.stderr, "more answers") {
			t.Errorf("%s: status %d\n%s", c.line, o.status, o.stderr)
		}
	}
}
