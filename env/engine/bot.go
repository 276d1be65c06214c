package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Bot is the agent that a program has under this name, one of its Bots. It is an [env.BatchAgent].
// It decides only at a table of that program, and waits for as long as the table would.
type Bot string

// Act asks the program for the bot's move.
func (bot Bot) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	var dst [1]env.Action
	err := bot.ActBatch(ctx, dst[:], []env.View{v}, []*rand.Rand{rng})
	return dst[0], err
}

// ActBatch asks for all the moves in one request. The views are of the tables of one group.
func (bot Bot) ActBatch(_ context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	orders := make([]order, len(views))
	for i, view := range views {
		t := waitingTable(view)
		if t == nil || i > 0 && t.group != orders[0].table.group {
			return errors.New("a program's bot decides only where its own table waits for a move")
		}
		orders[i] = order{op: opBot, table: t, value: seedOf(rngs[i].Uint64()), bot: string(bot)}
	}
	if len(orders) == 0 {
		return nil
	}
	b := orders[0].table.group
	return b.fail(b.ask(orders, func(i int, a *answer) error {
		legal := orders[i].table.legal
		if dst[i] = env.Action(a.action); !isWhole(a.action) || !slices.Contains(legal, dst[i]) {
			return fmt.Errorf(`its "action" must be one of the legal ones, which are %.200s`, fmt.Sprint(legal))
		}
		return nil
	}))
}

// waitingTable returns the table that waits for the decision in a view, or nil.
func waitingTable(v env.View) *table {
	own, ok := v.(sourced)
	if !ok {
		return nil
	}
	from := own.source()
	if from.table == nil || from.table.orders != from.orders || !from.decides {
		return nil
	}
	return from.table
}
