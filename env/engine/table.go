package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// maxMoves is the longest game. One that goes on is taken for a hang.
const maxMoves = 100_000

const unnumbered = -1

// table is an [env.State] that mirrors one of the program's.
type table struct {
	game     *Game
	batch    *Batch
	number   int  // by which the program knows it
	orders   int  // to reset or step, ever: a view is stale once this has risen
	followed bool // by a reader of its views

	deal      uint64
	decisions []env.Action
	moves     int // the forced ones too

	status       env.Status
	seat         int
	legal        []env.Action
	observations []observation // by seat
	winners      []bool        // by seat, once it is over
	rewards      []float64     // empty if they follow from the winners
	end          env.Result
}

func (t *table) Seat() int          { return t.seat }
func (t *table) Status() env.Status { return t.status }

// Reset cannot return an error. After one the game seems to be cut off, and Step and
// [Engine.Close] return it.
func (t *table) Reset(seed uint64) {
	t.deal, t.decisions, t.moves = seed, t.decisions[:0], 0
	_ = t.move(opReset, t.seed())
}

func (t *table) seed() int { return seedOf(env.Derive(t.deal, 0)) }

func (t *table) Step(a env.Action) error {
	if t.batch.err != nil {
		return t.batch.err
	}
	if _, legal := slices.BinarySearch(t.legal, a); !legal {
		return fmt.Errorf("%w: seat %d cannot choose %s now", env.ErrIllegal, t.seat, t.game.spec.ActionName(a))
	}
	t.decisions = append(t.decisions, a)
	return t.move(opStep, int(a))
}

// move gives an order, and waits for it if the table is alone.
func (t *table) move(op string, value int) error {
	if t.give(op, value); !t.batch.alone {
		return nil
	}
	err := t.batch.Sync()
	if err != nil {
		t.stop(env.Truncated)
	}
	return err
}

func (t *table) give(op string, value int) {
	if t.orders++; op == opStep {
		t.moves++
	}
	t.batch.orders = append(t.batch.orders, order{op: op, table: t, value: value})
}

// CopyFrom plays the game of src again, so it needs [Engine.Repeats].
func (t *table) CopyFrom(src env.State) {
	from := src.(*table)
	decisions := slices.Clone(from.decisions)
	t.Reset(from.deal)
	for _, a := range decisions {
		if t.batch.Sync() == nil && t.Step(a) != nil {
			_ = t.batch.fail(errors.New("a seed and the same actions gave another game, so a table cannot be copied"))
		}
	}
	if t.batch.Sync() != nil {
		t.stop(env.Truncated)
	}
}

func (t *table) Look(dst env.View, seat int) {
	v := dst.(*View)
	v.Seat, v.table, v.orders = seat, t, t.orders
	v.Actions, v.Indices, v.Values = v.Actions[:0], v.Indices[:0], v.Values[:0]
	if v.text = nil; t.followed && t.batch.alone && slices.Contains(t.game.engine.Extras, opText) {
		v.text = t.draw(seat)
	}
	if t.status != env.Running {
		return
	}
	if seat == t.seat {
		v.Actions = append(v.Actions, t.legal...)
	}
	if o := &t.observations[seat]; seat == t.seat || t.batch.SeesAll {
		v.Indices, v.Values = append(v.Indices, o.indices...), append(v.Values, o.values...)
	}
}

// SetLog adds no events. It shows that somebody follows the game, so views then get the program's text.
func (t *table) SetLog(log *env.Log) { t.followed = log != nil }

// draw returns the program's text for a seat. After an error that is nil, and Step returns the error.
func (t *table) draw(seat int) (text *string) {
	_ = t.batch.fail(t.batch.ask([]order{{op: opText, table: t, value: seat}}, func(_ int, a *answer) error {
		if text = a.text; text == nil {
			return errors.New(`it must have a "text"`)
		}
		return nil
	}))
	return text
}

