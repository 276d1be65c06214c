package policy

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
)

// A calibration plays rounds of so many games.
const (
	roundGames    = 192
	randomRounds  = 7  // to see how far random play falls short
	halvingRounds = 6  // to come near the slack
	closingRounds = 19 // with ever smaller steps, so that their luck averages out (Robbins and Monro's method)
)

// calibrate returns the slack for a strength.
func (p *Policy) calibrate(strength float64, g env.Game) (float64, error) {
	full := *p
	full.temperature, full.strength, full.weakening = 1, 1, nil
	weak, d := full, newDuel(g)
	weak.strength = 0
	lowest := 0.0 // the reward of random play, where the full policy's own is 0
	for range randomRounds {
		reward, err := d.round(&weak, &full)
		if err != nil {
			return 0, err
		}
		lowest += reward / randomRounds
	}

	// The search is over the logarithm, and a network that was sharpened has larger logits.
	low, high := math.Log(0.05), math.Log(100/float64(cmp.Or(p.model.Temperature, 1)))
	x, step := (low+high)/2, (high-low)/4
	slope := max(-lowest, 0.05) / 2 // about what the reward falls by as the slack grows e-fold
	weak.strength, weak.weakening = strength, func() (float64, error) { return math.Exp(x), nil }
	for round := range halvingRounds + closingRounds {
		reward, err := d.round(&weak, &full)
		if err != nil {
			return 0, err
		}
		surplus := reward - (1-strength)*lowest
		if round < halvingRounds {
			x, step = x+math.Copysign(step, surplus), step/2
		} else {
			x = min(max(x+min(max(surplus/slope, -1), 1)/float64(round+1-halvingRounds), low), high)
		}
	}
	return math.Exp(x), nil
}

// duel plays a policy on one side against another on all the rest. Each deal is played from every side.
// Package arena does this too, but a front end that embeds a policy should not have to carry that.
type duel struct {
	spec   env.Spec
	tables []duelTable
	dealt  uint64 // blocks so far
}

type duelTable struct {
	state env.State
	view  env.View
	side  int // the first policy's
	rng   *rand.Rand
}

func newDuel(g env.Game) *duel {
	d := &duel{spec: g.Spec()}
	for i := range (roundGames + d.spec.Sides() - 1) / d.spec.Sides() * d.spec.Sides() {
		chance := new(env.Rand)
		chance.Seed(uint64(i))
		d.tables = append(d.tables, duelTable{g.NewState(), g.NewView(), i % d.spec.Sides(), rand.New(chance)})
	}
	return d
}

// round plays a new game at each table, and returns the mean reward of the first policy's side.
func (d *duel) round(first, second *Policy) (reward float64, _ error) {
	for _, t := range d.tables {
		if t.side == 0 {
			d.dealt++
		}
		t.state.Reset(env.Derive(0, d.dealt))
	}
	for moved := 1; moved > 0; {
		ours, err := d.move(first, true)
		theirs, failed := d.move(second, false)
		if moved = ours + theirs; err != nil || failed != nil {
			return 0, cmp.Or(err, failed)
		}
	}
	var result env.Result
	for _, t := range d.tables {
		if err := d.spec.ReadResult(&result, t.state); err != nil {
			return 0, err
		}
		for _, seat := range d.spec.Seats(t.side) {
			reward += result.Rewards[seat] / float64(len(d.tables))
		}
	}
	return reward, nil
}

// move has a policy decide wherever it is its turn, and returns at how many tables that was.
func (d *duel) move(p *Policy, isFirst bool) (int, error) {
	var states []env.State
	var views []env.View
	var rngs []*rand.Rand
	for _, t := range d.tables {
		if seat := t.state.Seat(); seat != env.NoSeat && (d.spec.Side(seat) == t.side) == isFirst {
			t.state.Look(t.view, seat)
			states, views, rngs = append(states, t.state), append(views, t.view), append(rngs, t.rng)
		}
	}
	actions := make([]env.Action, len(views))
	err := p.ActBatch(context.Background(), actions, views, rngs)
	for i := 0; i < len(states) && err == nil; i++ {
		err = states[i].Step(actions[i])
	}
	return len(states), err
}
