package training_test

import (
	"fmt"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/training"
)

// BenchmarkActions trains on games that differ only in their number of actions, of which 20 are legal.
func BenchmarkActions(b *testing.B) {
	for _, actions := range []int{256, 4096, env.MaxListedActions} {
		id := fmt.Sprint("market", actions)
		if _, err := env.Lookup(id); err != nil {
			env.Register(gametest.Market(id, actions))
		}
		b.Run(fmt.Sprint(actions), func(b *testing.B) {
			c := training.DefaultConfig(id)
			c.Steps, c.Threads, c.Eval.Points, c.Eval.FinalGames = 500_000, 1, 0, 0
			seconds := 0.0
			for b.Loop() {
				s, err := training.Run(b.Context(), c, training.Options{Dir: b.TempDir()})
				if err != nil {
					b.Fatal(err)
				}
				seconds += s.Seconds
			}
			b.ReportMetric(float64(b.N)*float64(c.Steps)/seconds, "steps/s")
		})
	}
}
