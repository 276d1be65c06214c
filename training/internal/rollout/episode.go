package rollout

import (
	"context"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/simd"
)

// table is a game's spec, and a state to play it in.
type table struct {
	spec  env.Spec
	state env.State
}

// episode is where one game after another is played.
type episode struct {
	tables []table  // by entry of the mix, as last dealt
	view   env.View // of the seat that decides
	other  env.View
	all    simd.Sparse // of the decision that waits for the learner
	chance env.Rand    // for all choices, the opponents' too
	rng    *rand.Rand

	batch *engine.Batch // in which its tables are, if the game is another program
	place int           // there

	table    env.State // nil between games
	spec     *env.Spec // of the table
	seat     int       // one of the learner's side, or NoSeat for all
	played   Trajectory
	opponent env.Agent
	teacher  env.Agent
	taught   int // its answer to the decision that waits for the learner
	feed     env.Feed
}

func newEpisode(m *Mix, place int) *episode {
	g := m.Families[0].Example
	e := &episode{tables: make([]table, len(m.Families)), view: g.NewView(), other: g.NewView(), place: place}
	e.rng = rand.New(&e.chance)
	return e
}

func (e *episode) learns(seat int) bool {
	return e.seat == env.NoSeat || e.spec.Side(e.seat) == e.spec.Side(seat)
}

// deal starts a game of g, which was drawn from that entry of the mix.
func (e *episode) deal(entry int, g env.Game, drawn bool, seed uint64, selfPlay bool) {
	t := &e.tables[entry]
	if e.batch != nil {
		*t = table{g.Spec(), e.batch.Table(e.place, g)}
	} else if t.state == nil || drawn {
		*t = table{g.Spec(), g.NewState()}
	}
	players := t.spec.Players
	e.table, e.spec, e.seat, e.taught = t.state, &t.spec, env.NoSeat, notTaught
	if !selfPlay {
		e.seat = e.chance.IntN(players)
	}
	e.played.Moves = e.played.Moves[:0]
	e.feed.Stop()
	if env.Listens(e.opponent, e.teacher) {
		e.feed.Follow(e.table, players)
	}
	e.table.Reset(seed)
}

// encodeOthers sets dst to the mean of the other seats' observations, unless there are teams.
func (e *episode) encodeOthers(dst, scratch []float32, seat int) {
	if len(e.spec.Teams) > 0 {
		e.encodeTeams(dst, scratch, seat)
		return
	}
	n := e.spec.Players
	e.table.Look(e.other, (seat+1)%n)
	e.other.Encode(dst)
	for i := 2; i < n; i++ {
		e.table.Look(e.other, (seat+i)%n)
		e.other.Encode(scratch)
		for j, x := range scratch {
			dst[j] += (x - dst[j]) / float32(i)
		}
	}
}

// encodeTeams sets dst to the mean of the partners' observations less that of the opponents'.
// One mean of them all would hide which team holds a card.
func (e *episode) encodeTeams(dst, scratch []float32, seat int) {
	n, teams := e.spec.Players, e.spec.Teams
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
		e.table.Look(e.other, other)
		e.other.Encode(scratch)
		for j, x := range scratch {
			dst[j] += weight * x
		}
	}
}

// luck returns the seat's so far.
func (e *episode) luck(seat int) env.Luck {
	if table, ok := e.table.(env.SuddenDeath); ok {
		return table.Luck(seat)
	}
	return env.Luck{}
}

// end completes the trajectory, and leaves the game's result in r. One that is still going on is a draw.
func (e *episode) end(r *env.Result) error {
	if e.table.Status() == env.Running {
		r.SetWinners(e.spec.Players, func(int) bool { return true })
	} else if err := e.spec.ReadResult(r, e.table); err != nil {
		return err
	}
	e.played.Teams = e.spec.Teams
	e.played.Finished, e.played.Rewards, e.played.Luck = e.table.Status() == env.Finished, r.Rewards, e.played.Luck[:0]
	for seat := range e.spec.Players {
		e.played.Luck = append(e.played.Luck, e.luck(seat))
	}
	return nil
}

// playOpponent lets the fixed opponent take the decision in e.view.
func (e *episode) playOpponent(ctx context.Context, seat int) error {
	a, err := e.feed.Act(ctx, e.opponent, seat, e.view, e.rng)
	if err != nil {
		return err
	}
	return e.table.Step(a)
}
