package record

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
)

// checker plays the games of one record again.
type checker struct {
	*decoder
	game    env.Game
	state   env.State
	actions []env.Action // this build's number for each of Header.Actions, or -1 if it has none
}

// newChecker refuses a game that is no longer the one that the record's first line describes.
func newChecker(ctx context.Context, d *decoder, game env.Game) (*checker, error) {
	first, spec := d.first, game.Spec()
	switch {
	case first.RulesVersion != spec.RulesVersion:
		return nil, fmt.Errorf(
			"the record follows version %d of the rules of %s, and this build version %d: replay it with trashgym %s",
			first.RulesVersion, spec.ID, spec.RulesVersion, input.Quote(first.Program))
	case len(first.Agents) != spec.Sides() && (spec.Sides() > 1 || len(first.Agents) == 0):
		return nil, d.altered("it names %d agents for %d players or teams", len(first.Agents), spec.Sides())
	case len(first.Actions) > env.MaxListedActions:
		return nil, d.altered("it names %d actions", len(first.Actions))
	case len(first.Seats) > 0 && len(first.Seats) != spec.Players:
		return nil, d.altered("it names %d seats for %d players", len(first.Seats), spec.Players)
	}
	// A game that has raised its layout version moved its names on purpose, and its actions are found by name.
	if first.LayoutVersion == spec.LayoutVersion && first.Version > 1 {
		names := env.Names{Actions: first.Actions, Inputs: first.Inputs}
		if err := names.Check(spec); err != nil {
			return nil, fmt.Errorf("%w. If that is meant, raise the game's layout version", err)
		}
	}
	if first.Moves != "" {
		moves, err := facts.MovesDigest(ctx, game)
		if err != nil {
			return nil, err
		}
		if moves != first.Moves {
			const changed = "%s lists other moves than when the record was made, or lists them in another order"
			return nil, fmt.Errorf(changed, spec.ID)
		}
	}
	numbers := map[string]env.Action{}
	for a, name := range spec.Actions {
		numbers[name] = env.Action(a)
	}
	c := &checker{decoder: d, game: game, state: game.NewState()}
	for _, name := range first.Actions {
		a, ok := numbers[name]
		if !ok {
			a = -1
		}
		c.actions = append(c.actions, a)
	}
	for a := 0; spec.SendsJSON() && a < spec.MostActions(); a++ {
		c.actions = append(c.actions, env.Action(a))
	}
	return c, nil
}

// check returns the game of a transcript, if it plays out as written.
func (c *checker) check(t *arena.Transcript) (Game, error) {
	spec := c.game.Spec()
	if agents := len(c.first.Agents); !validSeating(spec, t.Seating, agents) {
		return Game{}, c.altered("the seating of game %d does not hold each of the %d agents once, in one seat or team",
			t.Game, agents)
	}
	g := Game{Header: &c.first.Header, Table: c.game, Deal: t.Seed, Result: t.Result, Truncated: t.Truncated}
	for _, agent := range t.Seating {
		g.sides = append(g.sides, c.first.Agents[agent])
	}
	g.Agents = g.sides
	if len(c.first.Seats) > 0 {
		g.Agents = c.first.Seats
	}
	c.state.Reset(t.Seed)
	for i, a := range t.Actions {
		known := a >= 0 && int(a) < len(c.actions)
		if !known || c.state.Status() != env.Running || c.state.Step(c.actions[a]) != nil {
			return Game{}, c.blame(fmt.Errorf("action %d is not legal at decision %d of game %d", a, i+1, t.Game))
		}
		g.Actions = append(g.Actions, c.actions[a])
	}
	if err := c.checkEnd(t); err != nil {
		return Game{}, c.blame(err)
	}
	return g, nil
}

// blame says that the record was altered, unless it is the game that has broken down.
func (c *checker) blame(err error) error {
	if broken, ok := c.state.(env.Fallible); ok && broken.Status() == env.Failed {
		return broken.Err()
	}
	return c.altered("%w", err)
}

func (c *checker) checkEnd(t *arena.Transcript) error {
	status := c.state.Status()
	if status == env.Running {
		return fmt.Errorf("game %d is not over after its last action", t.Game)
	}
	var result env.Result
	if err := c.game.Spec().ReadResult(&result, c.state); err != nil {
		return err
	}
	if c.first.Version == 1 && !c.game.Spec().ZeroSum() {
		asRivals(&result, status)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 } // processors may round rewards differently
	sameLength := t.Turns == result.Turns && t.Truncated == (status == env.Truncated)
	samePayoff := slices.EqualFunc(t.Shares, result.Shares, near) && slices.EqualFunc(t.Rewards, result.Rewards, near)
	if !sameLength || !samePayoff {
		return fmt.Errorf("game %d does not end as written: it is %v after %d turns, with shares %v and rewards %v",
			t.Game, status, result.Turns, result.Shares, result.Rewards)
	}
	return nil
}

// asRivals makes a result what format version 1 has for it. All rewards summed to 0 then: the PettingZoo host
// took off their mean, and a game that was cut off paid nothing.
func asRivals(r *env.Result, status env.Status) {
	rewards := slices.Clone(r.Rewards)
	if status == env.Truncated {
		clear(rewards)
	}
	floats.AddConst(-floats.Sum(rewards)/float64(len(rewards)), rewards)
	*r = env.Result{Turns: r.Turns}
	r.SetScores(rewards...)
}

// validSeating reports whether the seating gives each side, whole, to another of as many agents.
// Where there is one side, any of the agents may have any seat.
func validSeating(spec env.Spec, seating []int, agents int) bool {
	if len(seating) != spec.Players {
		return false
	}
	for seat, agent := range seating {
		if agent < 0 || agent >= agents {
			return false
		}
		side := spec.Side(seat)
		agentHasOneSide := spec.Side(slices.Index(seating, agent)) == side
		sideHasOneAgent := seating[spec.Seats(side)[0]] == agent
		if spec.Sides() > 1 && (!agentHasOneSide || !sideHasOneAgent) {
			return false
		}
	}
	return true
}
