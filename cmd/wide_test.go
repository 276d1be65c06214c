package cmd

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestAGameOfManyActionsHasEveryCommand(t *testing.T) {
	remove, err := env.Add(gametest.Market("market", 1000))
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	if err := envtest.Check(gametest.New(t, "market"), envtest.Config{Unencoded: []string{"to_move", "offers"}}); err != nil {
		t.Error(err)
	}
	playWith(t, "hint\n", "--game", "market", "--seat", "0").prints("no policy or bot to ask")
	t.Chdir(t.TempDir())
	line(t, "train --game market --steps 100k --set ppo.learning_rate=0.02 --set ppo.batch=4096 --set net.hidden=16 --set critic.hidden=16 --set eval.points=0 --set eval.final_games=0 --out run").prints()
	for _, agent := range []string{"run", "search@simulations=60"} {
		var r evalJSON
		line(t, "eval --game market --games 100 --json --agents "+agent+",random").decode(&r)
		if r.Agents[0].WinRate < 0.7 {
			t.Errorf("%s wins %.2f of 100 games against random", agent, r.Agents[0].WinRate)
		}
	}
	line(t, "eval --agents run,random --games 2 --record games.jsonl").prints()
	line(t, "replay games.jsonl").prints("good_")
	line(t, "export run --out model").prints()
	runFile(t, "model", "golden.json")
	trashgymWith(t.Context(), t, strings.Repeat("1\n", 8), "play", "--agents", "run").prints(". good_9")
}
