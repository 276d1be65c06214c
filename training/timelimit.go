package training

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/trashgym/trashgym/env"
)

// errTimeUp is the cause of a context that [Config.Time] has ended.
var errTimeUp = errors.New("the time is up")

const (
	// A shorter limit than this breaks off no work, so it asks for one update on any machine.
	shortestLimit = time.Millisecond
	// Setting up may take this long under any limit, so that a slow game still gets a run to resume.
	leastSetUpTime = 10 * time.Second
)

// timeLimit shares out [Config.Time]. Learning has nine tenths of it, and the final evaluation what is left.
type timeLimit struct {
	start time.Time
	total time.Duration // 0 is no limit
	kept  float64       // the share of it that learning leaves for the final evaluation
}

func newTimeLimit(c *Config, start time.Time) timeLimit {
	l := timeLimit{start: cmp.Or(start, time.Now()), total: c.Time}
	if c.Eval.FinalGames > 0 {
		l.kept = 0.1
	}
	return l
}

// binds reports whether work is broken off for the limit.
func (l timeLimit) binds() bool { return l.total >= shortestLimit }

// until returns a context that ends this long after the start, if the limit binds.
func (l timeLimit) until(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if !l.binds() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, l.start.Add(d), errTimeUp)
}

func (l timeLimit) forSetUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, max(l.total, leastSetUpTime))
}

// hurry returns when a slow host must have done with its trial games, or zero. A game in Go is quick, and
// always plays them all, so that its weights never depend on the clock.
func (l timeLimit) hurry(g env.Game) time.Time {
	if _, hosted := g.(env.Hosted); !hosted || !l.binds() {
		return time.Time{}
	}
	return l.start.Add(l.total / 4)
}

func (l timeLimit) forLearning(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, l.learningTime())
}

// forEvaluation gives an evaluation on the way at most a tenth of the time, from that of learning.
func (l timeLimit) forEvaluation(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, min(time.Since(l.start)+l.total/10, l.learningTime()))
}

func (l timeLimit) forFinalEvaluation(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, l.total)
}

func (l timeLimit) learningTime() time.Duration {
	return l.total - time.Duration(l.kept*float64(l.total))
}

// allowsRound reports whether a round that takes so long would end within the time for learning.
func (l timeLimit) allowsRound(takes time.Duration) bool {
	return l.total == 0 || time.Since(l.start)+takes < l.learningTime()
}

// timeUp reports whether err only says that the limit has ended ctx.
func timeUp(ctx context.Context, err error) bool {
	ended := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errTimeUp)
	return ended && errors.Is(context.Cause(ctx), errTimeUp)
}
