// Package envpipe steps tables for another program, over a pair of byte streams.
// docs/python.md gives the protocol.
package envpipe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/version"
)

// Config is what all tables have in common.
type Config struct {
	Game env.Game
	// Opponents and Seat are as for env.NewSeatEnv. Without opponents the caller has every seat.
	Opponents []arena.Entrant
	Seat      int
	// Checksums, by name, let the caller tell whether the opponents are those of an earlier process.
	Checksums map[string]string
	// An illegal action ends the game at ForfeitCost to each seat of its side, unless RefuseIllegal is set.
	RefuseIllegal bool
	ForfeitCost   float64
}

// Serve greets the caller and answers its requests, until in ends or ctx does. In the second case
// one read or write may stay blocked after it returns.
func Serve(ctx context.Context, c Config, in io.Reader, out io.Writer) (err error) {
	var opponents []env.Agent
	instances := map[string]env.Agent{} // one serves all tables and seats, so a program starts once
	for _, e := range c.Opponents {
		if instances[e.Name] == nil {
			agent, failure := e.New()
			if failure != nil {
				return e.Blame(failure)
			}
			defer func() { err = errors.Join(err, e.Close(agent)) }()
			instances[e.Name] = withName(agent, e)
		}
		opponents = append(opponents, instances[e.Name])
	}
	s, err := newSession(c, opponents)
	if err != nil {
		return err
	}

	// A read cannot be interrupted, so the conversation has a goroutine that can be left behind.
	var playing sync.Mutex
	done := make(chan error, 1)
	go func() { done <- converse(ctx, s, &playing, bufio.NewReader(in), out) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		playing.Lock() // no opponent may be in mid-move when it is closed
		defer playing.Unlock()
		return ctx.Err()
	}
}

func converse(ctx context.Context, s *session, playing *sync.Mutex, in io.Reader, out io.Writer) error {
	limit := min(maxEntries, maxReply/rowSize(s.spec))
	err := json.NewEncoder(out).Encode(greeting{
		Protocol: protocolName, ProtocolVersion: protocolVersion, Version: version.String(),
		Game: s.spec, ObservationSize: s.spec.ObservationSize(), MaxTables: maxTables, MaxEntries: limit, Checksums: s.Checksums,
	})
	if err != nil {
		return fmt.Errorf("writing the greeting: %w", err)
	}
	var r request
	for {
		if err := r.read(in, limit); errors.Is(err, io.EOF) {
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
		if _, err := out.Write(s.reply.frame); err != nil {
			return fmt.Errorf("writing a reply: %w", err)
		}
	}
}
