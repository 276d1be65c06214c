package envpipe

import (
	"cmp"
	"context"
	"slices"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/internal/input"
)

// session answers one caller's requests.
type session struct {
	Config
	spec      env.Spec
	line      *line
	vector    *env.Vector
	forfeited [maxTables]bool
	played    [maxTables]uint64 // the last request that asked each table to play
	requests  uint64            // how many have come
	tables    []int             // those that the latest names
	start     env.View          // and the view that it holds
	reply     reply

	// Scratch for the tables that move together.
	moving  []int
	seeds   []uint64
	actions []env.Action

	// Scratch for rows that are not a table's own time step.
	row         env.TimeStep
	view        env.View
	observation []float32
	rewards     []float64
}

func newSession(c Config, opponents []env.Agent, l *line) (_ *session, err error) {
	first := env.NewEnv(c.Game)
	if opponents != nil {
		if first, err = env.NewSeatEnv(c.Game, c.Seat, opponents...); err != nil {
			return nil, err
		}
		var names []string
		for _, e := range c.Opponents {
			names = append(names, "agent "+input.Quote(e.Name))
		}
		first.NameOpponents(names...)
	}
	if c.Events {
		first.KeepEvents()
	}
	spec := first.Spec()
	return &session{
		Config: c, spec: spec, line: l, vector: env.NewVectorOf(first, maxTables+1),
		view: c.Game.NewView(), observation: make([]float32, spec.ObservationSize()), rewards: make([]float64, spec.Players),
	}, nil
}

// answer leaves the reply to r in s.reply. An error, such as an opponent's, ends the conversation.
func (s *session) answer(ctx context.Context, r *request) error {
	s.requests++
	s.tables, s.reply.statuses, s.reply.events = s.tables[:0], s.reply.statuses[:0], s.reply.events[:0]
	if no := s.checkWhole(r); no != nil {
		return s.answerJSON(replyRefusal, no)
	}
	for _, e := range r.entries {
		if no := s.check(r.op, e); no != nil {
			return s.answerJSON(replyRefusal, no)
		}
		s.tables = append(s.tables, int(e.table))
	}
	if r.op == opDescribe {
		return s.describe(r.entries)
	}
	together := r.op == opStep || r.op == opReset && s.asks() // each table is then named once
	if together {
		if err := s.playTogether(ctx, r); err != nil {
			return err
		}
	}
	err := s.vector.Each(&s.reply.rows, s.tables, func(row int, e *env.Env) (*env.TimeStep, error) {
		if !together {
			if err := cmp.Or(ctx.Err(), s.play(r.op, r.entries[row])); err != nil {
				return nil, err
			}
		}
		return s.show(r.op, e, r.entries[row])
	})
	if err != nil {
		return err
	}
	if s.reply.writeRows(); s.Events {
		return s.reply.addJSON(s.reply.events)
	}
	return nil
}

// asks reports whether the caller answers for an opponent.
func (s *session) asks() bool {
	return slices.ContainsFunc(s.Opponents, func(e arena.Entrant) bool { return e.Name == Asked })
}

// checkWhole finds what is wrong with a request apart from its entries, and reads its view.
func (s *session) checkWhole(r *request) *refusal {
	var err error
	switch r.op {
	case opAnswer:
		return refuse(badRequest, "there is no question to answer")
	case opResetTo:
		if s.start, err = viewjson.Decode(s.Game, r.view); err == nil {
			_, err = s.vector.Env(maxTables).ResetTo(s.start, 0) // at a table that the caller cannot name
		}
	}
	if err != nil {
		return refuse(badRequest, "%v", err)
	}
	return nil
}

// check finds whatever the caller could get wrong, so that a request is obeyed in full or not at all.
func (s *session) check(op operation, e entry) *refusal {
	if e.table >= maxTables {
		return refuse(badRequest, "there is no table %d: the tables are 0 to %d", e.table, maxTables-1)
	}
	switch op {
	case opReset, opResetTo:
		if s.asks() {
			return s.checkOnce(e.table)
		}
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
	case s.status(e.table, t) != running:
		return refuse(needsReset, "the game at table %d is over: reset it first", e.table)
	case e.argument >= uint64(len(s.spec.Actions)):
		return refuse(badRequest, "table %d: there is no action %d: the actions are 0 to %d", e.table, int64(e.argument), len(s.spec.Actions)-1)
	case s.RefuseIllegal && !slices.Contains(t.Legal, action):
		return refuse(illegalAction, "table %d: seat %d cannot choose action %d (%s) now", e.table, t.Seat, action, s.spec.Actions[action])
	}
	return s.checkOnce(e.table)
}

func (s *session) checkOnce(table uint64) *refusal {
	if s.played[table] == s.requests {
		return refuse(badRequest, "table %d is named twice in one request", table)
	}
	s.played[table] = s.requests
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

// playTogether carries out the resets or the steps of a request that has passed check.
func (s *session) playTogether(ctx context.Context, r *request) error {
	s.moving, s.seeds, s.actions = s.moving[:0], s.seeds[:0], s.actions[:0]
	for _, e := range r.entries {
		table, action := int(e.table), env.Action(e.argument)
		s.forfeited[table] = r.op == opStep && !slices.Contains(s.vector.Env(table).TimeStep().Legal, action)
		if !s.forfeited[table] {
			s.moving = append(s.moving, table)
			s.seeds = append(s.seeds, e.argument)
			s.actions = append(s.actions, action)
		}
	}
	if r.op == opReset {
		return s.vector.ResetTables(ctx, s.moving, s.seeds)
	}
	return s.vector.StepTables(ctx, s.moving, s.actions)
}

// play carries out any other entry that has passed check.
func (s *session) play(op operation, e entry) (err error) {
	table, forfeit := s.vector.Env(int(e.table)), &s.forfeited[e.table]
	switch op {
	case opReset:
		*forfeit = false
		_, err = table.Reset(e.argument)
	case opResetTo:
		*forfeit = false
		_, err = table.ResetTo(s.start, e.argument)
	case opCopy:
		*forfeit = s.forfeited[e.argument]
		_, err = table.CopyFrom(s.vector.Env(int(e.argument)))
	}
	return err
}

// show notes an entry's status and events, and returns its row. The next call may overwrite the row.
func (s *session) show(op operation, table *env.Env, e entry) (_ *env.TimeStep, err error) {
	t, events := table.TimeStep(), []env.Event{}
	if s.Events && op != opLook {
		events = table.Events()
	}
	s.reply.statuses, s.reply.events = append(s.reply.statuses, byte(s.status(e.table, t))), append(s.reply.events, events)

	s.row = *t
	if op == opLook {
		table.Look(s.view, int(e.argument))
		s.view.Encode(s.observation)
		s.row.Seat, s.row.Observation, s.row.Legal = int(e.argument), s.observation, env.AppendLegal(nil, s.view)
	}
	if s.forfeited[e.table] {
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
	s.reply.start(kind, 0)
	err := s.reply.addJSON(value)
	if size := len(s.reply.frame) - headerSize; size > maxReply {
		return s.answerJSON(replyRefusal, refuse(badRequest, "the reply would have %d bytes; the limit is %d", size, maxReply))
	}
	return err
}
