package rollout

import (
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/gametest"
	_ "github.com/trashgym/trashgym/internal/testkit/pairtest"
)

func TestTheLearnerPlaysAWholeTeam(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "pairs"))
	const cards, inputs = 3, 9 // an observation ends with its seat, one-hot
	games := 0
	check := func(game *Trajectory) {
		games++
		if m := game.Moves; len(m) != 2 || m[1].Seat != m[0].Seat+2 || !slices.Equal(game.Teams, []int{0, 1, 0, 1}) {
			t.Fatalf("the learner's game is %+v", game)
		}
		m, others := game.Moves[0], make([]float32, 2*inputs)
		for i, input := range m.All.Index {
			others[input] = m.All.Value[i]
		}
		want := [][]float32{{0, -0.5, 1, -0.5}, {-0.5, 0, -0.5, 1}}[m.Seat]
		if have := others[inputs+cards:][:4]; !slices.Equal(have, want) {
			t.Fatalf("seat %d's critic weighs the seats by %v, want %v", m.Seat, have, want)
		}
	}
	for _, job := range []Job{{Past: net}, {Opponent: "random"}} {
		job.Net, job.Games, job.Targets = net, 20, outcomes{see: check, all: true}
		play(t, w, job)
	}
	if games != 40 {
		t.Errorf("%d games were played", games)
	}
}