func (t *table) Result(dst *env.Result) {
	dst.SetWinners(t.game.spec.Players, func(seat int) bool { return t.winners[seat] })
	copy(dst.Rewards, t.rewards)
	dst.Turns = t.moves
}

// where says which game an error is in, so that its author can deal it again.
func (t *table) where() string {
	return fmt.Sprintf("after %d moves of the game with the seed %d", t.moves, t.seed())
}

// arrive takes the answer to a reset or a step, and gives any orders that follow from it.
func (t *table) arrive(a *answer) error {
	players := t.game.spec.Players
	if a.winners.given || a.rewards.given || a.truncated {
		return t.finish(a)
	}
	if !isIndex(a.seat, players) {
		return fmt.Errorf(`it must have the "seat" that decides, from 0 to %d; or else "winners", "rewards" or "truncated"`, players-1)
	}
	if t.moves >= maxMoves {
		return errors.New(`the game does not end; cut a long one off with "truncated"`)
	}
	if err := t.readLegal(a.legal.all); err != nil {
		return err
	}
	if t.status, t.seat = env.Running, int(a.seat); len(t.legal) == 1 {
		t.give(opStep, int(t.legal[0]))
		return nil
	}
	t.observations = slices.Grow(t.observations[:0], players)[:players]
	for seat := 0; t.batch.SeesAll && seat < players; seat++ {
		if seat != t.seat {
			t.batch.orders = append(t.batch.orders, order{op: opObserve, table: t, value: seat})
		}
	}
	return t.batch.readObservation(&t.observations[t.seat], a)
}

// readLegal takes the actions in any order, and any of them twice, as a hand of cards gives them.
func (t *table) readLegal(legal []float64) error {
	if len(legal) == 0 {
		return errors.New(`"legal" must list one or more actions`)
	}
	if err := checkIndices("legal", legal, len(t.game.spec.Actions)); err != nil {
		return err
	}
	t.legal = t.legal[:0]
	for _, a := range legal {
		t.legal = append(t.legal, env.Action(a))
	}
	slices.Sort(t.legal)
	t.legal = slices.Compact(t.legal)
	return nil
}

func isIndex(x float64, size int) bool { return x >= 0 && x < float64(size) && x == float64(int(x)) }

func checkIndices(field string, indices []float64, size int) error {
	for _, x := range indices {
		if !isIndex(x, size) {
			return fmt.Errorf("%q has %g, and takes whole numbers from 0 to %d", field, x, size-1)
		}
	}
	return nil
}

// stop ends the game as a draw.
func (t *table) stop(status env.Status) {
	t.status, t.seat, t.legal, t.rewards, t.winners = status, env.NoSeat, t.legal[:0], t.rewards[:0], t.winners[:0]
	for range t.game.spec.Players {
		t.winners = append(t.winners, true)
	}
}

func (t *table) finish(a *answer) error {
	players := t.game.spec.Players
	switch {
	case len(a.legal.all) > 0:
		return errors.New(`it has both "legal" actions and an end; leave out "winners" and "rewards" until the game is over`)
	case a.truncated:
		t.stop(env.Truncated)
		return t.game.spec.ReadResult(&t.end, t)
	case a.rewards.given && len(a.rewards.all) != players:
		return fmt.Errorf(`"rewards" must have a number for each of the %d seats, and has %d`, players, len(a.rewards.all))
	}
	if err := checkIndices("winners", a.winners.all, players); err != nil {
		return err
	}
	t.stop(env.Finished)
	t.rewards = append(t.rewards, a.rewards.all...)
	for seat := range t.winners {
		if len(a.winners.all) > 0 {
			t.winners[seat] = slices.Contains(a.winners.all, float64(seat))
		} else if !a.winners.given {
			t.winners[seat] = t.rewards[seat] == slices.Max(t.rewards)
		}
	}
	if err := t.game.spec.ReadResult(&t.end, t); err != nil {
		return errors.New(err.Error()) // the fault is not in what the user typed
	}
	return nil
}
