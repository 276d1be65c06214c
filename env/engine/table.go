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

// table is an [env.Fallible] that mirrors one of the program's.
type table struct {
	game   *Game
	group  *group
	number int  // by which the program knows it
	orders int  // to reset or step, ever: a view is stale once this has risen
	behind bool // the last of them has had no answer yet

	deal      uint64
	decisions []env.Action
	moves     int // the forced ones too

	status       env.Status
	seat         int
	legal        []env.Action
	listed       jsonList      // the moves, if the program has no encoder
	observations []observation // by seat
	winners      []bool        // by seat, once it is over; empty if they follow from the rewards
	rewards      []float64     // empty if they follow from the winners
	end          env.Result
}

// catchUp sends the orders that are held back, if one is for this table.
func (t *table) catchUp() {
	if t.behind || t.group.err != nil {
		if t.group.Sync() != nil {
			t.stop(env.Failed)
		}
	}
}

func (t *table) Seat() int {
	t.catchUp()
	return t.seat
}

func (t *table) Status() env.Status {
	t.catchUp()
	return t.status
}

func (t *table) Err() error { return t.group.err }

func (t *table) Reset(seed uint64) {
	t.catchUp()
	t.deal, t.decisions, t.moves = seed, t.decisions[:0], 0
	t.move(opReset, t.seed())
}

func (t *table) seed() int { return seedOf(env.Derive(t.deal, 0)) }

func (t *table) Step(a env.Action) error {
	if t.Status() == env.Failed {
		return t.Err()
	}
	if _, legal := slices.BinarySearch(t.legal, a); !legal {
		return fmt.Errorf("%w: seat %d cannot choose %s now", env.ErrIllegal, t.seat, t.game.spec.ActionName(a))
	}
	t.decisions = append(t.decisions, a)
	t.move(opStep, int(a))
	return t.Err()
}

// move gives an order, and waits for it unless there are other tables to send it with.
func (t *table) move(op string, value int) {
	t.give(op, value)
	if t.group.single {
		t.catchUp()
	}
}

func (t *table) give(op string, value int) {
	t.orders++
	if op == opStep {
		t.moves++
	}
	t.behind = true
	t.group.orders = append(t.group.orders, order{op: op, table: t, value: value})
}

// CopyFrom plays the game of src again, so it needs [env.Repeats].
func (t *table) CopyFrom(src env.State) {
	from := src.(*table)
	decisions := slices.Clone(from.decisions)
	t.Reset(from.deal)
	for _, a := range decisions {
		if t.Step(a) != nil {
			_ = t.group.fail(errors.New("a seed and the same actions gave another game, so a table cannot be copied"))
		}
	}
}

// Look cannot return an error. After one the view is empty, and the table has failed.
func (t *table) Look(dst env.View, seat int) {
	t.catchUp()
	from := dst.(sourced).source()
	from.table, from.orders, from.decides, from.text = t, t.orders, seat == t.seat, nil
	if t.group.single && slices.Contains(t.game.engine.Extras, opText) {
		from.text = t.draw(seat)
	}
	var legal []env.Action
	var moves *jsonList
	if seat == t.seat {
		legal, moves = t.legal, &t.listed
	}
	switch v := dst.(type) {
	case *View:
		v.show(seat, t.observation(seat), legal)
	case *JSONView:
		v.show(seat, t.observation(seat), moves)
	}
}

// observation returns what a seat sees, or nil if the program does not tell.
func (t *table) observation(seat int) *observation {
	if t.status != env.Running {
		return nil
	}
	o := &t.observations[seat]
	if !o.known && t.game.Has(env.ShowsAllSeats) {
		t.ask(opObserve, seat, func(a *answer) error { return t.observed(seat, a) })
	}
	if !o.known {
		return nil
	}
	return o
}

// ask sends an order about a seat at once.
func (t *table) ask(op string, seat int, take func(*answer) error) {
	orders := []order{{op: op, table: t, value: seat}}
	_ = t.group.fail(t.group.ask(orders, func(_ int, a *answer) error { return take(a) }))
}

// observed takes what a seat sees from an answer.
func (t *table) observed(seat int, a *answer) error {
	err := t.group.readObservation(&t.observations[seat], a)
	t.observations[seat].known = err == nil
	return err
}

// draw returns the program's text for a seat, or nil after an error.
func (t *table) draw(seat int) (text *string) {
	t.ask(opText, seat, func(a *answer) error {
		if a.text == nil {
			return errors.New(`it must have a "text"`)
		}
		text = a.text
		return nil
	})
	return text
}

