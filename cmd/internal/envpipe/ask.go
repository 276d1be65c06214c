package envpipe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	// wait returns once a question has been through ask. How it gets there decides what is asked together.
	wait func(context.Context, *question) error

	frame  reply
	answer request
}

func newLine(spec env.Spec, events bool, in io.Reader, out io.Writer) *line {
	return &line{in: bufio.NewReader(in), out: out, spec: spec, limit: min(maxEntries, maxReply/rowSize(spec)), events: events}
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
	agents       []int32
	dice         []float64 // from the tables' own chance, so that a seed fixes the moves
	observations []float32
	masks        []bool
	heard        []heard
	actions      []env.Action
	answered     chan struct{}
}

type heard struct {
	Table  string      `json:"table"`
	Events []env.Event `json:"events"`
}

// exchange writes a frame, if there is one, and reads the answer.
// If ctx ends first, one of the two may stay blocked, and l is of no more use.
func (l *line) exchange(ctx context.Context, frame []byte) error {
	done := make(chan error, 1)
	go func() {
		if _, err := l.out.Write(frame); err != nil {
			done <- fmt.Errorf("writing a question: %w", err)
		} else if err := l.answer.read(l.in, l.limit); errors.Is(err, io.EOF) {
			done <- input.Errorf("the input ends where an answer is due")
		} else {
			done <- err
		}
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}

// ask puts the questions to the caller as one, and fills in their actions.
func (l *line) ask(ctx context.Context, questions []*question) error {
	decisions, err := l.writeQuestions(questions)
	if err != nil {
		return err
	}
	if err := l.exchange(ctx, l.frame.frame); err != nil {
		return err
	}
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

func (l *line) writeQuestions(questions []*question) (decisions int, _ error) {
	for _, q := range questions {
		decisions += len(q.actions)
	}
	rest := l.frame.start(replyQuestion, 8+decisions*(8+4*l.spec.ObservationSize()+4+len(l.spec.Actions)))
	le.PutUint64(rest, uint64(decisions))
	rest = rest[8:]
	for field := range 4 {
		for _, q := range questions {
			rest = rest[copy(rest, [...][]byte{memory(q.dice), memory(q.observations), memory(q.agents), memory(q.masks)}[field]):]
		}
	}
	if !l.events {
		return decisions, nil
	}
	var all []heard
	for _, q := range questions {
		all = append(all, q.heard...)
	}
	return decisions, l.frame.addJSON(all)
}

// seat gives a New to each entrant that is Asked. Questions know them by their places in the list, from first on.
func (l *line) seat(entrants []arena.Entrant, first int) []arena.Entrant {
	entrants = slices.Clone(entrants)
	for i, e := range entrants {
		if e.Name == Asked {
			entrants[i].New = func() (env.Agent, error) {
				if l.events {
					return listeningAsker{&asker{line: l, number: int32(first + i)}}, nil
				}
				return &asker{line: l, number: int32(first + i)}, nil
			}
		}
	}
	return entrants
}

// asker is an agent that leaves its decisions to the caller.
type asker struct {
	*line
	number int32
	heard  []heard
	spare  []*question // it can be in the middle of one at each table
	legal  []env.Action
}

func (a *asker) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	dst := make([]env.Action, 1)
	err := a.ActBatch(ctx, dst, []env.View{v}, []*rand.Rand{rng})
	return dst[0], err
}

func (a *asker) ActBatch(ctx context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	if len(a.spare) == 0 {
		a.spare = append(a.spare, &question{answered: make(chan struct{}, 1)})
	}
	q, inputs, actions := a.spare[len(a.spare)-1], a.spec.ObservationSize(), len(a.spec.Actions)
	a.spare = a.spare[:len(a.spare)-1]
	q.agents, q.dice, q.actions, q.heard, a.heard = q.agents[:0], q.dice[:0], resize(q.actions, len(views)), a.heard, nil
	q.observations, q.masks = resize(q.observations, len(views)*inputs), resize(q.masks, len(views)*actions)
	clear(q.masks)
	for i, v := range views {
		q.agents, q.dice = append(q.agents, a.number), append(q.dice, rngs[i].Float64())
		v.Encode(q.observations[i*inputs : (i+1)*inputs])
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
	a.spare = append(a.spare, q)
	return nil
}

type listeningAsker struct{ *asker }

func (a listeningAsker) Hear(table string, events []env.Event) { a.heard = []heard{{table, events}} }
