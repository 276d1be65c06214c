package training

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// errTimeUp is the cause of a context that [Config.Time] has ended.
var errTimeUp = errors.New("the time is up")

// No work is broken off sooner than this, so that the shortest of limits still gives a run,
// and in most games an update.
const (
	leastTime      = 2 * time.Second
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

// until returns a context that ends this long after the start, if there is a limit.
func (l timeLimit) until(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if l.total == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, l.start.Add(d), errTimeUp)
}

func (l timeLimit) forSetUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, max(l.total, leastSetUpTime))
}

func (l timeLimit) forLearning(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, l.learningShare(max(l.total, leastTime)))
}

// forEvaluation gives an evaluation on the way at most a tenth of the time, from that of learning.
func (l timeLimit) forEvaluation(ctx context.Context) (context.Context, context.CancelFunc) {
	total := max(l.total, leastTime)
	return l.until(ctx, min(time.Since(l.start)+total/10, l.learningShare(total)))
}

func (l timeLimit) forFinalEvaluation(ctx context.Context) (context.Context, context.CancelFunc) {
	return l.until(ctx, max(l.total, leastTime))
}

func (l timeLimit) learningShare(d time.Duration) time.Duration {
	return d - time.Duration(l.kept*float64(d))
}

// allowsRound reports whether a round that takes so long would end within the time for learning.
func (l timeLimit) allowsRound(takes time.Duration) bool {
	return l.total == 0 || time.Since(l.start)+takes < l.learningShare(l.total)
}

// timeUp reports whether err only says that the limit has ended ctx.
func timeUp(ctx context.Context, err error) bool {
	ended := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errTimeUp)
	return ended && errors.Is(context.Cause(ctx), errTimeUp)
}
