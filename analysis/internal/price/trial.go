package price

import (
	"context"
	"fmt"

	"github.com/trashgym/trashgym/analysis/internal/belief"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// pricer does a task, with an instance of the reference. It belongs to one goroutine.
type pricer struct {
	setting
	agent env.Agent
}

// driver returns some tables of a game, and the reference as a player at them.
func (p *pricer) driver(g env.Game, tables int) (*env.Driver, *env.Player) {
	d := env.NewDriver(g, tables)
	return d, d.Player(fmt.Sprintf("agent %q", p.reference.Name), p.agent)
}

// position begins a game at a table, at the decision whose moves are tried.
type position func(t *env.Table) error

// realTable returns the position after some moves of the game that a seed deals.
func realTable(deal uint64, moves []env.Action) position {
	return func(t *env.Table) error {
		t.Reset(deal, moves...)
		return nil
	}
}

func inWorld(w belief.World) position {
	return func(t *env.Table) error { return w.Open(t.Open()) }
}

// trial is a move to be played out from one position.
type trial struct {
	position position
	action   env.Action
	chance   uint64 // the seed of the reference's choices after it
}

// chanceAt returns the seed of the reference's choice at a table. It goes by the number of the move, so two
// trials with one seed that meet at a position go on alike from there, wherever they began.
func chanceAt(t *env.Table, seed uint64) uint64 { return env.Derive(seed, uint64(len(t.Moves))) }

// trials is a script that plays trials out.
type trials struct {
	driver    *env.Driver
	reference *env.Player
	unit      Unit
	// watch sees a trial's table at each decision after its move, and at the end.
	watch func(t *env.Table, trial int) error

	all     []trial
	prices  []float64 // of each
	begun   int
	running []runningTrial // by place
}

type runningTrial struct {
	index int
	mover int // or env.NoSeat, until its move is made
}

// newTrials returns tables for trials. The game is the pricer's own, or that of a belief's worlds.
func (p *pricer) newTrials(g env.Game) *trials {
	s := &trials{unit: p.unit, running: make([]runningTrial, nn.Rows)}
	s.watch = func(*env.Table, int) error { return nil }
	s.driver, s.reference = p.driver(g, nn.Rows)
	return s
}

// play returns what the mover gets in each trial.
func (s *trials) play(ctx context.Context, all []trial) ([]float64, error) {
	s.all, s.prices, s.begun = all, make([]float64, len(all)), 0
	return s.prices, s.driver.Run(ctx, s)
}

func (s *trials) Deal(t *env.Table) error {
	if s.begun == len(s.all) {
		return nil
	}
	next := s.all[s.begun]
	s.running[t.Place] = runningTrial{s.begun, env.NoSeat}
	s.begun++
	return next.position(t)
}

func (s *trials) Decide(ctx context.Context, t *env.Table) error {
	r := &s.running[t.Place]
	if r.mover != env.NoSeat {
		if err := s.watch(t, r.index); err != nil {
			return err
		}
		t.Chance.Seed(chanceAt(t, s.all[r.index].chance))
		return t.Ask(ctx, s.reference)
	}
	r.mover = t.Seat
	return t.Step(s.all[r.index].action)
}

func (s *trials) End(t *env.Table) error {
	r := s.running[t.Place]
	if r.mover == env.NoSeat {
		return fmt.Errorf("a game of %s that is played again is over before the move to be tried", t.Spec.ID)
	}
	s.prices[r.index] = s.unit.of(t, r.mover)
	return s.watch(t, r.index)
}

// comparison is two moves from one position, with the same chance after them.
type comparison struct {
	position      position
	first, second env.Action
	chance        uint64
}

// compare returns by how much the first move of each comparison does better than the second.
func (s *trials) compare(ctx context.Context, comparisons []comparison) ([]float64, error) {
	var all []trial
	for _, c := range comparisons {
		if c.first != c.second { // or else the two games would be the same
			all = append(all, trial{c.position, c.first, c.chance}, trial{c.position, c.second, c.chance})
		}
	}
	prices, err := s.play(ctx, all)
	if err != nil {
		return nil, err
	}
	leads := make([]float64, len(comparisons))
	for i, c := range comparisons {
		if c.first != c.second {
			leads[i] = prices[0] - prices[1]
			prices = prices[2:]
		}
	}
	return leads, nil
}

// someOf returns the moves, or a random few if they are too many to try.
func someOf(moves []env.Action, seed uint64) []env.Action {
	const most = 12
	if len(moves) > most {
		var chance env.Rand
		chance.Seed(seed)
		env.Shuffle(&chance, moves)
	}
	return moves[:min(len(moves), most)]
}
