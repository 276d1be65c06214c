package cmd

import (
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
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
