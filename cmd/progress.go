package cmd

import (
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/trashgym/trashgym/internal/terminal"
)

// lineEvery is the time between lines of progress where there is no bar.
const lineEvery = 5 * time.Second

// progress shows on standard error how far a job is: as a bar on a terminal, and elsewhere as a
// line every few seconds. It is safe for concurrent use.
type progress struct {
	log *slog.Logger // its lines go above the bar

	out     io.Writer
	asJSON  bool
	display *mpb.Progress // nil without a terminal
	bar     *mpb.Bar

	mu       sync.Mutex
	meter    terminal.Meter
	note     string
	lastLine time.Time
}

// newProgress starts a display that counts in unit, like "games". Close it before printing results.
func newProgress(c *cobra.Command, unit string) *progress {
	now := time.Now()
	p := &progress{out: c.ErrOrStderr(), asJSON: logsJSON(c), meter: terminal.Meter{Unit: unit, Start: now}, lastLine: now}
	if terminal.Is(p.out) && !p.asJSON {
		p.display = mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(24))
		p.bar = p.display.AddBar(0, mpb.BarRemoveOnComplete(), mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			p.mu.Lock()
			defer p.mu.Unlock()
			return p.line(time.Now())
		})))
		p.out = p.display
	}
	p.log = loggerTo(c, p.out)
	return p
}

func (p *progress) line(now time.Time) string {
	if p.note == "" {
		return p.meter.Text(now)
	}
	return p.meter.Text(now) + "  " + p.note
}

// update says that done of total are finished. A total of 0 is unknown.
func (p *progress) update(done, total int64) {
	if p.bar != nil { // outside the lock, which the bar takes to draw itself
		p.bar.SetTotal(total, false)
		p.bar.SetCurrent(done)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meter.Done, p.meter.Total = done, total
	if now := time.Now(); p.bar == nil && now.Sub(p.lastLine) >= lineEvery {
		p.lastLine = now
		if p.asJSON {
			p.log.Info("progress", "unit", p.meter.Unit, "done", done, "total", total, "note", p.note)
		} else {
			fmt.Fprintln(p.out, p.line(now))
		}
	}
}

// annotate sets the text that follows the counts, like the latest win rate.
func (p *progress) annotate(note string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.note = terminal.Safe(note)
}

// startAt measures the speed from now on, with done finished already. If limit is not 0, the job
// stops after that long at the latest.
func (p *progress) startAt(done int64, limit time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meter.Start, p.meter.Before, p.meter.Done, p.meter.Limit = time.Now(), done, done, limit
}

// close takes the bar down. It may be called twice.
func (p *progress) close() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
	}
}