func (t *table) Result(dst *env.Result) {
	t.catchUp()
	if len(t.winners) == 0 {
		dst.SetScores(t.rewards...)
	} else {
		dst.SetWinners(t.game.spec.Players, func(seat int) bool { return t.winners[seat] })
		copy(dst.Rewards, t.rewards)
	}
	dst.Turns = t.moves
}

// where says which game an error is in, so that its author can deal it again.
func (t *table) where() string {
	return fmt.Sprintf("after %d moves of the game with the seed %d", t.moves, t.seed())
}

// arrive takes the answer to a reset or a step, and gives any orders that follow from it.
func (t *table) arrive(a *answer) error {
	players := t.game.spec.Players
	t.behind = false
	if a.winners.given || a.rewards.given || a.truncated {
		return t.finish(a)
	}
	if !isIndex(a.seat, players) {
		return fmt.Errorf(`it must have the "seat" that decides, from 0 to %d; or else "winners", "rewards" or "truncated"`, players-1)
	}
	if t.moves >= maxMoves {
		return errors.New(`the game does not end; cut a long one off with "truncated"`)
	}
	if err := t.readLegal(a); err != nil {
		return err
	}
	t.status, t.seat = env.Running, int(a.seat)
	if len(t.legal) == 1 {
		t.give(opStep, int(t.legal[0]))
		return nil
	}
	t.observations = slices.Grow(t.observations[:0], players)[:players]
	for seat := range t.observations {
		t.observations[seat].known = false
		if t.group.seesAll && seat != t.seat {
			t.group.orders = append(t.group.orders, order{op: opObserve, table: t, value: seat})
		}
	}
	return t.observed(t.seat, a)
}

// readLegal takes the actions in any order, and any of them twice, as a hand of cards gives them.
func (t *table) readLegal(a *answer) error {
	if t.game.engine.sendsJSON {
		return t.readMoves(a)
	}
	legal := a.legal.all
	if len(legal) == 0 {
		return errors.New(`"legal" must list one or more actions`)
	}
	if err := checkIndices("legal", legal, len(t.game.spec.Actions)); err != nil {
		return err
	}
	t.game.engine.mixUps.noteLegal(legal, len(t.game.spec.Actions))
	t.legal = t.legal[:0]
	for _, action := range legal {
		t.legal = append(t.legal, env.Action(action))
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
	spec := &t.game.spec
	switch {
	case len(a.legal.all)+len(a.moves.ends) > 0:
		return errors.New(`it has both moves to make and an end; leave out "winners" and "rewards" until the game is over`)
	case a.rewards.given && len(a.rewards.all) != spec.Players && (!a.truncated || !spec.ZeroSum()):
		return fmt.Errorf(`"rewards" must have a number for each of the %d seats, and has %d`, spec.Players, len(a.rewards.all))
	case a.truncated && !a.rewards.given && spec.Payoff == env.Scores: // a score of 0 might pay for stalling
		return errors.New(`a game of scores that is cut off must send those made so far as "rewards"`)
	case a.truncated:
		t.cutOff(a.rewards.all)
	default:
		if err := t.readEnd(a); err != nil {
			return err
		}
	}
	err := spec.ReadResult(&t.end, t)
	if err == nil {
		err = spec.CheckPaid(&t.end)
	}
	if err != nil {
		return errors.New(err.Error()) // the fault is not in what the user typed
	}
	return nil
}

// cutOff ends the game as a draw. A game of scores keeps those made so far.
func (t *table) cutOff(scores []float64) {
	t.stop(env.Truncated)
	spec := &t.game.spec
	if len(scores) == spec.Players && (spec.Payoff == env.Scores || spec.Payoff == "" && spec.Sides() == 1) {
		t.rewards = append(t.rewards, scores...)
		if spec.Sides() == 1 { // or else a score of 1 would read as the reward for a win, and be taken away
			clear(t.winners)
		}
	}
}

func (t *table) readEnd(a *answer) error {
	spec := &t.game.spec
	if err := checkIndices("winners", a.winners.all, spec.Players); err != nil {
		return err
	}
	t.game.engine.mixUps.noteWinners(a.winners.all, spec.Players)
	t.stop(env.Finished)
	t.rewards = append(t.rewards, a.rewards.all...)
	switch {
	case !a.winners.given:
		t.winners = t.winners[:0]
	case len(a.winners.all) > 0 || spec.Sides() == 1: // or else it is a draw
		for seat := range t.winners {
			t.winners[seat] = slices.Contains(a.winners.all, float64(seat))
		}
	}
	return nil
}
