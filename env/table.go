package env

import (
	"context"
	"fmt"
	"math/rand/v2"
)

// Table is a place at which a [Driver] plays one game after another. A script reads its fields, and
// moves it only through its methods.
type Table struct {
	Place int // among the driver's tables, from 0. A script finds what it keeps for a table by this.
	Spec  *Spec
	State State
	Seed  uint64   // that Reset was given
	Moves []Action // since the game began

	Seat   int    // that decides
	View   View   // of that seat
	Result Result // of a game that is over

	// The script sets these two before it begins a game.
	Number int  // if above 0, errors and listeners know the game by it
	Chance Rand // the source of Rng, from which the players draw

	Rng *rand.Rand

	driver  *Driver
	game    Game
	feed    Feed
	opening []Action // that Reset was given, and that are not yet made
	busy    bool     // a game has begun, and the script has not heard of its end
	waits   bool     // for the end of the round
	queue   *Queue   // in which it does, or nil
}

func newTable(d *Driver, place int, g Game, spec *Spec) *Table {
	const usualMoves = 128
	t := &Table{Place: place, Spec: spec, Moves: make([]Action, 0, usualMoves), View: g.NewView(), driver: d, game: g}
	t.Rng = rand.New(&t.Chance)
	if _, hosted := g.(Hosted); !hosted {
		t.State = g.NewState()
	}
	return t
}

// SetGame has the table play by other rules of the driver's game, from its next deal on.
func (t *Table) SetGame(g Game) {
	spec := g.Spec()
	t.game, t.Spec, t.State = g, &spec, nil
}

// Reset begins the game of a seed. The driver makes the opening moves before it asks for any decision,
// so that is the way to a position of any game, a hosted one too. They must not change until then.
func (t *Table) Reset(seed uint64, opening ...Action) {
	t.Open().Reset(seed)
	t.Seed, t.opening = seed, opening
}

// Open begins a game whose position the script sets at once, with CopyFrom or a [Dealer].
func (t *Table) Open() State {
	group := t.driver.group
	switch {
	case t.State != nil:
	case group != nil:
		t.State = group.Table(t.Place, t.game)
	default:
		t.State = t.game.NewState()
	}
	if t.driver.narrates {
		t.feed.Follow(t.State, t.Spec.Players)
		if t.Number > 0 {
			t.feed.Game = int64(t.Number)
		}
	}
	t.Moves, t.opening = t.Moves[:0], nil
	t.busy, t.waits = true, group != nil
	return t.State
}

// Step makes a move.
func (t *Table) Step(a Action) error {
	if err := t.State.Step(a); err != nil {
		return err
	}
	t.note(a)
	return nil
}

// note follows a move that the state has made.
func (t *Table) note(a Action) {
	t.Moves = append(t.Moves, a)
	t.waits = t.waits || t.driver.group != nil
}

// Wait leaves the decision to a queue, at the end of the round.
func (t *Table) Wait(q *Queue) {
	t.queue, t.waits = q, true
}

// Leave gives up the game, and frees the table. The script's End does not hear of it.
func (t *Table) Leave() { t.busy = false }

// advance plays game after game, until the table has to wait or the script has none left.
func (t *Table) advance(ctx context.Context, script Script) (err error) {
	t.waits, t.queue = false, nil
	for !t.waits && err == nil {
		if !t.busy {
			if err := stopped(ctx); err != nil {
				return err
			}
			if err := script.Deal(t); err != nil || !t.busy {
				return err
			}
			continue
		}
		t.Seat = t.State.Seat()
		switch {
		case len(t.opening) > 0:
			err = t.stepOpening()
		case t.Seat == NoSeat:
			err = t.end(script)
		default:
			t.State.Look(t.View, t.Seat)
			err = script.Decide(ctx, t)
		}
	}
	return err
}

func (t *Table) stepOpening() error {
	a := t.opening[0]
	t.opening = t.opening[1:]
	if err := t.Step(a); err != nil {
		return fmt.Errorf("at move %d of a game that is played again: %w", len(t.Moves)+1, err)
	}
	return nil
}

func (t *Table) end(script Script) error {
	t.Leave()
	if err := t.Spec.ReadResult(&t.Result, t.State); err != nil {
		return err
	}
	return script.End(t)
}
