package training

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/training/internal/ppo"
)

func TestAnInterruptedFinalEvaluationIsMadeUp(t *testing.T) {
	c, dir := small(t, "steps=100", "eval.final_games=1k"), t.TempDir()
	last := func() Metrics { all := must(ReadMetrics(dir)); return all[len(all)-1] }
	// Without an evaluation the last line is as an interrupt during one leaves it.
	train(t, small(t, "steps=100"), Options{Dir: dir})
	before := last()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if _, err := Run(ctx, c, Options{Dir: dir, Resume: true}); !errors.Is(err, context.Canceled) || last() != before {
		t.Fatalf("%v, %+v", err, last())
	}
	final := train(t, c, Options{Dir: dir, Resume: true}).Evaluation
	if before.Evaluation = final; final == nil || !reflect.DeepEqual(last(), before) || len(must(ReadMetrics(dir))) != before.Update {
		t.Errorf("the last metrics are %+v, want %+v", last(), before)
	}
}

func TestWarningsGoToTheLog(t *testing.T) {
	var text strings.Builder
	train(t, small(t, "steps=10"), Options{Resume: true, Log: slog.New(slog.NewTextHandler(&text, nil))})
	if !strings.Contains(text.String(), "nothing has been saved") {
		t.Errorf("the log is %q", text.String())
	}
}

func TestABatchOfOneStep(t *testing.T) {
	for _, backend := range ppo.Backends {
		if s := train(t, small(t, "backend="+backend, "steps=1", "ppo.magnet=0.1"), Options{}); s.Steps != 1 {
			t.Errorf("%s: %+v", backend, s)
		}
	}
}
