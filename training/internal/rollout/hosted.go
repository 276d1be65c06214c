package rollout

import (
	"context"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/nn"
)

// hostedSideBySide takes the place of sideBySide, since a request costs as much as many moves.
const hostedSideBySide = nn.Rows

// hosted gathers what a job's episodes ask of a game that another program runs, so that a round of
// them all takes few requests. For any other game it does nothing.
type hosted struct {
	moved bool // whether an episode has given an order in this round, or left one to the bot

	// The decisions that wait for the program's own bot.
	waiting []*episode
	views   []env.View
	rngs    []*rand.Rand
}

// open returns the batch for a job's tables, or nil if the game is written in Go.
func (h *hosted) open(ctx context.Context, m *Mix, seesAll bool) *engine.Batch {
	e := engine.Of(m.Families[0].Example)
	if e == nil {
		return nil
	}
	h.clear()
	batch := e.NewBatch(ctx)
	batch.SeesAll = seesAll
	return batch
}

func (h *hosted) clear() {
	*h = hosted{waiting: h.waiting[:0], views: h.views[:0], rngs: h.rngs[:0]}
}

// waits reports whether e, whose table has just been reset or stepped, has to wait for the next round.
func (h *hosted) waits(e *episode) bool {
	h.moved = e.batch != nil
	return h.moved
}

// leaveToBot takes the decision in e.view, if the opponent is one of the program's bots.
func (h *hosted) leaveToBot(e *episode) bool {
	_, own := e.opponent.(engine.Bot)
	if own {
		h.moved, h.waiting, h.views, h.rngs = true, append(h.waiting, e), append(h.views, e.view), append(h.rngs, e.rng)
	}
	return own
}

// sync ends a round: the bot moves, and the program carries out every order.
func (h *hosted) sync(ctx context.Context, batch *engine.Batch) error {
	defer h.clear()
	if len(h.waiting) > 0 {
		var actions [hostedSideBySide]env.Action
		if err := h.waiting[0].opponent.(engine.Bot).ActBatch(ctx, actions[:len(h.views)], h.views, h.rngs); err != nil {
			return err
		}
		for i, e := range h.waiting {
			if err := e.table.Step(actions[i]); err != nil {
				return err
			}
		}
	}
	return batch.Sync()
}
