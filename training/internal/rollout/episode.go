package rollout

import (
	"context"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
)

// episode is where one game after another is played.
type episode struct {
	games  []env.Game
	states []env.State // by game of the mix, made when first needed
	specs  []env.Spec
	view   env.View
	chance env.Rand // for all choices, the opponents' too
	rng    *rand.Rand

	table    env.State // nil between games
	spec     *env.Spec // of the table
	seat     int       // one of the learner's side, or NoSeat for all
	played   Trajectory
	opponent env.Agent
	feed     env.Feed
}

func newEpisode(t *Mix) *episode {
	n := len(t.games)
	e := &episode{games: t.games, states: make([]env.State, n), specs: make([]env.Spec, n), view: t.games[0].NewView()}
	e.rng = rand.New(&e.chance)
	return e
}

func (e *episode) learns(seat int) bool {
	return e.seat == env.NoSeat || e.spec.Side(e.seat) == e.spec.Side(seat)
}

func (e *episode) deal(table int, seed uint64, selfPlay bool, opponent env.Agent) {
	if e.states[table] == nil {
		e.states[table], e.specs[table] = e.games[table].NewState(), e.games[table].Spec()
	}
	e.spec = &e.specs[table]
	players := e.spec.Players
	e.table, e.seat, e.opponent = e.states[table], env.NoSeat, opponent
	if !selfPlay {
		e.seat = e.chance.IntN(players)
	}
	e.played.Moves = e.played.Moves[:0]
	e.feed.Stop()
	if env.Listens(opponent) {
		e.feed.Follow(e.table, players)
	}
	e.table.Reset(seed)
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
	} else {
		e.table.Result(r)
	}
	e.played.Finished, e.played.Rewards, e.played.Luck = e.table.Status() == env.Finished, r.Rewards, e.played.Luck[:0]
	for seat := range e.spec.Players {
		e.played.Luck = append(e.played.Luck, e.luck(seat))
	}
	return r.Check(e.spec.Players)
}

// playOpponent lets the fixed opponent take the decision in e.view.
func (e *episode) playOpponent(ctx context.Context, seat int) error {
	a, err := e.feed.Act(ctx, e.opponent, seat, e.view, e.rng)
	if err != nil {
		return err
	}
	return e.table.Step(a)
}
