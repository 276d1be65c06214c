// Package execagent lets another program play, over JSON lines on its standard input and output.
// docs/agents.md gives the protocol.
package execagent

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/child"
)

// protocolVersion rises when a program that speaks the old protocol would go wrong.
const protocolVersion = 1

const maxReply = 1 << 20

// Agent is a running program. It is an env.Strategy and an env.Listener, and must be closed.
type Agent struct {
	spec    env.Spec
	process *child.Process
	next    request
	chances []float64
}

type request struct {
	Version     int          `json:"version"`
	Game        string       `json:"game"`
	Table       string       `json:"table"`
	Events      []env.Event  `json:"events"`
	View        env.View     `json:"view"`
	Observation []float32    `json:"observation"`
	Legal       []env.Action `json:"legal"`
	LegalNames  []string     `json:"legal_names"`
}

// Start runs the program, for a game.
func Start(program child.Program, spec env.Spec) (*Agent, error) {
	p, err := child.Start(program, child.Protocol{Longest: maxReply, Knock: true})
	if err != nil {
		return nil, err
	}
	return &Agent{
		spec: spec, process: p,
		next: request{Version: protocolVersion, Game: spec.ID, Events: []env.Event{}, Observation: make([]float32, spec.ObservationSize())},
	}, nil
}

// Hear keeps the events for the next request.
func (a *Agent) Hear(table string, events []env.Event) {
	a.next.Table, a.next.Events = table, append(a.next.Events[:0], events...)
}

// Act asks the program, and draws from its probabilities if it gives those.
func (a *Agent) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	if _, err := a.ask(ctx, a.scratch(v), v); err != nil {
		return 0, err
	}
	var choice env.Action
	left := rng.Float64()
	for action, chance := range a.chances {
		if chance > 0 && left >= 0 {
			choice, left = env.Action(action), left-chance
		}
	}
	return choice, nil
}

// Probabilities asks the program about each view. An action counts as a certainty, so it is asked
// for twice: a program that rolls its own dice would otherwise pass for one that never varies.
func (a *Agent) Probabilities(ctx context.Context, dst [][]float64, views []env.View) error {
	for i, v := range views {
		stated, err := a.ask(ctx, dst[i], v)
		if err != nil {
			return err
		}
		if stated {
			continue
		}
		if _, err := a.ask(ctx, a.scratch(v), v); err != nil {
			return err
		}
		if !slices.Equal(dst[i], a.chances) {
			return errors.New(`it chose two different actions for one view; a program that plays at random must answer with "probabilities"`)
		}
	}
	return nil
}

// scratch returns a.chances, with room for those of a view.
func (a *Agent) scratch(v env.View) []float64 {
	n := a.spec.ActionsAt(v)
	a.chances = slices.Grow(a.chances[:0], n)[:n]
	return a.chances
}

// ask fills dst with the chance of each action, and tells whether the program stated those itself.
func (a *Agent) ask(ctx context.Context, dst []float64, v env.View) (stated bool, err error) {
	r := &a.next
	r.View, r.Legal, r.LegalNames = v, env.AppendLegal(r.Legal[:0], v), r.LegalNames[:0]
	for _, action := range r.Legal {
		r.LegalNames = append(r.LegalNames, a.spec.MoveName(v, action))
	}
	v.Encode(r.Observation)
	line, err := json.Marshal(r)
	r.Table, r.Events, r.View = "", r.Events[:0], nil
	if err == nil {
		line, err = a.process.Exchange(ctx, line)
	}
	if err != nil {
		return false, err
	}
	spec := a.spec
	if spec.SendsJSON() { // its actions are the moves of this view
		spec.Actions = r.LegalNames
	}
	return readReply(dst, line, spec, r.Legal)
}

// Close ends the program and all that it started. It fails if an answer is left over.
func (a *Agent) Close() error {
	if _, err := parseReply(a.process.Close()); err == nil {
		return child.ErrUnasked
	}
	return nil
}
