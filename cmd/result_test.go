package cmd

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/env"
)

// raiser never folds, so it wins more hands of poker than a sound player does, and loses chips.
type raiser struct{}

func (raiser) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	legal := v.Legal()
	return legal.Nth(legal.Count() - 1), nil
}

func init() {
	agents.Register(agents.Definition{
		Name: "raiser", Plays: func(game string) bool { return game == "kuhn" },
		New: func(agents.Setup) (env.Agent, error) { return raiser{}, nil },
	})
}

func TestRankingsFollowThePointsThatAGamePays(t *testing.T) {
	t.Chdir(t.TempDir())
	trashgym(t, "train", "--game", "kuhn", "--steps", "300k", "--set", "net.hidden=16", "--opponent", "raiser", "--set", "league.opponent_share=0.3",
		"--set", "ppo.batch=4096", "--set", "ppo.minibatch=1024", "--set", "eval.points=0", "--out", "sound").prints("mean reward")
	var pairs struct {
		Ranking    []string
		WinRate    [][]float64 `json:"win_rate"`
		MeanReward [][]float64 `json:"mean_reward"`
	}
	trashgym(t, "tournament", "--agents", "raiser,sound", "--json").decode(&pairs)
	if pairs.WinRate[0][1] < 0.51 || pairs.MeanReward[0][1] > -0.05 || !slices.Equal(pairs.Ranking, []string{"sound", "raiser"}) {
		t.Errorf("got %+v", pairs)
	}
	trashgym(t, "tournament", "--agents", "raiser,sound", "--plot", "pairs.svg").prints("\n1  sound", "mean reward")
	if !strings.Contains(string(runFile(t, ".", "pairs.svg")), "Mean reward") {
		t.Error("the plot does not show the rewards")
	}
	trashgym(t, "eval", "--agents", "raiser,sound").prints("raiser earns less than sound")
}

func TestEveryCommandTellsOfTruncatedGames(t *testing.T) {
	const note = "Every game was truncated"
	t.Chdir(t.TempDir())
	short := []string{"--game", "war", "--rule", "max_turns=3"}
	trashgym(t, tinyTrain(short...)...).prints(note)
	trashgym(t, "sweep", saved(t, "s.yaml", "config: {game: war, steps: 1k, rules: {max_turns: 3}, eval.points: 0}\nrank: {games: 10}\nseeds: [1]")).prints(note)
	trashgym(t, append([]string{"exploit", "random", "--steps", "1k", "--games", "10"}, short...)...).prints(note)
	trashgym(t, append([]string{"tournament", "--agents", "random,simple,expert", "--games", "10"}, short...)...).prints(note)
}

func TestASweepOfPokerRanksByReward(t *testing.T) {
	t.Chdir(t.TempDir())
	var r sweep.Result
	trashgym(t, "sweep", "--json", saved(t, "s.yaml", "config: {game: kuhn, steps: 1k, eval.points: 0}\nrank: {games: 100}\nseeds: [1]")).decode(&r)
	if best := r.Settings[0]; r.By != "reward" || *best.Mean != best.Trials[0].Opponents[0].MeanReward {
		t.Errorf("got %+v", r)
	}
	// The policy that trains against the bot wins more from it, and is the worse player.
	trashgym(t, "sweep", "--json", saved(t, "t.yaml", "config: {game: kuhn, steps: 100k, net.hidden: 16, ppo: {batch: 4096, minibatch: 1024}, eval.points: 0}\n"+
		"vary: {league.opponents: [[random], []]}\nseeds: [1]")).decode(&r)
	if r.By != "exploitability" || r.Settings[0].Setting != 2 {
		t.Errorf("got %+v", r)
	}
}
