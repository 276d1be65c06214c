package policy

import (
	"context"

	"github.com/trashgym/trashgym/env"
)

// trial measures what contenders give away. The full policy plays each deal in every seat, and then each contender
// plays it from every side, against the full policy on any others. All games of a deal draw the same chances, so
// they differ only once a contender has chosen otherwise, and much of the luck cancels.
type trial struct {
	driver  *env.Driver
	full    *env.Player
	sides   int
	seating []seating // by table

	losses              losses
	deals, games, moves int // so far

	// The round in play.
	players []*env.Player // by contender
	waiting []seating     // the games that have not begun
	rewards [][]float64   // by deal and contender: what it earned, less what the full policy did, over all sides
}

// seating says who plays a game of the round. With the contender nobody, the full policy has every side.
type seating struct{ deal, contender, side int }

const nobody = -1

func newTrial(g env.Game, full *Policy) *trial {
	const tables = 256
	t := &trial{driver: env.NewDriver(g, tables), sides: g.Spec().Sides(), seating: make([]seating, tables)}
	t.full = t.driver.Player("the full policy", full)
	return t
}

// play adds a round of new deals to the losses. Rounds grow with the games so far.
func (t *trial) play(ctx context.Context, contenders []contender) error {
	const fewestGames = 400
	t.players, t.rewards = nil, nil
	for _, c := range contenders {
		t.players = append(t.players, t.driver.Player("the weakened policy", c.agent))
	}
	for deal := 0; len(t.waiting) < max(fewestGames, t.games/6); deal++ {
		t.rewards = append(t.rewards, make([]float64, len(contenders)))
		t.waiting = append(t.waiting, seating{deal, nobody, nobody})
		for i := range len(contenders) * t.sides {
			t.waiting = append(t.waiting, seating{deal, i / t.sides, i % t.sides})
		}
	}
	if err := t.driver.Run(ctx, t); err != nil {
		return err
	}
	for _, rewards := range t.rewards {
		for i, reward := range rewards {
			t.losses.add(contenders[i].rung, -reward)
		}
	}
	t.deals += len(t.rewards)
	return nil
}

func (t *trial) Deal(table *env.Table) error {
	if len(t.waiting) == 0 {
		return nil
	}
	t.seating[table.Place], t.waiting = t.waiting[0], t.waiting[1:]
	deal := uint64(t.deals + t.seating[table.Place].deal)
	table.Chance.Seed(env.Derive(1, deal))
	table.Reset(env.Derive(0, deal))
	return nil
}

func (t *trial) Decide(ctx context.Context, table *env.Table) error {
	if s := t.seating[table.Place]; table.Spec.Side(table.Seat) == s.side {
		return table.Ask(ctx, t.players[s.contender])
	}
	return table.Ask(ctx, t.full)
}

func (t *trial) End(table *env.Table) error {
	t.games++
	t.moves += len(table.Moves)
	s := t.seating[table.Place]
	rewards := t.rewards[s.deal]
	for seat, reward := range table.Result.Rewards {
		if s.contender == nobody {
			for i := range rewards {
				rewards[i] -= reward
			}
		} else if table.Spec.Side(seat) == s.side {
			rewards[s.contender] += reward
		}
	}
	return nil
}
