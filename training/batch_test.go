package training

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

// The first policy always takes the discard, so where it may put that back it stalls.
func TestABatchKeepsItsSizeHoweverLongTheGamesAre(t *testing.T) {
	staller, path := modeltest.Random(gametest.New(t, "trash"), 1), filepath.Join(t.TempDir(), PolicyFile)
	staller.Net.Head.B[1] = 100
	if err := os.WriteFile(path, modeltest.File(t, staller), 0o644); err != nil {
		t.Fatal(err)
	}
	c := small(t, "init="+path, "steps=20k", "ppo.batch=2000")
	c.Rules = env.Rules{"allow_pass": "true"}
	var log bytes.Buffer
	tr := must(newTrainer(t.Context(), c, Options{Dir: t.TempDir(), Log: slog.New(slog.NewTextHandler(&log, nil))}))
	defer tr.close() //nolint:errcheck // nothing is kept
	learned, played := must(tr.round(t.Context(), new(Metrics))), 0
	for _, r := range tr.replicas.(*replica).collector.(*gameCollector).results {
		played += len(r.Samples)
	}
	if learned > 3000 || float64(played) > c.mostPlayed() {
		t.Errorf("the batch has %d steps, of %d that were played", learned, played)
	}
	if !strings.Contains(log.String(), "stalling") {
		t.Errorf("the log says %q", &log)
	}
}

func TestAnAveragedPolicyKeepsUpWhereverTheRunStops(t *testing.T) {
	c := small(t, "steps=10B", "ppo.batch=1024", "ppo.minibatch=512", "ppo.learning_rate=0.02", "ppo.average=0.05", "eval.final_games=1")
	c.Rules = env.Rules{"preset": "locked"}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	tr := must(newTrainer(ctx, c, Options{Dir: t.TempDir(), OnUpdate: func(m Metrics) {
		if m.Steps > 40_000 {
			stop()
		}
	}}))
	defer tr.close() //nolint:errcheck // nothing is kept
	if _, err := tr.train(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	tr.rivals = tr.rivals[:1]
	averaged := must(tr.evaluate(t.Context(), 10_000, evalStream)).Opponents[0]
	tr.published = tr.Net
	latest := must(tr.evaluate(t.Context(), 10_000, evalStream)).Opponents[0]
	if latest.CI95[0] < 0.57 || math.Abs(averaged.WinRate-latest.WinRate) > 0.02 {
		t.Errorf("the average has %+v, and the latest weights have %+v", averaged, latest)
	}
}
