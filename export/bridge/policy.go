// Package bridge is what the routes to other languages have in common: moves as JSON, and
// policies that read views as JSON.
package bridge

import (
	"fmt"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
)

// Policy is a policy with its game. It is immutable and safe to share.
type Policy struct {
	*policy.Policy
	Game env.Game
}

// Open reads a policy file.
func Open(file []byte, level string, temperature float64) (Policy, error) {
	p, err := parse(file)
	if err == nil {
		p, err = p.WithLevel(level)
	}
	if err == nil {
		p, err = p.WithTemperature(temperature)
	}
	if err != nil {
		return Policy{}, err
	}
	g, err := env.New(p.Info().Game, nil) // Info also does the work for a level now, and not at the first move
	return Policy{p, g}, err
}

// parse refuses a policy with no encoder before it looks for the game, which is most often a host's.
func parse(file []byte) (p *policy.Policy, _ error) {
	m, err := policy.DecodeModel(file)
	if err == nil && m.Facts != nil {
		const why = "it learned from the JSON of %s, and this library takes only games with an encoder; " +
			"use trashgym export with --format js or --format csharp, whose code takes the view and the moves"
		err = input.Errorf(why, input.Quote(m.Game))
	}
	if err == nil {
		p, err = policy.New(m)
	}
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	return p, nil
}

// Move is a legal action, with its words for a program and for a player.
type Move struct {
	Action env.Action `json:"action"`
	Name   string     `json:"name"`
	Text   string     `json:"text"`
}

// MoveOf describes the legal action a.
func MoveOf(spec env.Spec, v env.View, a env.Action) Move {
	return Move{a, spec.MoveName(v, a), env.Describe(spec, v, a)}
}

// Inputs returns a view as an exported model takes it.
func Inputs(spec env.Spec, v env.View) (observation []float32, mask []bool) {
	observation, mask = make([]float32, spec.ObservationSize()), make([]bool, len(spec.Actions))
	v.Encode(observation)
	for _, a := range env.AppendLegal(nil, v) {
		mask[a] = true
	}
	return observation, mask
}

// Decision is what a policy makes of a view.
type Decision struct {
	Move
	Probabilities []float64 `json:"probabilities"`
	Value         float64   `json:"value"`
}

// Decide draws a move for a view in JSON. The seed fixes the draw.
func (p Policy) Decide(view []byte, seed uint64) (d Decision, err error) {
	v, err := viewjson.Decode(p.Game, view)
	if err != nil {
		return d, err
	}
	spec := p.Game.Spec()
	d.Probabilities = make([]float64, len(spec.Actions))
	if d.Value, err = p.Evaluate(d.Probabilities, v); err != nil {
		return d, fmt.Errorf("view: %w", err)
	}
	var chance env.Rand
	chance.Seed(seed)
	d.Move = MoveOf(spec, v, env.Action(nn.Sample(d.Probabilities, chance.Float64())))
	return d, nil
}
