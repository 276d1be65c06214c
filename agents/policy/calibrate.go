package policy

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
)

// A calibration plays rounds of so many games: first at random, and then in search of the temperature.
const (
	roundGames     = 192
	randomRounds   = 7
	searchRounds   = 17
	fullStepRounds = 3 // after which the steps shrink, so that the luck of the rounds averages out
)

// calibrate returns the temperature for a strength, by Robbins and Monro's method on its logarithm.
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

	// In the built-in games the reward falls by this much as the temperature grows e-fold, or a little more.
	slope := max(-lowest, 0.05) / 5
	published := float64(cmp.Or(p.model.Temperature, 1))
	x, highest := math.Log(3/published*(1-strength)/strength), math.Log(1000/published)
	weak.strength = 1
	for round := range searchRounds {
		x = min(max(x, 0), highest)
		weak.temperature = math.Exp(x)
		reward, err := d.round(&weak, &full)
		if err != nil {
			return 0, err
		}
		const longestStep = 1.5
		step := (reward - (1-strength)*lowest) / slope / float64(max(1, round+2-fullStepRounds))
		x += min(max(step, -longestStep), longestStep)
	}
	return math.Exp(min(max(x, 0), highest)), nil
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
