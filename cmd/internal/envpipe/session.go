package envpipe

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// session answers one caller's requests.
type session struct {
	Config
	spec      env.Spec
	vector    *env.Vector
	forfeited [maxTables]bool
	stepped   [maxTables]uint64 // the last request that asked each table to step
	requests  uint64            // how many have come
	tables    []int             // those that the latest names
	reply     reply

	// Scratch for rows that are not a table's own time step.
	row         env.TimeStep
	view        env.View
	observation []float32
	rewards     []float64
}

func newSession(c Config, opponents []env.Agent) (_ *session, err error) {
	first := env.NewEnv(c.Game)
	if opponents != nil {
		if first, err = env.NewSeatEnv(c.Game, c.Seat, opponents...); err != nil {
			return nil, err
		}
	}
	spec := first.Spec()
	return &session{
		Config: c, spec: spec, vector: env.NewVectorOf(first, maxTables),
		view: c.Game.NewView(), observation: make([]float32, spec.ObservationSize()), rewards: make([]float64, spec.Players),
	}, nil
}

// answer leaves the reply to r in s.reply. An error, such as an opponent's, ends the conversation.
func (s *session) answer(ctx context.Context, r *request) error {
	s.requests++
	s.tables, s.reply.statuses = s.tables[:0], s.reply.statuses[:0]
	for _, e := range r.entries {
		if no := s.check(r.op, e); no != nil {
			return s.answerJSON(replyRefusal, no)
		}
		s.tables = append(s.tables, int(e.table))
	}
	if r.op == opDescribe {
		return s.describe(r.entries)
	}
	err := s.vector.Each(&s.reply.rows, s.tables, func(row int, e *env.Env) (*env.TimeStep, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return s.obey(r.op, e, r.entries[row])
	})
	if err == nil {
		s.reply.writeRows()
	}
	return err
}

// check finds whatever the caller could get wrong, so that a request is obeyed in full or not at all.
func (s *session) check(op operation, e entry) *refusal {
	if e.table >= maxTables {
		return refuse(badRequest, "there is no table %d: the tables are 0 to %d", e.table, maxTables-1)
	}
	switch op {
	case opReset:
		return nil
	case opStep:
		return s.checkStep(e)
	case opCopy:
		if e.argument == e.table {
			return refuse(badRequest, "table %d cannot be copied onto itself", e.table)
		}
		return s.checkDealt(e.argument)
	default:
		if e.argument >= uint64(s.spec.Players) {
			return refuse(badRequest, "seat %d is not at the table: the seats are 0 to %d", int64(e.argument), s.spec.Players-1)
		}
		return s.checkDealt(e.table)
	}
}

func (s *session) checkDealt(number uint64) *refusal {
	if number >= maxTables || s.vector.Env(int(number)).TimeStep() == nil {
		return refuse(needsReset, "table %d has no game yet: reset it first", number)
	}
	return nil
}

func (s *session) checkStep(e entry) *refusal {
	if no := s.checkDealt(e.table); no != nil {
		return no
	}
	t, action := s.vector.Env(int(e.table)).TimeStep(), env.Action(e.argument)
	switch {
	case s.stepped[e.table] == s.requests:
		return refuse(badRequest, "table %d is stepped twice in one request", e.table)
	case s.status(e.table, t) != running:
		return refuse(needsReset, "the game at table %d is over: reset it first", e.table)
	case e.argument >= uint64(len(s.spec.Actions)):
		return refuse(badRequest, "table %d: there is no action %d: the actions are 0 to %d", e.table, int64(e.argument), len(s.spec.Actions)-1)
	case s.RefuseIllegal && !slices.Contains(t.Legal, action):
		return refuse(illegalAction, "table %d: seat %d cannot choose action %d (%s) now", e.table, t.Seat, action, s.spec.Actions[action])
	}
	s.stepped[e.table] = s.requests
	return nil
}

func (s *session) status(table uint64, t *env.TimeStep) status {
	switch {
	case s.forfeited[table]:
		return forfeited
	case t.Terminated:
		return finished
	case t.Truncated:
		return truncated
	}
	return running
}

// obey carries out an entry that has passed check, notes its status, and returns its row.
// The next call may overwrite the row.
func (s *session) obey(op operation, table *env.Env, e entry) (t *env.TimeStep, err error) {
	t = table.TimeStep()
	forfeit := &s.forfeited[e.table]
	switch op {
	case opReset:
		t, err = table.Reset(e.argument)
		*forfeit = false
	case opStep:
		action := env.Action(e.argument)
		if *forfeit = !slices.Contains(t.Legal, action); !*forfeit {
			t, err = table.Step(action)
		}
	case opCopy:
		t, err = table.CopyFrom(s.vector.Env(int(e.argument)))
		*forfeit = s.forfeited[e.argument]
	}
	if err != nil {
		return nil, err
	}
	s.reply.statuses = append(s.reply.statuses, byte(s.status(e.table, t)))

	s.row = *t
	if op == opLook {
		table.Look(s.view, int(e.argument))
		s.view.Encode(s.observation)
		s.row.Seat, s.row.Observation, s.row.Legal = int(e.argument), s.observation, env.AppendLegal(nil, s.view)
	}
	if *forfeit {
		s.row.Legal = nil
		s.row.Rewards, err = s.forfeitRewards(t.Seat)
	}
	return &s.row, err
}

func (s *session) describe(entries []entry) error {
	list := make([]description, len(entries))
	for i, e := range entries {
		view := s.Game.NewView()
		s.vector.Env(int(e.table)).Look(view, int(e.argument))
		list[i] = description{view, view.String()}
	}
	return s.answerJSON(replyJSON, list)
}

func (s *session) answerJSON(kind replyKind, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("writing a reply: %w", err)
	}
	if len(text) > maxReply {
		return s.answerJSON(replyRefusal, refuse(badRequest, "the reply would have %d bytes; the limit is %d", len(text), maxReply))
	}
	copy(s.reply.start(kind, len(text)), text)
	return nil
}
