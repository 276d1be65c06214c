package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/trashgym/trashgym/agents/internal/execagent"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/child"
	"github.com/trashgym/trashgym/internal/input"
)

// defaultTimeout is for each answer, so it has to cover the program's start too.
const defaultTimeout = "30s"

func (r *Ref) readTimeout() (err error) {
	text := cmp.Or(r.options["timeout"], defaultTimeout)
	if r.timeout, err = time.ParseDuration(text); err != nil {
		r.timeout, err = time.ParseDuration(text + "s")
	}
	if err != nil || r.timeout <= 0 {
		return input.Errorf("option timeout: %s is not a length of time like 500ms, 10s or 2m", input.Quote(text))
	}
	return nil
}

func (r *Ref) program() child.Program {
	return child.Program{Command: r.command, Folder: r.folder, Timeout: r.timeout}
}

func (r *Ref) newExecAgent(s Setup) (env.Agent, error) {
	agent, err := execagent.Start(r.program(), s.Game.Spec())
	if err != nil {
		return nil, err
	}
	return agent, nil
}

// Engine is a game that another program runs. While it does, the game and its bots are registered.
type Engine struct {
	*engine.Engine
	removeBots func()
}

// StartEngine runs the command of a game's name like "exec:node game.js", which the user gave, in a
// folder; "" is the working one. The name is read as an agent's is.
func StartEngine(ctx context.Context, name, folder string, log *slog.Logger) (*Engine, error) {
	r, err := Reopen(name, folder, nil)
	if err != nil {
		return nil, fmt.Errorf("game %s: %w", input.Quote(name), errors.Unwrap(err))
	}
	running, err := engine.Start(ctx, r.name, r.program())
	if err != nil {
		return nil, err
	}
	e := &Engine{Engine: running}
	if e.removeBots, err = addBots(running); err != nil {
		return nil, errors.Join(fmt.Errorf("game %s: %w", input.Quote(name), err), running.Close())
	}
	if !e.Has(env.Repeats) {
		log.Warn("one seed and the same actions gave two different games, so no result will repeat; draw all of a table's chance from its seed", "game", r.name)
	}
	g, err := env.New(e.ID, nil)
	if err == nil {
		err = WarnOfDoubts(ctx, g, log)
	}
	if err != nil {
		return nil, e.Stop(err)
	}
	return e, nil
}

// WarnOfDoubts logs a game's [env.Doubts].
func WarnOfDoubts(ctx context.Context, g env.Game, log *slog.Logger) error {
	doubts, err := env.Doubts(ctx, g)
	for _, doubt := range doubts {
		log.Warn(doubt, "game", g.Spec().ID)
	}
	return err
}

// Caused reports whether err comes from a failure of the program. A nil Engine causes none.
func (e *Engine) Caused(err error) bool { return e != nil && err != nil && errors.Is(err, e.Err()) }

// Stop ends the program, and returns the error of the work that used it: err, unless the program's
// failure is the cause of that, or has gone unnoticed. A nil Engine returns err.
func (e *Engine) Stop(err error) error {
	if e == nil {
		return err
	}
	e.removeBots()
	switch failure := e.Close(); {
	case failure != nil && (err == nil || input.IsBad(err)):
		return failure
	case failure != nil && !e.Caused(err):
		return errors.Join(failure, err)
	}
	return err
}

// addBots registers a program's bots as the baselines of its game.
func addBots(e *engine.Engine) (remove func(), _ error) {
	remove = func() {
		registry.Lock()
		defer registry.Unlock()
		registry.kinds = slices.DeleteFunc(registry.kinds, func(d Definition) bool { return d.owner == e })
	}
	for _, name := range e.Bots {
		err := add(Definition{
			Name: name, Baseline: true, owner: e,
			Plays: func(game string) bool { return game == e.ID },
			New:   func(Setup) (env.Agent, error) { return engine.Bot(name), nil },
		})
		if err != nil {
			remove()
			return nil, fmt.Errorf("its bot %s needs another name: %w", name, err)
		}
	}
	return remove, nil
}
