// Package envpipe steps tables for another program, over a pair of byte streams.
// docs/env-protocol.md gives the protocol.
package envpipe

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// Config is what all tables have in common.
type Config struct {
	Game env.Game
	// Opponents and Seat are as for env.NewSeatEnv. Without opponents the caller has every seat.
	// It also answers for those that are [Asked].
	Opponents []arena.Entrant
	Seat      int
	// Checksums, by name, let the caller tell whether the opponents are those of an earlier process.
	Checksums map[string]string
	// An illegal action ends the game at ForfeitCost to each seat of its side, unless RefuseIllegal is set.
	RefuseIllegal bool
	ForfeitCost   float64
	Events        bool // rows and questions tell what happened
}

// Serve greets the caller and answers its requests, until in ends or ctx does. In the second case
// one read or write may stay blocked after it returns.
func Serve(ctx context.Context, c Config, in io.Reader, out io.Writer) (err error) {
	l := newLine(c.Game.Spec(), c.Events, in, out)
	var opponents []env.Agent
	instances := map[string]env.Agent{} // one serves all tables and seats, so a program starts once
	for _, e := range l.seat(c.Opponents, 1) {
		if instances[e.Name] == nil || e.Name == Asked {
			agent, failure := e.New()
			if failure != nil {
				return e.Blame(failure)
			}
			defer func() { err = errors.Join(err, e.Close(agent)) }()
			instances[e.Name] = agent
		}
		opponents = append(opponents, instances[e.Name])
	}
	s, err := newSession(c, opponents, l)
	if err != nil {
		return err
	}

	// A read cannot be interrupted, so the conversation has a goroutine that can be left behind.
	var playing sync.Mutex
	done := make(chan error, 1)
	go func() { done <- converse(ctx, s, &playing) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		playing.Lock() // no opponent may be in mid-move when it is closed
		defer playing.Unlock()
		return ctx.Err()
	}
}

func converse(ctx context.Context, s *session, playing *sync.Mutex) error {
	if err := s.line.greet(s.Checksums); err != nil {
		return err
	}
	var r request
	for {
		if err := r.read(s.line.in, s.line.limit); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		playing.Lock()
		err := s.answer(ctx, &r)
		playing.Unlock()
		if err != nil {
			return err
		}
		if err := s.reply.send(s.line.out); err != nil {
			return err
		}
	}
}
