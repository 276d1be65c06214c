package cmd

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/terminal"
)

func TestProgressWithoutATerminal(t *testing.T) {
	withProbe(t, func(c *cobra.Command) {
		c.Run = func(c *cobra.Command, _ []string) {
			p := newProgress(c, "games")
			defer p.close()
			p.startAt(100, time.Hour)
			p.update(200, 2000) // too soon for a line
			p.annotate("ahead\x1b")
			p.lastLine = p.lastLine.Add(-lineEvery)
			p.update(1500, 2000)
		}
	})
	o := trashgym(t, "probe")
	if o.stdout != "" || !strings.HasPrefix(o.stderr, "1.5k/2k games") || !strings.HasSuffix(o.stderr, "  ahead\\x1b\n") {
		t.Errorf("got %q and %q", o.stdout, o.stderr)
	}
	o = trashgym(t, "probe", "--log-format", "json")
	o.expect(exitOK, o.stderr, []string{`"msg":"progress","unit":"games","done":1500,"total":2000`})
}

func TestProgressGoesOnWhileAJobIsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var text strings.Builder
		p := &progress{out: &text, meter: terminal.Meter{Unit: "steps"}, lastLine: time.Now()}
		p.stop = p.tick()
		p.updatePhase("collecting a batch", "steps", 40, 500)
		time.Sleep(2*lineEvery + time.Millisecond)
		p.close()
		if want := strings.Repeat("0 steps  collecting a batch: 40/500 steps\n", 2); text.String() != want {
			t.Errorf("got %q", &text)
		}
	})
}
