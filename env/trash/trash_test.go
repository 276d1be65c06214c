package trash

import (
	"testing"

	"github.com/trashgym/trashgym/internal/gametest"
)

func BenchmarkDecision(b *testing.B) { gametest.Benchmark(b, gametest.New(b, ID)) }
