// Package engine makes an [env.Game] of a game that another program runs, over JSON lines on its
// standard input and output. docs/engines.md gives the protocol.
//
// The game is an [env.Hosted] one. A table from NewState asks the program at every call, its text
// included, which suits a game that a person follows. An [env.Driver] moves many with one request.
package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/child"
	"github.com/trashgym/trashgym/internal/input"
)

// Engine is the running copies of a game's program: one for each group that is open. It is safe for
// concurrent use, and must be closed.
type Engine struct {
	description
	name       string
	program    child.Program
	ctx        context.Context // of the tables that are in no group, whose methods take none
	repeats    bool
	unregister func()
	mixUps     mixUps
	taken      sync.Map // the rules that the program has taken

	mu      sync.Mutex
	copies  []*connection
	failure error // the first
}

// Start runs the program, and registers its game until [Engine.Close]: under the ID that the program
// gives, and under the name, which is what the user typed. The end of ctx stops the program.
func Start(ctx context.Context, name string, program child.Program) (_ *Engine, err error) {
	e := &Engine{name: name, program: program, ctx: ctx, unregister: func() {}}
	defer func() {
		if err != nil {
			_ = e.Close() // it has failed in this way, if at all
		}
	}()
	if err := e.describe(); err != nil {
		return nil, e.blame(err)
	}
	unregister, err := env.Add(env.Definition{ID: e.ID, Aliases: []string{name}, Title: e.Title, Summary: e.Summary, New: e.newGame})
	if err != nil {
		return nil, e.blame(input.Errorf("its id %s is that of another game: give it one of its own", input.Quote(e.ID)))
	}
	e.unregister = unregister
	g, err := env.New(e.ID, nil)
	if err == nil {
		e.repeats, err = g.(*Game).repeats()
	}
	if failure := e.Err(); failure != nil {
		return nil, failure
	} else if err != nil {
		return nil, err
	}
	return e, nil
}

// Name returns the name that [Start] was given.
func (e *Engine) Name() string { return e.name }

// Has reports whether the program can do something. It repeats if it was seen to at its start.
func (e *Engine) Has(a env.Ability) bool {
	return a == env.Repeats && e.repeats || a == env.ShowsAllSeats && slices.Contains(e.Extras, opObserve)
}

// Close ends the program and all that it started. It returns [Engine.Err].
func (e *Engine) Close() error {
	e.unregister()
	e.mu.Lock()
	copies := e.copies
	e.copies = nil
	e.mu.Unlock()
	var closing sync.WaitGroup
	for _, c := range copies {
		closing.Go(c.close)
	}
	closing.Wait()
	return e.Err()
}

func (e *Engine) blame(err error) error { return fmt.Errorf("game %s: %w", input.Quote(e.name), err) }

// Err returns the program's first failure, or nil.
func (e *Engine) Err() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.failure
}

// fail notes a fault of the program's, which ends the work of every copy. It returns the first such.
func (e *Engine) fail(err error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.failure == nil {
		e.failure = e.blame(err)
	}
	return e.failure
}

// connect returns a copy of the program. With a lease it is one that no other group has, so that
// groups run side by side; that lasts until [Engine.release].
func (e *Engine) connect(lease bool) (*connection, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.failure != nil {
		return nil, e.failure
	}
	i := slices.IndexFunc(e.copies, func(c *connection) bool { return !c.broken.Load() && (!lease || !c.leased) })
	if i < 0 {
		process, err := child.Start(e.program, child.Protocol{Longest: maxAnswer})
		if err != nil {
			return nil, err
		}
		i, e.copies = len(e.copies), append(e.copies, &connection{process: process})
	}
	e.copies[i].leased = e.copies[i].leased || lease
	return e.copies[i], nil
}

func (e *Engine) release(c *connection) {
	e.mu.Lock()
	defer e.mu.Unlock()
	c.leased = false
}
