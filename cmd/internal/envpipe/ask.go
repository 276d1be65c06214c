package envpipe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/version"
)

// Asked is the name of an entrant whose moves the caller makes. It needs no New.
const Asked = "-"

// line is the way to the caller.
type line struct {
	in    io.Reader
	out   io.Writer
	spec  env.Spec
	limit int // of the entries in a request
	// events is whether questions tell what happened.
	events bool
	// wait returns once a question has been put and its answer heard. It decides what is put together.
	wait func(context.Context, *question) error

	frame  reply
	answer request
}

func newLine(spec env.Spec, events bool, in io.Reader, out io.Writer) *line {
	limit := min(maxEntries, maxReply/rowSize(spec))
	l := &line{in: bufio.NewReader(in), out: out, spec: spec, limit: limit, events: events}
	l.wait = l.ask
	return l
}

// ask puts a question by itself, and hears the answer.
func (l *line) ask(ctx context.Context, q *question) error {
	return interruptibly(ctx, func() error {
		if err := l.put([]*question{q}); err != nil {
			return err
		}
		return l.hear([]*question{q})
	})
}

func (l *line) greet(checksums map[string]string) error {
	err := json.NewEncoder(l.out).Encode(greeting{
		Protocol: protocolName, ProtocolVersion: protocolVersion, Version: version.String(),
		Game: l.spec, ObservationSize: l.spec.ObservationSize(), MaxTables: maxTables, MaxEntries: l.limit, Checksums: checksums,
	})
	if err != nil {
		return fmt.Errorf("writing the greeting: %w", err)
	}
	return nil
}

// question is some decisions of one agent.
type question struct {
	agents   []int32
	dice     []float64 // from the tables' own chance, so that a seed fixes the moves
	places   []uint32  // of the observations' entries that are not 0, which are few
	values   []float32
	masks    []bool
	heard    []heard
	actions  []env.Action
	answered chan struct{}
}

func (q *question) addObservation(observation []float32, first int) {
	n := len(q.places)
	places, values := slices.Grow(q.places, len(observation))[:n+len(observation)], slices.Grow(q.values, len(observation))[:n+len(observation)]
	for i, x := range observation { // without a branch, which would be hard to foresee
		places[n], values[n] = uint32(first+i), x
		n += int(min(math.Float32bits(x), 1))
	}
	q.places, q.values = places[:n], values[:n]
}

type heard struct {
	Table  string      `json:"table"`
	Events []env.Event `json:"events"`
}

// interruptibly returns when f does, or when ctx ends. In that case a read or a write may stay blocked.
func interruptibly(ctx context.Context, f func() error) error {
	done := make(chan error, 1)
	go func() { done <- f() }()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case err := <-done:
		return err
	}
}

// hear reads the answer to some questions that were put as one, and fills in their actions.
func (l *line) hear(questions []*question) error {
	if err := l.answer.read(l.in, l.limit); errors.Is(err, io.EOF) {
		return input.Errorf("the input ends where an answer is due")
	} else if err != nil {
		return err
	}
	decisions := count(questions)
	if l.answer.op != opAnswer || len(l.answer.entries) != decisions {
		return input.Errorf("a question of %d decisions takes operation %d with as many entries", decisions, opAnswer)
	}
	row := 0
	for _, q := range questions {
		for i := range q.actions {
			e := l.answer.entries[row]
			if e.table != uint64(row) || e.argument >= uint64(len(l.spec.Actions)) {
				return input.Errorf("entry %d of an answer must hold that number, and an action from 0 to %d", row, len(l.spec.Actions)-1)
			}
			q.actions[i], row = env.Action(e.argument), row+1
		}
	}
	return nil
}

func count(questions []*question) (decisions int) {
	for _, q := range questions {
		decisions += len(q.actions)
	}
	return decisions
}

// put writes some questions as one.
func (l *line) put(questions []*question) error {
	decisions, filled := count(questions), 0
	for _, q := range questions {
		filled += len(q.places)
	}
	rest := l.frame.start(replyQuestion, 16+8*filled+decisions*(8+4+len(l.spec.Actions)))
	le.PutUint64(rest, uint64(decisions))
	le.PutUint64(rest[8:], uint64(filled))
	rest = rest[16:]
	var first uint32
	for _, q := range questions {
		for i := range q.places {
			q.places[i] += first
		}
		first += uint32(len(q.actions) * l.spec.ObservationSize())
	}
	for field := range 5 {
		for _, q := range questions {
			rest = rest[copy(rest, [...][]byte{memory(q.places), memory(q.values), memory(q.dice), memory(q.agents), memory(q.masks)}[field]):]
		}
	}
	if l.events {
		var all []heard
		for _, q := range questions {
			all = append(all, q.heard...)
		}
		if err := l.frame.addJSON(all); err != nil {
			return err
		}
	}
	return l.frame.send(l.out)
}

// seat gives a New to each entrant that is Asked. Questions know them by their places in the list, from first on.
func (l *line) seat(entrants []arena.Entrant, first int) []arena.Entrant {
	entrants = slices.Clone(entrants)
	for i, e := range entrants {
		if e.Name == Asked {
			entrants[i].New = func() (env.Agent, error) {
				a := &asker{line: l, number: int32(first + i), question: question{answered: make(chan struct{}, 1)}}
				if l.events {
					return listeningAsker{a}, nil
				}
				return a, nil
			}
		}
	}
	return entrants
}

// asker is an agent that leaves its decisions to the caller.
type asker struct {
	*line
	number   int32
	question question

	observation []float32
	legal       []env.Action
}

func (a *asker) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	dst := make([]env.Action, 1)
	err := a.ActBatch(ctx, dst, []env.View{v}, []*rand.Rand{rng})
	return dst[0], err
}

func (a *asker) ActBatch(ctx context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	q, inputs, actions := &a.question, a.spec.ObservationSize(), len(a.spec.Actions)
	q.agents, q.dice, q.actions = q.agents[:0], q.dice[:0], resize(q.actions, len(views))
	q.places, q.values, q.masks, a.observation = q.places[:0], q.values[:0], resize(q.masks, len(views)*actions), resize(a.observation, inputs)
	clear(q.masks)
	for i, v := range views {
		q.agents, q.dice = append(q.agents, a.number), append(q.dice, rngs[i].Float64())
		v.Encode(a.observation)
		q.addObservation(a.observation, i*inputs)
		a.legal = env.AppendLegal(a.legal[:0], v)
		if err := env.CheckLegal(a.legal, actions); err != nil {
			return err
		}
		for _, action := range a.legal {
			q.masks[i*actions+int(action)] = true
		}
	}
	if err := a.wait(ctx, q); err != nil {
		return err
	}
	copy(dst, q.actions)
	q.heard = q.heard[:0]
	return nil
}

type listeningAsker struct{ *asker }

func (a listeningAsker) HearNext(table string, events []env.Event) {
	a.question.heard = append(a.question.heard, heard{table, events})
}
