package rollout

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/ppo"
)

// lane is a place where one game after another is played.
type lane struct {
	games  []env.Game
	states []env.State // by table, made when first needed
	specs  []env.Spec  // their specs
	view   env.View
	chance env.Rand // for all choices, the opponents' too
	rng    *rand.Rand

	table    env.State    // nil between games
	spec     *env.Spec    // of the table
	seat     int          // one of the learner's side, or NoSeat for all
	steps    [][]ppo.Step // by seat
	luck     []env.Luck   // by seat, at its last step
	opponent env.Agent
	feed     env.Feed // follows the game only for an opponent that listens
}

func newLane(t *Tables) *lane {
	n := len(t.games)
	l := &lane{games: t.games, states: make([]env.State, n), specs: make([]env.Spec, n), view: t.games[0].NewView()}
	l.rng = rand.New(&l.chance)
	return l
}

func (l *lane) learns(seat int) bool {
	return l.seat == env.NoSeat || l.spec.Side(l.seat) == l.spec.Side(seat)
}

func (l *lane) deal(table int, seed uint64, selfPlay bool, opponent env.Agent) {
	if l.states[table] == nil {
		l.states[table], l.specs[table] = l.games[table].NewState(), l.games[table].Spec()
	}
	l.spec = &l.specs[table]
	players := l.spec.Players
	l.table, l.seat, l.opponent = l.states[table], env.NoSeat, opponent
	if !selfPlay {
		l.seat = l.chance.IntN(players)
	}
	l.steps = slices.Grow(l.steps[:0], players)[:players]
	l.luck = slices.Grow(l.luck[:0], players)[:players]
	for seat := range l.steps {
		l.steps[seat] = l.steps[seat][:0]
	}
	l.feed.Stop()
	if env.Listens(opponent) {
		l.feed.Follow(l.table, players)
	}
	l.table.Reset(seed)
}

// settleLuck tells the seat's last step what chance has done since. An ending was worth its reward
// less the value of playing on, for which the step's own value stands in.
func (l *lane) settleLuck(seat int) {
	table, ok := l.table.(env.SuddenDeath)
	if !ok {
		return
	}
	before, now := l.luck[seat], table.Luck(seat)
	if steps := l.steps[seat]; len(steps) > 0 {
		last := &steps[len(steps)-1]
		last.Luck = float32(now.Reward - before.Reward - float64(last.Value)*(now.Surprise-before.Surprise))
	}
	l.luck[seat] = now
}

// playOpponent lets the fixed opponent take the decision in l.view.
func (l *lane) playOpponent(ctx context.Context, seat int) error {
	a, err := l.feed.Act(ctx, l.opponent, seat, l.view, l.rng)
	if err != nil {
		return err
	}
	return l.table.Step(a)
}
