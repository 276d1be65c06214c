package export

import (
	"context"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

const mostDeals = 10_000

var errNoDecision = input.Errorf("under these rules none of %d games asked for a decision", mostDeals)

// viewsAt returns the view of the seat that decides in each position.
func viewsAt(ctx context.Context, games []env.Game, positions []position) ([]env.View, error) {
	v := &visit{games: games, positions: positions, views: make([]env.View, len(positions))}
	return v.views, env.NewDriver(games[0], sideBySide).Run(ctx, v)
}

// visit is the [env.Script] of viewsAt. A table's Number is that of its position, from 1.
type visit struct {
	games     []env.Game
	positions []position
	views     []env.View
	begun     int
}

func (v *visit) Deal(t *env.Table) error {
	if v.begun < len(v.positions) {
		p := v.positions[v.begun]
		v.begun++
		t.Number = v.begun
		t.SetGame(v.games[p.table])
		t.Reset(p.deal, p.actions...)
	}
	return nil
}

func (v *visit) Decide(_ context.Context, t *env.Table) error {
	view := v.games[0].NewView()
	t.State.Look(view, t.Seat)
	v.views[t.Number-1] = view
	t.Leave()
	return nil
}

func (*visit) End(*env.Table) error {
	return input.Errorf("a seed and the same actions gave another game, so the test cases cannot be found again")
}

// anyPositions returns n decisions, each of a random game, and at each of the tables in turn.
func anyPositions(ctx context.Context, games []env.Game, seed uint64, n int) ([]position, error) {
	positions := make([]position, n)
	var unfilled []int
	for i := range n {
		unfilled = append(unfilled, i)
	}
	var filling [sideBySide]int
	dealt := 0
	play := env.RandomPlay{
		Next: func(t *env.Table) (more bool, _ error) {
			if len(unfilled) == 0 {
				return false, nil
			}
			if dealt == n*mostDeals {
				return false, errNoDecision
			}
			dealt++
			filling[t.Place], unfilled = unfilled[0], unfilled[1:]
			t.SetGame(games[filling[t.Place]%len(games)])
			t.Chance.Seed(env.Derive(seed, uint64(dealt)))
			return true, nil
		},
		Ended: func(t *env.Table) error {
			i := filling[t.Place]
			if len(t.Moves) == 0 {
				unfilled = append(unfilled, i)
				return nil
			}
			way := t.Moves[:t.Chance.IntN(len(t.Moves))]
			positions[i] = position{table: i % len(games), deal: t.Seed, actions: append([]env.Action{}, way...)}
			return nil
		},
	}
	return positions, env.NewDriver(games[0], sideBySide).Run(ctx, play)
}
