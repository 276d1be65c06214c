package balance

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
)

// warningList is a handler that keeps each warning once, so that a table's report has all that its log had.
type warningList struct {
	mutex sync.Mutex
	all   []string
}

func (*warningList) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (w *warningList) WithAttrs([]slog.Attr) slog.Handler             { return w }
func (w *warningList) WithGroup(string) slog.Handler                  { return w }

func (w *warningList) Handle(_ context.Context, r slog.Record) error {
	warning := r.Message
	r.Attrs(func(a slog.Attr) bool {
		if a.Key != "game" {
			warning += fmt.Sprintf(" (%s)", a)
		}
		return true
	})
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !slices.Contains(w.all, warning) {
		w.all = append(w.all, warning)
	}
	return nil
}

// warnOfGame tells of what looks wrong in the game itself.
func (o Options) warnOfGame(ctx context.Context, g env.Game, list *warningList) error {
	log := o.Log
	if o.Steps > 0 || !env.Has(g, env.InProcess) { // the log hears of it from training, or has at the program's start
		log = slog.New(list)
	}
	if !env.Has(g, env.Repeats) {
		slog.New(list).Warn("one seed and the same actions gave two different games, so no result will repeat")
	}
	return agents.WarnOfDoubts(ctx, g, log)
}

// warnOfTruncation warns if enough games were cut off to matter.
func (o Options) warnOfTruncation(t *Table, match arena.Result, games string) {
	const harmlessShare = 0.01
	if float64(match.Truncated) <= harmlessShare*float64(match.Played) {
		return
	}
	fate := "count as draws, which pulls their figures toward even"
	if match.Payoff == env.Scores {
		fate = "count with the scores made so far"
	} else if t.sides() == 1 {
		fate = "count as lost"
	}
	o.Log.Warn(fmt.Sprintf("%s of %s %s were cut off and %s",
		terminal.Count(match.Truncated), terminal.Count(match.Played), games, fate))
}
