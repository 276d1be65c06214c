//go:build bindings

package review_test

import (
	"log/slog"
	"math"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// addsUp fails unless an agent's costs in so many games are what it gives away in three times as many,
// to within a tenth.
func addsUp(t *testing.T, g env.Game, agent, reference string, games int) {
	result, played := match(t, g, 3*games, agent, reference)
	r := by(t, reference, played[:games], 1)
	score, a := result.Agents[0], r.Agents[0]
	lost, lostReach := 0.5-score.WinRate.Value, score.WinRate.High-score.WinRate.Value
	if r.Points {
		lost, lostReach = -score.MeanReward, score.RewardCI95[1]-score.MeanReward
	}
	reach := a.GameCostCI95[1] - a.GameCost
	t.Logf("the match gave away %.4f ±%.4f, and the moves cost %.4f ±%.4f", lost, lostReach, a.GameCost, reach)
	if math.Abs(a.GameCost-lost) > math.Hypot(reach, lostReach) || reach > lost/10 {
		t.Fail()
	}
}

func TestCostsAddUpInEachKindOfGame(t *testing.T) {
	// Verdicts play no part in the averages, and would take most of the time.
	withoutWorlds := func(id string) env.Game { return struct{ env.Game }{gametest.New(t, id)} }
	t.Run("leduc", func(t *testing.T) { addsUp(t, withoutWorlds("leduc"), "random", "expert", 20_000) })
	t.Run("war", func(t *testing.T) { addsUp(t, withoutWorlds("war"), "trained@strength=0.5", "trained", 9000) })
	t.Run("traders", func(t *testing.T) { addsUp(t, withoutWorlds("traders"), "random", "trained", 6000) })
	t.Run("briscola", func(t *testing.T) {
		testenv.Program(t, "node")
		host := must(agents.StartEngine(t.Context(), "exec:node host.mjs", "../../examples/briscola", slog.Default()))
		defer func() { must(0, host.Stop(nil)) }()
		addsUp(t, gametest.New(t, "briscola"), "random", "careful", 8000)
	})
}
