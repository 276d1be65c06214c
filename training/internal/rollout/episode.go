package rollout

import (
	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/agents/policy"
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
	shifted  []float64 // holds its rewards, if they are not the result's
	other    env.View

	// Of the decision that waits for a network:
	input  nn.Input
	all    simd.Sparse
	taught int // the teacher's choice
}

func (e *episode) learns(seat int) bool {
	return e.seat == env.NoSeat || e.Spec.Side(e.seat) == e.Spec.Side(seat)
}

// observe overwrites dst with the observation of the seat that is so many places to the decider's left.
func (e *episode) observe(dst []float32, encoder *policy.Encoder, places int) error {
	e.State.Look(e.other, (e.Seat+places)%e.Spec.Players)
	return encoder.Observe(dst, e.other)
}

// encodeOthers sets dst to the mean of the other seats' observations, unless there are teams or no others.
// It uses the encoder's own observation as scratch.
func (e *episode) encodeOthers(dst []float32, encoder *policy.Encoder) error {
	if len(e.Spec.Teams) > 0 || e.Spec.Players == 1 {
		return e.encodeTeams(dst, encoder)
	}
	err := e.observe(dst, encoder, 1)
	for i := 2; i < e.Spec.Players && err == nil; i++ {
		err = e.observe(encoder.Observation, encoder, i)
		for j, x := range encoder.Observation {
			dst[j] += (x - dst[j]) / float32(i)
		}
	}
	return err
}

// encodeTeams sets dst to the mean of the partners' observations less that of the opponents'.
// One mean of them all would hide which team holds a card.
func (e *episode) encodeTeams(dst []float32, encoder *policy.Encoder) (err error) {
	n, teams := e.Spec.Players, e.Spec.Teams
	clear(dst)
	partners := -1
	for _, team := range teams {
		if team == teams[e.Seat] {
			partners++
		}
	}
	for i := 1; i < n && err == nil; i++ {
		weight := -1 / float32(n-1-partners)
		if teams[(e.Seat+i)%n] == teams[e.Seat] {
			weight = 1 / float32(partners)
		}
		err = e.observe(encoder.Observation, encoder, i)
		for j, x := range encoder.Observation {
			dst[j] += weight * x
		}
	}
	return err
}

// luck returns the seat's so far.
func (e *episode) luck(seat int) env.Luck {
	if table, ok := e.State.(env.SuddenDeath); ok {
		return table.Luck(seat)
	}
	return env.Luck{}
}

// end completes the trajectory, whose rewards are then good until the table's next game ends.
func (e *episode) end(center bool) {
	e.played.Teams, e.played.Rewards = e.Spec.Teams, e.Result.Rewards
	e.played.ZeroSum = e.Spec.ZeroSum()
	status := e.State.Status()
	switch {
	case center && !e.played.ZeroSum:
		e.shiftRewards(-floats.Sum(e.Result.Rewards) / float64(e.Spec.Players))
		e.played.ZeroSum = true
	case e.Spec.Sides() == 1 && status == env.Finished && e.Result.Rewards[0] == 0:
		// Where a mistake ends the game with nothing, random play may never score, and lasting longer is the only
		// way on. Normalised rewards make this the whole signal until a game pays, and then it is too small to count.
		const perMove = 1e-12
		e.shiftRewards(perMove * float64(len(e.Moves)))
	}
	// Among rivals a game that reaches its limit is undecided. Any other has lost it, or keeps its score,
	// and would learn to stall if its own estimate stood in for that.
	e.played.Finished = status == env.Finished || status == env.Truncated && !e.played.ZeroSum
	e.played.Luck = e.played.Luck[:0]
	for seat := range e.Spec.Players {
		e.played.Luck = append(e.played.Luck, e.luck(seat))
	}
}

func (e *episode) shiftRewards(by float64) {
	e.shifted = append(e.shifted[:0], e.Result.Rewards...)
	floats.AddConst(by, e.shifted)
	e.played.Rewards = e.shifted
}

// lead returns by how much the learner has beaten its opponent: its reward if the rewards sum to 0,
// and else that less the mean of the opponent's seats'.
func (e *episode) lead() float64 {
	own := e.played.Rewards[e.seat]
	switch {
	case e.played.ZeroSum:
		return own
	case !e.played.Finished:
		return 0
	}
	var ahead, rivals float64
	for seat, reward := range e.played.Rewards {
		if !e.learns(seat) {
			ahead += own - reward
			rivals++
		}
	}
	return ahead / max(1, rivals)
}
