package training

import (
	"math"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

func TestTheLeagueFavoursWhomItLosesTo(t *testing.T) {
	beaten, feared := new(nn.Net), new(nn.Net)
	league := small(t, "league.past=0.5", "league.opponents=simple", "league.opponent_share=0.2").League
	var s state
	s.Snapshots = []snapshot{{net: beaten}, {net: feared}}
	s.scoreSnapshot(&rollout.Job{Past: beaten}, jobCounts{Margin: 500, Games: 500})
	s.scoreSnapshot(&rollout.Job{Past: feared}, jobCounts{Margin: -500, Games: 500})
	s.scoreSnapshot(&rollout.Job{}, jobCounts{Games: 9})

	const draws = 20_000
	var chance env.Rand
	got := map[rollout.Job]float64{}
	for range draws {
		var job rollout.Job
		s.chooseOpponent(&job, league, &chance)
		got[job] += 1.0 / draws
	}
	// The margins are now 0.5 and -0.5, so the weights are 0.0725 and 0.5725.
	for job, want := range map[rollout.Job]float64{{Opponent: "simple"}: 0.2, {}: 0.4, {Past: beaten}: 0.045, {Past: feared}: 0.355} {
		if math.Abs(got[job]-want) > 0.015 {
			t.Errorf("%+v has the share %.3f, want %g", job, got[job], want)
		}
	}
}

func TestSnapshotsAreCopiesAndLimited(t *testing.T) {
	tr := must(newTrainer(t.Context(), small(t, "league.past=0.5", "league.snapshots=3"), Options{Dir: t.TempDir()}))
	must(tr.train(t.Context()))
	if err := tr.close(); err != nil {
		t.Fatal(err)
	}
	if len(tr.Snapshots) != 3 || tr.Snapshots[0].Margin == 0 || tr.Snapshots[0].net.Params[0] == tr.Net.Params[0] {
		t.Errorf("got %+v", tr.Snapshots)
	}
}
