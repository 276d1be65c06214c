package terminal

import (
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSafe(t *testing.T) {
	same(t, Safe("café 牌 \"x\" a\\b"), "café 牌 \"x\" a\\b")
	same(t, Safe("\x1b[2J\r\n\u009b\u202e\xff"), `\x1b[2J\r\n\u009b\u202e\xff`)
	same(t, Lines("a\n\tb\a"), "a\n    b\\a")
}

func TestTable(t *testing.T) {
	table := NewTable("agent", ">games", "note")
	table.Add("牌牌牌", 5, "wide")
	table.Add("a\nb", Count(200_000))
	same(t, table.String(), "agent     games  note\n牌牌牌        5  wide\na\\nb    200,000\n")
}

func TestCommandSurvivesTheShell(t *testing.T) {
	same(t, quote(`runs\it's new`, true), `'runs\it''s new'`)
	same(t, quote(`runs\trash-1`, true), `runs\trash-1`)
	same(t, Command("eval", "runs/été@temperature=2,expert"), "eval runs/été@temperature=2,expert")
	if runtime.GOOS == "windows" {
		return
	}
	words, want := []string{"", "two words", "it's", "$(echo x)", "`echo x`", "*", "~", "a;b", "!", "new\nline's\\", "\x1b\xff"}, ""
	for _, word := range words {
		want += "<" + word + ">"
	}
	line := Command(append([]string{"printf", "<%s>"}, words...)...)
	same(t, Safe(line), line)
	got, err := exec.Command(testenv.Program(t, "bash"), "-c", line).Output()
	if err != nil {
		t.Fatal(err)
	}
	same(t, string(got), want)
}

func TestMeter(t *testing.T) {
	start := time.Now()
	now := start.Add(4 * time.Second)
	m := Meter{Unit: "steps", Total: 2e6, Start: start, Before: 200_000, Done: 200_000}
	same(t, m.Text(now), "200k/2M steps")
	m.Done = 1_200_000
	same(t, m.Text(now), "1.2M/2M steps  250k/s  4s left")
	m.Limit = 5 * time.Second
	same(t, m.Text(now), "1.2M/2M steps  250k/s  1s left")
	m.Total, m.Limit = 0, 0
	same(t, m.Text(now), "1.2M steps  250k/s")
}

func TestNumbers(t *testing.T) {
	for n, want := range map[float64]string{0: "0", 0.1234: "0.123", 950: "950", 12_345: "12.3k", 999_900: "1M", 3e12: "3000B"} {
		same(t, Short(n), want)
	}
	for n, want := range map[int]string{0: "0", 999: "999", -100_000: "-100,000", 1_234_567: "1,234,567"} {
		same(t, Count(n), want)
	}
}
