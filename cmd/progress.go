package cmd

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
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
	stop    func() // ends the lines

	mu       sync.Mutex
	meter    terminal.Meter
	note     string
	phase    string         // what the job is busy with, if that is not what the meter counts
	counts   terminal.Meter // of that phase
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
	} else {
		p.out = &lockedWriter{out: p.out}
	}
	p.log = loggerTo(c, p.out)
	p.stop = p.tick()
	return p
}

// lockedWriter lets the lines of progress and those of the log come from different goroutines.
type lockedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(text)
}

// tick keeps the lines coming while the job has nothing new to report.
func (p *progress) tick() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
				p.printIfDue()
			}
		}
	})
	return func() {
		cancel()
		ticking.Wait()
	}
}

func (p *progress) line(now time.Time) string {
	return strings.TrimSpace(p.meter.Text(now) + "  " + p.remark(now))
}

// remark returns what follows the counts: a phase that has lasted a while, or else the note.
func (p *progress) remark(now time.Time) string {
	switch {
	case p.phase == "" || now.Sub(p.counts.Start) < time.Second:
		return p.note
	case p.counts.Unit == "":
		return p.phase
	}
	return p.phase + ": " + p.counts.Text(now)
}

// update says that done of total are finished. A total of 0 is unknown.
func (p *progress) update(done, total int64) {
	if p.bar != nil { // outside the lock, which the bar takes to draw itself
		p.bar.SetTotal(total, false)
		p.bar.SetCurrent(done)
	}
	p.mu.Lock()
	p.meter.Done, p.meter.Total = done, total
	p.phase = ""
	p.mu.Unlock()
	p.printIfDue()
}

// printIfDue prints a line if there is no bar, and the last line is old enough.
func (p *progress) printIfDue() {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if p.bar != nil || now.Sub(p.lastLine) < lineEvery {
		return
	}
	p.lastLine = now
	if p.asJSON {
		p.log.Info("progress",
			"unit", p.meter.Unit, "done", p.meter.Done, "total", p.meter.Total, "note", p.remark(now))
	} else {
		fmt.Fprintln(p.out, p.line(now))
	}
}

// updatePhase says what the job is busy with until the next update, and how far that is. The unit may be "".
func (p *progress) updatePhase(phase, unit string, done, total int64) {
	phase = terminal.Safe(phase)
	p.mu.Lock()
	defer p.mu.Unlock()
	if phase != p.phase || done < p.counts.Done {
		p.phase = phase
		p.counts = terminal.Meter{Unit: unit, Start: time.Now(), Before: done}
	}
	p.counts.Done, p.counts.Total = done, total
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
	p.stop()
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
	}
}
