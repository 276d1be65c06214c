package rollout

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// episode is what a worker keeps of the game at a table.
type episode struct {
	*env.Table
	entry    int // of the mix, whose rules the table has
	seat     int // one of the learner's side, or NoSeat for all
	opponent *env.Player
	teacher  *env.Player
	played   Trajectory
	other    env.View

	// Of the decision that waits for a network:
	input  nn.Input
	all    simd.Sparse
	taught int // the teacher's choice
}

func (e *episode) learns(seat int) bool {
	return e.seat == env.NoSeat || e.Spec.Side(e.seat) == e.Spec.Side(seat)
}

// encodeOthers sets dst to the mean of the other seats' observations, unless there are teams.
func (e *episode) encodeOthers(dst, scratch []float32, seat int) {
	if len(e.Spec.Teams) > 0 {
		e.encodeTeams(dst, scratch, seat)
		return
	}
	n := e.Spec.Players
	e.State.Look(e.other, (seat+1)%n)
	e.other.Encode(dst)
	for i := 2; i < n; i++ {
		e.State.Look(e.other, (seat+i)%n)
		e.other.Encode(scratch)
		for j, x := range scratch {
			dst[j] += (x - dst[j]) / float32(i)
		}
	}
}

// encodeTeams sets dst to the mean of the partners' observations less that of the opponents'.
// One mean of them all would hide which team holds a card.
func (e *episode) encodeTeams(dst, scratch []float32, seat int) {
	n, teams := e.Spec.Players, e.Spec.Teams
	clear(dst)
	partners := -1
	for _, team := range teams {
		if team == teams[seat] {
			partners++
		}
	}
	for i := 1; i < n; i++ {
		other, weight := (seat+i)%n, -1/float32(n-1-partners)
		if teams[other] == teams[seat] {
			weight = 1 / float32(partners)
		}
		e.State.Look(e.other, other)
		e.other.Encode(scratch)
		for j, x := range scratch {
			dst[j] += weight * x
		}
	}
}

// luck returns the seat's so far.
func (e *episode) luck(seat int) env.Luck {
	if table, ok := e.State.(env.SuddenDeath); ok {
		return table.Luck(seat)
	}
	return env.Luck{}
}

// end completes the trajectory, whose rewards are then good until the table's next game ends.
func (e *episode) end() {
	e.played.Teams, e.played.Rewards = e.Spec.Teams, e.Result.Rewards
	e.played.Finished = e.State.Status() == env.Finished
	e.played.Luck = e.played.Luck[:0]
	for seat := range e.Spec.Players {
		e.played.Luck = append(e.played.Luck, e.luck(seat))
	}
}
