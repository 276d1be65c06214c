package engine

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// group is an [env.TableGroup]. It has a copy of the program to itself, unless it is that of a single table.
type group struct {
	engine     *Engine
	ctx        context.Context
	seesAll    bool
	single     bool        // it holds one table from NewState, sends each move at once, and is never closed
	connection *connection // nil until the first request
	tables     []*table
	err        error // after which it is of no use

	orders, sent []order
	request      []byte
	answers      []answer
	listed       []bool // by input; all false between uses
}

func (b *group) Table(place int, g env.Game) env.State {
	for len(b.tables) <= place {
		b.tables = append(b.tables, &table{group: b, number: unnumbered})
	}
	b.tables[place].game = g.(*Game)
	return b.tables[place]
}

// Sync carries out the orders, and any forced moves after them. Every table then rests at a decision
// or at its end.
func (b *group) Sync() error { return b.fail(b.settle()) }

// Close frees the tables, and the copy of the program, for other groups.
func (b *group) Close() {
	if b.connection == nil {
		return
	}
	for _, t := range slices.Backward(b.tables) {
		if t.number != unnumbered {
			b.connection.freeTable(t.number)
		}
	}
	b.engine.release(b.connection)
}

// fail returns the error for the caller, which is nil for nil, and ends the group.
func (b *group) fail(err error) error {
	if b.err == nil && err != nil {
		b.err = err
		if !interrupted(b.ctx, err) {
			b.err = b.engine.fail(err)
		}
	}
	return b.err
}

func (b *group) settle() error {
	for len(b.orders) > 0 && b.err == nil {
		b.sent, b.orders = b.orders, b.sent[:0]
		err := b.ask(b.sent, func(i int, a *answer) error {
			o := b.sent[i]
			if o.op == opObserve {
				return o.table.observed(o.value, a)
			}
			return o.table.arrive(a)
		})
		if err != nil {
			return err
		}
	}
	return b.err
}

// ask sends one request, and hands the answer to each of its orders to take.
func (b *group) ask(orders []order, take func(i int, a *answer) error) (err error) {
	if b.err != nil {
		return b.err
	}
	if b.connection == nil {
		if b.connection, err = b.engine.connect(!b.single); err != nil {
			return err
		}
	}
	b.request = b.request[:0]
	for _, o := range orders {
		b.giveNumber(o.table)
		b.request = o.appendTo(append(b.request, ','))
	}
	b.request[0] = '['
	b.request = append(b.request, ']')
	b.answers = slices.Grow(b.answers[:0], len(orders))[:len(orders)]
	if err := b.connection.exchange(b.ctx, b.request, func(line []byte) error { return parseAnswers(b.answers, line) }); err != nil {
		return err
	}
	for i := range b.answers {
		if a := &b.answers[i]; a.refusal != "" {
			err = refusal(a.refusal)
		} else {
			err = take(i, a)
		}
		if err != nil {
			return fmt.Errorf("its answer to %s, %s: %w", orders[i].appendTo(nil), orders[i].table.where(), err)
		}
	}
	return nil
}

func (b *group) giveNumber(t *table) {
	if t.number == unnumbered {
		t.number = b.connection.newTable()
		if b.single {
			runtime.AddCleanup(t, b.connection.freeTable, t.number)
		}
	}
}
