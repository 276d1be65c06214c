package envpipe

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/trashgym/trashgym/env"
)

// hall holds the caller's tables. Each comes into being when it is first reset or copied to.
type hall struct {
	Config
	spec      env.Spec
	opponents []env.Agent
	tables    map[uint64]*table // by number
	requests  uint64            // how many have come
	reply     reply

	// Scratch for rows that no TimeStep holds.
	view        env.View
	observation []float32
	rewards     []float64
}

type table struct {
	env       *env.Env
	step      *env.TimeStep // nil before the first game
	forfeited bool
	stepped   uint64 // the last request that asked it to step
}

func (t *table) status() status {
	switch {
	case t.forfeited:
		return forfeited
	case t.step.Terminated:
		return finished
	case t.step.Truncated:
		return truncated
	}
	return running
}

func newHall(c Config) *hall {
	spec := c.Game.Spec()
	inputs := spec.ObservationSize()
	return &hall{
		Config: c, spec: spec, tables: map[uint64]*table{},
		reply: reply{players: spec.Players, inputs: inputs, actions: len(spec.Actions)},
		view:  c.Game.NewView(), observation: make([]float32, inputs), rewards: make([]float64, spec.Players),
	}
}

// table returns the table with this number, and makes it if it is new.
func (h *hall) table(number uint64) (t *table, err error) {
	if t = h.tables[number]; t != nil {
		return t, nil
	}
	t = new(table)
	if h.opponents == nil {
		t.env = env.NewEnv(h.Game)
	} else if t.env, err = env.NewSeatEnv(h.Game, h.Seat, h.opponents...); err != nil {
		return nil, err
	}
	h.tables[number] = t
	return t, nil
}

// answer leaves the reply to r in h.reply. An error, such as an opponent's, ends the conversation.
func (h *hall) answer(ctx context.Context, r *request) error {
	h.requests++
	for _, e := range r.entries {
		if no := h.check(r.op, e); no != nil {
			return h.answerJSON(replyRefusal, no)
		}
	}
	if r.op == opDescribe {
		return h.describe(r.entries)
	}
	h.reply.startRows(len(r.entries))
	for i, e := range r.entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		w, err := h.obey(r.op, e)
		if err != nil {
			return fmt.Errorf("table %d: %w", e.table, err)
		}
		h.reply.put(i, w)
	}
	return nil
}

// check finds whatever the caller could get wrong, so that a request is obeyed in full or not at all.
func (h *hall) check(op operation, e entry) *refusal {
	if e.table >= maxTables {
		return refuse(badRequest, "there is no table %d: the tables are 0 to %d", e.table, maxTables-1)
	}
	switch op {
	case opReset:
		return nil
	case opStep:
		return h.checkStep(e)
	case opCopy:
		if e.argument == e.table {
			return refuse(badRequest, "table %d cannot be copied onto itself", e.table)
		}
		return h.checkDealt(e.argument)
	default:
		if e.argument >= uint64(h.spec.Players) {
			return refuse(badRequest, "seat %d is not at the table: the seats are 0 to %d", int64(e.argument), h.spec.Players-1)
		}
		return h.checkDealt(e.table)
	}
}

func (h *hall) checkDealt(number uint64) *refusal {
	if t := h.tables[number]; t == nil || t.step == nil {
		return refuse(needsReset, "table %d has no game yet: reset it first", number)
	}
	return nil
}

func (h *hall) checkStep(e entry) *refusal {
	if no := h.checkDealt(e.table); no != nil {
		return no
	}
	t, action := h.tables[e.table], env.Action(e.argument)
	switch {
	case t.stepped == h.requests:
		return refuse(badRequest, "table %d is stepped twice in one request", e.table)
	case t.status() != running:
		return refuse(needsReset, "the game at table %d is over: reset it first", e.table)
	case e.argument >= uint64(len(h.spec.Actions)):
		return refuse(badRequest, "table %d: there is no action %d: the actions are 0 to %d", e.table, int64(e.argument), len(h.spec.Actions)-1)
	case h.RefuseIllegal && !t.step.Mask.Has(action):
		return refuse(illegalAction, "table %d: seat %d cannot choose action %d (%s) now", e.table, t.step.Seat, action, h.spec.Actions[action])
	}
	t.stepped = h.requests
	return nil
}

// obey carries out an entry that has passed check. The next call may overwrite the row.
func (h *hall) obey(op operation, e entry) (row, error) {
	t, err := h.table(e.table)
	if err != nil {
		return row{}, err
	}
	switch op {
	case opReset:
		t.step, err = t.env.Reset(e.argument)
		t.forfeited = false
	case opStep:
		action := env.Action(e.argument)
		if t.forfeited = !t.step.Mask.Has(action); !t.forfeited {
			t.step, err = t.env.Step(action)
		}
	case opCopy:
		src := h.tables[e.argument]
		t.step, err = t.env.CopyFrom(src.env)
		t.forfeited = src.forfeited
	}
	if err != nil {
		return row{}, err
	}

	w := row{t.step.Rewards, t.step.Observation, t.step.Seat, t.status(), t.step.Mask}
	if op == opLook {
		w.seat = int(e.argument)
		t.env.Look(h.view, w.seat)
		h.view.Encode(h.observation)
		w.observation, w.mask = h.observation, h.view.Legal()
	}
	if t.forfeited {
		w.mask = env.Mask{}
		w.rewards, err = h.forfeitRewards(t.step.Seat)
	}
	return w, err
}

func (h *hall) describe(entries []entry) error {
	list := make([]description, len(entries))
	for i, e := range entries {
		view := h.Game.NewView()
		h.tables[e.table].env.Look(view, int(e.argument))
		list[i] = description{view, view.String()}
	}
	return h.answerJSON(replyJSON, list)
}

func (h *hall) answerJSON(kind replyKind, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("writing a reply: %w", err)
	}
	if len(text) > maxReply {
		return h.answerJSON(replyRefusal, refuse(badRequest, "the reply would have %d bytes; the limit is %d", len(text), maxReply))
	}
	copy(h.reply.start(kind, len(text)), text)
	return nil
}
